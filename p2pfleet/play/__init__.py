"""Plays matches: a session, carried out on a disk, a channel, a player and a view."""
