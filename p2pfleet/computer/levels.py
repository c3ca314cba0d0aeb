"""How well the computer plays. Kept apart so that naming a level does not load NumPy."""

from enum import StrEnum

REMEMBERED = 30
"""Matches, by the hard level. Older ones would count for little, and each takes time to recall."""


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
