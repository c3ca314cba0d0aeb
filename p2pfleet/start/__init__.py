"""Getting to a match: hosting, joining, playing on one machine, and resuming."""
