"""The outline of a ship, seen from above, in block characters.

A hull is a curve. Each character takes the block, or the inverse of one, that covers it best.
Where a terminal's blocks do not fill their cell, a hull is of background colour alone.
"""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

# Points within a character, eight to a side because the finest blocks are eighths.
_SAMPLES = [((x + 0.5) / 8, (y + 0.5) / 8) for y in range(8) for x in range(8)]
_BEAM = 0.36  # half the ship's width, in squares
_BOW, _STERN = 0.95, 0.3  # how far each tapers, in squares
_CLEAR = 0.1  # water left beyond each end, so that ships which touch stay apart


class Part(NamedTuple):
    """One square of a ship, which heads right or down."""

    across: bool
    bow: bool
    stern: bool
    whole: bool = True  # if not, `bow` and `stern` are only where the known hits end


class Block(NamedTuple):
    character: str
    inverse: bool


def blocks_fill_cells() -> bool:
    """Terminal.app takes blocks from the font, which leaves a stripe between lines."""
    return os.environ.get("TERM_PROGRAM") != "Apple_Terminal"


def _mask(covered: Iterable[bool]) -> int:
    return sum(bit << at for at, bit in enumerate(covered))


@cache
def _blocks(smooth: bool) -> dict[Block, int]:
    masks = {" ": 0}
    for eighths, (lower, left) in enumerate(zip("▁▂▃▄▅▆▇", "▏▎▍▌▋▊▉", strict=True), 1):
        masks[lower] = _mask(y > 1 - eighths / 8 for _, y in _SAMPLES)
        masks[left] = _mask(x < eighths / 8 for x, _ in _SAMPLES)
    for corner, right, low in ("▘", 0, 0), ("▝", 1, 0), ("▖", 0, 1), ("▗", 1, 1):
        masks[corner] = _mask((round(x), round(y)) == (right, low) for x, y in _SAMPLES)
    full = _mask(True for _ in _SAMPLES)
    return {
        Block(character, inverse): full ^ mask if inverse else mask
        for inverse in (False, True)
        for character, mask in masks.items()
        if smooth or character == " "
    }


def _half_width(part: Part, along: float) -> float:
    """`along` runs from 0 at the square's stern side to 1 at its bow side."""
    width = _BEAM
    if part.bow:
        taper = _BOW / 2 if part.stern else _BOW
        width *= 1 - (max(along - 1 + taper, 0) / taper) ** 2
    if part.stern:
        width *= 1 - (max(_STERN + _CLEAR - along, 0) / _STERN) ** 2 / 3 if along > _CLEAR else 0
    return width


@cache
def outline(part: Part, width: int, height: int, smooth: bool) -> tuple[tuple[Block, ...], ...]:
    """For a tile of that size, line by line. The keel runs through the middle character."""
    keel = ((height - 1) // 2 + 0.5) / height
    cut = 1 / width if part.across else 0.5 / height  # a square end, where a block can draw one

    def block(column: int, line: int) -> Block:
        def covers(x: float, y: float) -> bool:
            x, y = (column + x) / width, (line + y) / height
            along, off = (x, y - keel) if part.across else (y, x - 0.5)
            if part.whole:
                return abs(off) < _half_width(part, along)
            return abs(off) < _BEAM and cut * part.stern < along < 1 - cut * part.bow

        wanted, blocks = _mask(covers(x, y) for x, y in _SAMPLES), _blocks(smooth)
        return min(blocks, key=lambda block: (blocks[block] ^ wanted).bit_count())

    return tuple(tuple(block(column, line) for column in range(width)) for line in range(height))
