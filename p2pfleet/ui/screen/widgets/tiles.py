"""How one square looks, at each size."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color

from p2pfleet.present.charts import Chart, Mark
from p2pfleet.ui.glyphs import GLYPHS, LIE
from p2pfleet.ui.screen.palette import Palette
from p2pfleet_protocol.game.squares import Square

MARKED = "◆"
_ON_A_SHIP = (Mark.SHIP, Mark.HIT, Mark.SUNK)


class TileSize(NamedTuple):
    width: int
    height: int


SIZES = [TileSize(11, 5), TileSize(7, 3), TileSize(5, 3), TileSize(5, 2), TileSize(3, 1)]
"""The largest first. Widths are odd, so that a glyph has a middle to stand in."""


@dataclass(frozen=True, slots=True)
class Picture:
    """All that a grid shows."""

    chart: Chart = field(default_factory=dict)
    ships: Mapping[Square, int] = field(default_factory=dict)  # joins squares into hulls
    labels: Mapping[Square, str] = field(default_factory=dict)  # in place of the glyph
    heat: Mapping[Square, float] = field(default_factory=dict)  # from 0 to 1
    cursor: Square | None = None
    selected: Collection[Square] = ()
    marked: Collection[Square] = ()
    last: Collection[Square] = ()
    wrong: Collection[Square] = ()  # a lie, or a ship that may not lie there


class Tile(NamedTuple):
    text: str
    ink: str
    water: str
    hull: str | None
    joins: tuple[bool, ...]  # up, down, left, right
    frame: str  # the pair of brackets round it, if any
    frame_ink: str


def tile_at(picture: Picture, square: Square, palette: Palette, size: TileSize) -> Tile:
    mark, ship = picture.chart.get(square, Mark.WATER), picture.ships.get(square)
    row, column = square
    water = palette.water[(row + column) % 2 if size.height > 1 else 0]
    text = picture.labels.get(square, GLYPHS[mark])
    if mark is Mark.MISS and len(text) >= size.width:
        text = text[1:]  # a row of `○10○10` cannot be read, and the ledger says the same
    ink = palette.ripple if mark in (Mark.WATER, Mark.DEAD) else palette.miss
    hull = None
    if mark is Mark.SHIP:
        ink, hull = palette.porthole, palette.hull[(ship or 0) % 2]
        if square in picture.selected:
            ink, hull = palette.background, palette.accent
    elif mark in _ON_A_SHIP:
        ink, hull = palette.on_strong, palette.hit if mark is Mark.HIT else palette.wreck
    elif square in picture.labels:
        ink = palette.muted if mark is Mark.MISS else palette.text
    if square in picture.heat:
        water = Color.parse(water).blend(Color.parse(palette.heat), picture.heat[square]).hex
    if square in picture.marked:
        text, ink = MARKED, palette.accent

    frame, frame_ink = "", palette.accent
    if square in picture.wrong:
        frame, frame_ink = LIE * 2, palette.bad
        if mark is Mark.SHIP:
            ink, hull = palette.on_strong, palette.hit
    elif square == picture.cursor:
        frame = "[]"
    elif square in picture.last:
        frame, frame_ink = "()", palette.text
    neighbours = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    joins = tuple(ship is not None and picture.ships.get(Square(*n)) == ship for n in neighbours)
    return Tile(text, ink, water, hull, joins, frame, frame_ink)


@lru_cache(maxsize=2048)
def tile_line(tile: Tile, size: TileSize, line: int) -> tuple[Segment, ...]:
    """One line of a tile. A hull stops half a character short of any side that it does not join."""
    up, down, left, right = tile.joins
    middle = (size.height - 1) // 2
    sea = Style(color=tile.hull or tile.ink, bgcolor=tile.water)
    aimed = Style(color=tile.frame_ink, bgcolor=tile.water, bold=True)
    if line == middle:
        return _glyph_line(tile, size, sea, aimed)

    edge = (line == 0 and not up) or (line == size.height - 1 and not down)
    fill = " "
    if tile.hull and not (edge and size.height == 2):
        fill = ("▄" if line == 0 else "▀") if edge else "█"
    ends = [Segment(fill if joined else " ", sea) for joined in (left, right)]
    if tile.frame == "[]" and size.height > 2 and line in (0, size.height - 1):
        ends = [Segment(corner, aimed) for corner in ("┏┓" if line == 0 else "┗┛")]
    if fill == "█":  # a background has no seams between lines, whatever the font
        solid = Style(bgcolor=tile.hull)
        ends = [Segment(" ", solid) if end.text == fill else end for end in ends]
        return ends[0], Segment(" " * (size.width - 2), solid), ends[1]
    return ends[0], Segment(fill * (size.width - 2), sea), ends[1]


def _glyph_line(tile: Tile, size: TileSize, sea: Style, aimed: Style) -> tuple[Segment, ...]:
    *_, left, right = tile.joins
    body = Style(color=tile.ink, bgcolor=tile.hull or tile.water, bold=tile.text != "·")
    text = tile.text
    if size.height == 1:
        if tile.frame == "[]":
            body = Style(color=tile.water, bgcolor=tile.frame_ink, bold=True)
        if tile.frame and len(text) == 1:
            rim = body if tile.hull or tile.frame == "[]" else aimed
            return Segment(tile.frame[0], rim), Segment(text, body), Segment(tile.frame[1], rim)
        if len(text) > 1 or not tile.hull:
            return (Segment(f"{text:^3}", body + Style(underline=bool(tile.frame))),)
        ends = ("▐", left), ("▌", right)
        before, after = (Segment(" ", body) if joined else Segment(c, sea) for c, joined in ends)
        return before, Segment(text, body), after

    if tile.frame and len(text) + 4 <= size.width and (tile.frame != "[]" or size.height == 2):
        text = tile.frame[0] + text + tile.frame[1]
    if tile.frame == "[]" and not tile.hull:
        body = aimed
    elif tile.frame == LIE * 2 and not tile.hull:
        body = aimed + Style(reverse=True)
    before, after = (
        Segment(" ", body if tile.hull and joined else sea) for joined in (left, right)
    )
    return before, Segment(f"{text:^{size.width - 2}}", body), after
