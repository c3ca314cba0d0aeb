"""The ways in which a player may try to cheat."""

from enum import StrEnum


class Way(StrEnum):
    LIE = "lie"  # answer "miss" to a hit
    MOVE = "move"  # move a ship out of the line of fire
    OVERLAP = "overlap"  # hide one ship under another
    SWAP = "swap"  # reveal another fleet at the end
