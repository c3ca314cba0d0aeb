"""What records tell: verdicts, the history, standings and the review of a match."""
