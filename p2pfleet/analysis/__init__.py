"""What records tell: history, acquaintance, review and standings."""
