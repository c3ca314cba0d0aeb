"""Squares and their names. Rows are letters from the top; columns are numbers from the left."""

from collections.abc import Iterable
from typing import NamedTuple

ROW_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Square(NamedTuple):
    """Counted from zero, so A1 is `Square(0, 0)` and A2 is `Square(0, 1)`."""

    row: int
    column: int


Salvo = tuple[Square, ...]
"""The squares of one turn. A single shot is a salvo of one."""


def square_name(square: Square) -> str:
    """`B7`. A dishonest peer can name a square that has no letter; that one is spelled out."""
    if 0 <= square.row < len(ROW_LETTERS) and square.column >= -1:
        return f"{ROW_LETTERS[square.row]}{square.column + 1}"
    return f"(row {square.row + 1}, column {square.column + 1})"


def square_names(squares: Iterable[Square]) -> str:
    return ", ".join(map(square_name, squares))


def surroundings(squares: Iterable[Square]) -> set[Square]:
    """These squares and all that touch them, corners included. Some may be off the grid."""
    return {
        Square(row + down, column + across)
        for row, column in squares
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
    }
