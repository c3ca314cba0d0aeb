"""Battleship for two on a local network, with no server and no need to trust the opponent."""
