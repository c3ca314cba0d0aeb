"""Battleship without cryptography: squares, rules, fleets, answers and what a shooter knows."""
