"""How well the computer plays. Kept apart so that naming a level does not load NumPy."""

from enum import StrEnum


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
