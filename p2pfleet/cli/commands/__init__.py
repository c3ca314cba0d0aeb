"""One module for each command. It parses, calls the layers below, and picks an exit code."""
