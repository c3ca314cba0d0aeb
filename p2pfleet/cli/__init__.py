"""The commands. Each parses, wires the layers below together, and picks an exit code."""
