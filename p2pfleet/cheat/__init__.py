"""Lets a player cheat the computer for real, so that they can see the referee catch them."""
