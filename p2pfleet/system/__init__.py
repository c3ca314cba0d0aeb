"""What the operating system provides: threads, signals, other cores and process groups."""
