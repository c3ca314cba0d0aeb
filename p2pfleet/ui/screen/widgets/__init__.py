"""The parts that screens are made of, each named for what it shows."""
