"""The rules of a tournament: its log, table and schedule, and the two sides that run it."""
