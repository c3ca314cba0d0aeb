"""What two seats say to each other, and what each signs next."""
