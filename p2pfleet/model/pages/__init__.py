"""Every page of the program, described once for the full screen, plain mode and the browser."""
