"""How a frame's sprites and coin look: characters to stamp over a grid's tiles."""

from functools import lru_cache
from math import cos, sin, tau
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.animation import Coin, Sprite
from p2pfleet.ui.screen.widgets.tiles import TileSize

_SMALL = {
    Sprite.SHELL: ["> <", "»•«"],
    Sprite.SPLASH: [" • ", " ● ", "(●)", "(○)", "((○))", "((·))", "(   )", "~   ~", "·   ·"],
    Sprite.BURST: [" + ", " * ", "«*»", "-«*»-", "=«*»=", "*«*»*", "*   *", "+   +", "·   ·"],
    Sprite.SMOKE: [" ● ", "▒▓▒", "░▒░", "░ ░"],
    Sprite.BUBBLES: ["≈≈≈", "°≈°", "· ·"],
}
_SPRAY = {Sprite.SPLASH: "●o°·", Sprite.BURST: "**+·", Sprite.SMOKE: "▒░░·"}
_COIN_WIDTH = 12  # columns, lying flat
_COIN = (0.5, "▄"), (0.85, ""), (1, ""), (1, ""), (1, ""), (0.85, ""), (0.5, "▀")  # line by line


class Stamp(NamedTuple):
    """Placed from the middle character of a square, or for a coin, of the grid."""

    x: int
    y: int
    text: str
    ink: str
    paper: str | None = None  # None: whatever lies beneath


@lru_cache(maxsize=256)
def sprite_stamps(sprite: Sprite, age: float, size: TileSize, palette: Palette) -> list[Stamp]:
    ink = {Sprite.SHELL: palette.accent, Sprite.SMOKE: palette.muted}.get(sprite, palette.miss)
    if sprite is Sprite.BURST:
        ink = palette.flame if age < 0.6 else palette.bad
    if size.height == 1:
        text = _SMALL[sprite][int(age * len(_SMALL[sprite]))]
        paper = palette.water[0] if sprite is Sprite.BUBBLES and age < 0.5 else None
        if sprite is Sprite.BURST and age < 0.6:
            ink, paper = palette.hit, palette.flame
        marks = enumerate(text, -(len(text) // 2))
        return [Stamp(x, 0, mark, ink, paper) for x, mark in marks if mark != " " or paper]
    if sprite is Sprite.SHELL:  # four sights close on the square
        x, y = round(size.width * (1 - age * 0.9)), round(size.height * (0.7 - age * 0.7))
        sights = (-x, 0, "─"), (x, 0, "─"), (0, -y, "│"), (0, y, "│")
        return [Stamp(*sight, ink) for sight in sights]
    if sprite is Sprite.BUBBLES:
        return _bubbles(age, size, palette)
    stamps = _ring(size, 0.55 + 0.65 * age, _SPRAY[sprite][int(age * 4)], ink)
    if sprite is Sprite.BURST and age < 0.55:
        stamps += _disc(size, 0.45 + age / 2, "▒", palette.flame, palette.hit)
        stamps += _disc(size, 0.45 - age / 2, " ", palette.hit, palette.flame)
    elif age < 0.3:
        stamps += _disc(size, 0.4, "▓" if age < 0.1 else "░", ink, None)
    elif sprite is Sprite.SPLASH and age > 0.4:
        stamps += _ring(size, 0.75 * age, "~", palette.primary)
    return stamps


def _ring(size: TileSize, radius: float, mark: str, ink: str) -> list[Stamp]:
    """The radius is in squares."""
    places = {
        (round(radius * size.width * cos(turn)), round(radius * size.width / 2 * sin(turn)))
        for turn in (tau * step / 12 for step in range(12))
    }
    return [Stamp(x, y, mark, ink) for x, y in sorted(places) if (x, y) != (0, 0)]


def _disc(size: TileSize, radius: float, mark: str, ink: str, paper: str | None) -> list[Stamp]:
    reach = radius * size.width  # in columns, of which two make a line
    return [
        Stamp(x, y, mark, ink, paper)
        for y in range(-size.height, size.height + 1)
        for x in range(-size.width, size.width + 1)
        if x * x + 4 * y * y <= reach * reach
    ]


def _bubbles(age: float, size: TileSize, palette: Palette) -> list[Stamp]:
    """The sea closes over the square, and drains away to leave the wreck."""
    left, top = size.middle
    mark, step = "≈°·"[int(age * 3)], int(age * 3) + 1
    paper = palette.water[0] if step < 3 else None
    return [
        Stamp(x - left, y - top, " " if (x + y) % step else mark, palette.miss, paper)
        for y in range(size.height)
        for x in range(size.width)
        if paper or not (x + y) % step
    ]


def coin_stamps(coin: Coin, palette: Palette) -> list[Stamp]:
    stamps = []
    for y, (share, rim) in enumerate(_COIN, -(len(_COIN) // 2)):
        half = max(round(_COIN_WIDTH / 2 * coin.width * share), 1)
        if rim:
            stamps.append(Stamp(-half, y, rim * 2 * half, palette.flame))
            continue
        name = set_cell_size(coin.face, 2 * half - 2).rstrip() if y == 0 else ""
        text = set_cell_size(" " * (half - (cell_len(name) + 1) // 2) + name, 2 * half)
        stamps.append(Stamp(-half, y, text, palette.wreck, palette.flame))
    return stamps
