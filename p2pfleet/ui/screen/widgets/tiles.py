"""How one square looks, at each size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from p2pfleet.model.grids import GLOWING, GLYPHS, LIE, MARKED, Mark, Picture
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.hull import Block, Part, blocks_fill_cells, outline
from p2pfleet_protocol.game.squares import Square

_AIM = "[]"
_ALONE = Part(across=True, bow=True, stern=True, whole=False)
_SOLID = Block(" ", inverse=True)


class TileSize(NamedTuple):
    width: int
    height: int

    @property
    def middle(self) -> tuple[int, int]:
        """The column and the line of a tile in which its glyph stands."""
        return self.width // 2, (self.height - 1) // 2


SIZES = [TileSize(11, 5), TileSize(7, 3), TileSize(5, 3), TileSize(5, 2), TileSize(3, 1)]
"""The largest first. Widths are odd, so that a glyph has a middle to stand in."""


class Tile(NamedTuple):
    text: str
    ink: str
    water: str
    hull: str | None
    part: Part
    frame: str  # the pair of brackets round it, if any
    frame_ink: str
    pencil: bool
    smooth: bool  # block characters may round the hull off


def tile_at(picture: Picture, square: Square, palette: Palette, size: TileSize) -> Tile:
    mark = picture.chart.get(square, Mark.WATER)
    water = palette.water[sum(square) % 2 if size.height > 1 else 0]
    if heat := picture.heat.get(square):
        water = (water, *palette.heats)[round(heat * len(palette.heats))]
    text = picture.labels.get(square, GLYPHS[mark])
    if mark in (Mark.MISS, Mark.HIT) and len(text) >= size.width:
        text = GLYPHS[mark]  # a row of `○11○11` cannot be read, and the fact matters more
    ink, hull = _colours(picture, square, mark, palette)
    if square in picture.glowing:
        water, text, ink = palette.heats[-1], picture.labels.get(square, GLOWING), palette.text
    if square in picture.marked:
        text, ink = MARKED, ink if hull else palette.accent

    frame, frame_ink = "", palette.accent
    if square in picture.wrong:
        frame, frame_ink = LIE * 2, palette.bad
    elif square == picture.cursor:
        frame = _AIM
    elif square in picture.last:
        frame, frame_ink = "()", palette.text
    part = _part(picture, square, mark) if hull else _ALONE
    pencil, smooth = square in picture.guessed, bool(hull) and blocks_fill_cells()
    return Tile(text, ink, water, hull, part, frame, frame_ink, pencil, smooth)


def _colours(
    picture: Picture, square: Square, mark: Mark, palette: Palette
) -> tuple[str, str | None]:
    """Return the colour of a square's glyph, and that of the hull if a ship is there."""
    if mark is Mark.SUNK:
        return palette.on_strong, palette.wreck
    if mark is Mark.HIT or (mark is Mark.SHIP and square in picture.wrong):
        return palette.on_strong, palette.hit
    if mark is Mark.SHIP and square in picture.selected:
        return palette.background, palette.accent
    if mark is Mark.SHIP:
        return palette.porthole, palette.hull[picture.ships.get(square, 0) % 2]
    if square in picture.guessed:
        return palette.bad if square in picture.doubted else palette.pencil, None
    if square in picture.selected:
        return palette.accent, None
    if square in picture.labels:
        return palette.muted if mark is Mark.MISS else palette.text, None
    return palette.ripple if mark in (Mark.WATER, Mark.DEAD) else palette.miss, None


def _part(picture: Picture, square: Square, mark: Mark) -> Part:
    (row, column), ship = square, picture.ships.get(square)
    up, down, left, right = (
        ship is not None and picture.ships.get(Square(*beside)) == ship
        for beside in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
    )
    whole = picture.fleet_shown or mark is Mark.SUNK
    if up or down:
        return Part(False, not down, not up, whole)
    return Part(True, not right, not left, whole)


@lru_cache(maxsize=2048)
def tile_line(tile: Tile, size: TileSize, line: int) -> tuple[Segment, ...]:
    """Return one line of a tile, with a segment for each character."""
    grid = Style(color=tile.hull or tile.ink, bgcolor=tile.water)
    cells = [
        Segment(character, grid + Style(reverse=inverse))
        for character, inverse in _silhouette(tile, size, line)
    ]
    if tile.part.whole and size.height > 1 and tile.text != GLYPHS[Mark.SUNK]:
        _deck(cells, tile, size, line)
    aimed = Style(color=tile.frame_ink, bgcolor=tile.water, bold=True)
    if line == size.middle[1]:
        _letter(cells, tile, size, aimed)
    elif tile.frame == _AIM and size.height > 2 and line in (0, size.height - 1):
        cells[0], cells[-1] = (Segment(corner, aimed) for corner in ("┏┓" if line == 0 else "┗┛"))
    return tuple(cells)


def _silhouette(tile: Tile, size: TileSize, line: int) -> Sequence[Block]:
    part = tile.part
    if not tile.hull:
        return [Block(" ", False)] * size.width
    if size.height > 1:
        blocks = list(outline(part, *size, tile.smooth)[line])
    elif not tile.smooth:
        gap = part.across and part.whole and part.stern  # keeps it apart from a ship behind it
        blocks = [Block(" ", inverse=not gap), _SOLID, _SOLID]
    elif part.whole and part.bow and not part.across:
        blocks = [Block("▝", False), _SOLID, Block("▘", False)]
    else:
        left = _SOLID if part.across and not part.stern else Block("▐", False)
        blocks = [left, _SOLID, _SOLID if part.across and not part.bow else Block("▌", False)]
    if part.across and part.whole and part.bow and line == size.middle[1]:
        blocks[-1] = Block("►", False)  # no block comes to a point
    return blocks


def _deck(cells: list[Segment], tile: Tile, size: TileSize, line: int) -> None:
    """Draw a ship's deck into one line of a tile: a line along the keel, with a gun on it."""
    (x, y), part, ink = size.middle, tile.part, Style(color=tile.ink, bgcolor=tile.hull)
    if part.across and line == y:
        aft, fore = range(0 if part.stern else x), range(x + 1, x + 2 if part.bow else size.width)
        for at in *aft, *fore:
            cells[at] = Segment("═" if at == x + 1 else "─", ink)
    elif not part.across and not (part.stern if line < y else part.bow):
        cells[x] = Segment("║" if line == y + 1 else "│", ink)


def _letter(cells: list[Segment], tile: Tile, size: TileSize, aimed: Style) -> None:
    """Write the glyph or label, and its frame, over the middle of a line."""
    text, frame = tile.text, tile.frame
    body = Style(
        color=tile.ink,
        bgcolor=tile.hull or tile.water,
        bold=text != GLYPHS[Mark.WATER] and not tile.pencil,
        italic=tile.pencil,
    )
    rim = body if tile.hull else aimed
    if frame == _AIM and size.height == 1:
        body = rim = aimed + Style(reverse=True, italic=tile.pencil)
        text = text if len(text) == 1 else f"{text:^3}"
    elif frame == LIE * 2 and not tile.hull:
        body = rim = aimed + Style(reverse=True)
    elif frame == _AIM and not (tile.hull or tile.pencil):
        body = aimed
    if frame == _AIM and size.height > 2:
        frame = ""  # its corners are on the other lines
    written = [Segment(character, body) for character in text]
    if frame and len(text) + 2 <= size.width:
        written = [Segment(frame[0], rim), *written, Segment(frame[1], rim)]
    elif frame:
        written = [Segment(character, body + Style(underline=True)) for character in text]
    start = (size.width - len(written)) // 2
    cells[start : start + len(written)] = written
