"""What is kept on disk: the identity key, records, live secrets and settings."""
