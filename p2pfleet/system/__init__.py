"""What the operating system provides: time, threads, signals, other cores and process groups."""
