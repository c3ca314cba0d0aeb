"""The real network: addresses, the UDP socket and discovery."""
