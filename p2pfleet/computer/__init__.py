"""The computer opponent. It sees only what a human in its seat would see: a `Knowledge`."""
