"""Many games among bots and the built-in levels, umpired with no cryptography."""
