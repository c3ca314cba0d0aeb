"""Getting to a match or a tournament: hosting, joining, watching, local play and resuming."""
