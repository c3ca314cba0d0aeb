"""Many matches on one screen, each as large as the room allows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from rich.segment import Segment
from rich.text import Text

from p2pfleet.model.grids import GLYPHS, Chart, Mark, Picture, shots_at, shots_picture
from p2pfleet.model.watching import players_text
from p2pfleet.play.watching import Watched
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.tiles import SIZES, TileSize, tile_at, tile_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square

Lines = list[Text]
_Grid = Callable[[Rules, Picture, Palette], Lines]


class _Scale(NamedTuple):
    width: int  # of a square, in columns
    height: float  # in lines
    grid: _Grid


_GAP = 2  # columns between matches
_LEAST_SIDE = 10  # columns for a name and its ships


def overview(
    captions: Mapping[Watched, str],
    chosen: int,
    width: int,
    height: int,
    palette: Palette,
    turn: int | None = None,
) -> Text:
    """Draw the matches as grids if all fit, or else as a line each.

    If the lines do not fit either, `turn` picks the page. Without it, the chosen one is in view.
    """
    matches = list(captions)
    heads = [
        (_number(at, chosen, palette), _state(one, caption, palette))
        for at, (one, caption) in enumerate(captions.items())
    ]
    for scale in _SCALES:
        if _fits(matches, scale, width, height):
            tiles = [
                _tile(one, Text(" ").join(head), scale.grid, palette)
                for one, head in zip(matches, heads, strict=True)
            ]
            return Text("\n").join(_flow(tiles, width))
    first = max(chosen + 1 - height, 0)
    if turn is not None:
        first = turn % ceil(len(matches) / height) * height
    lines = [_line(one, *head, width) for one, head in zip(matches, heads, strict=True)]
    return Text("\n").join(lines[first : first + height])


def _fits(matches: Sequence[Watched], scale: _Scale, width: int, height: int) -> bool:
    """Whether all the matches fit in that space at this scale.

    Each counts as the largest, so that the layout holds still while they are played.
    """
    lines = ceil(max(one.audit.rules.rows for one in matches) * scale.height)
    side = max(max(one.audit.rules.columns for one in matches) * scale.width, _LEAST_SIDE)
    across = (width + _GAP) // (2 * side + 1 + _GAP)
    return across * ((height + 1) // (lines + 3)) >= len(matches)


def _tile(watched: Watched, head: Text, grid: _Grid, palette: Palette) -> Lines:
    """Draw one match's two grids, each under its owner's name and number of ships afloat."""
    audit, sides = watched.audit, []
    for seat in Seat:
        known = shots_at(audit, seat)
        lines = grid(audit.rules, shots_picture(audit, seat, audit.revealed(seat)), palette)
        width = max(lines[0].cell_len, _LEAST_SIDE)
        afloat = Text(f" {len(known.afloat())}{GLYPHS[Mark.SHIP]}", palette.accent)
        ink = palette.good if audit.winner is seat else palette.text
        name = Text(audit.name(seat), f"bold {ink}")
        name.truncate(width - afloat.cell_len, overflow="ellipsis")
        sides.append([_cut(line, width) for line in (name + afloat, *lines)])
    rows = [left + " " + right for left, right in zip(*sides, strict=True)]
    return [_cut(head, rows[0].cell_len), *rows]


def _line(watched: Watched, number: Text, state: Text, width: int) -> Text:
    audit = watched.audit
    hits = "-".join(str(audit.hits(seat)) for seat in Seat)
    players = _cut(Text(players_text(audit), "bold"), max((width - 12) // 2, 16))
    return _cut(Text.assemble(_cut(number, 5), players, f" {hits:^5} ", state), width)


def _number(at: int, chosen: int, palette: Palette) -> Text:
    if at == chosen:
        return Text(f"[{at + 1}]", f"bold {palette.accent}")
    return Text(f" {at + 1} ", palette.muted)


def _state(watched: Watched, caption: str, palette: Palette) -> Text:
    audit = watched.audit
    ink = palette.bad if audit.violation else palette.good if audit.winner else palette.muted
    return Text(caption, ink)


def _in_tiles(rules: Rules, picture: Picture, palette: Palette, size: TileSize) -> Lines:
    """Draw a grid in full tiles, as the players see it."""
    lines = []
    for row in range(rules.rows):
        tiles = [tile_at(picture, Square(row, at), palette, size) for at in range(rules.columns)]
        for line in range(size.height):
            cells = Segment.simplify(cell for tile in tiles for cell in tile_line(tile, size, line))
            lines.append(Text.assemble(*((cell.text, cell.style or "") for cell in cells)))
    return lines


def _in_glyphs(rules: Rules, picture: Picture, palette: Palette) -> Lines:
    def square(mark: Mark) -> tuple[str, str]:
        if mark in (Mark.SHIP, Mark.HIT, Mark.SUNK):
            ink = palette.porthole if mark is Mark.SHIP else palette.on_strong
            return f"{GLYPHS[mark]:^2}", f"{ink} on {_colour(mark, palette)}"
        ink = palette.ripple if mark in (Mark.WATER, Mark.DEAD) else palette.miss
        return f"{GLYPHS[mark]:^2}", f"{ink} on {palette.water[0]}"

    return [
        Text.assemble(*(square(mark) for mark in _row(rules, picture.chart, row)))
        for row in range(rules.rows)
    ]


def _in_blocks(rules: Rules, picture: Picture, palette: Palette) -> Lines:
    """Draw a grid in small blocks of colour, with two rows of squares to a line."""
    marks, lines = picture.chart, []
    for row in range(0, rules.rows, 2):
        upper = [_colour(mark, palette) for mark in _row(rules, marks, row)]
        lower = [_colour(mark, palette) for mark in _row(rules, marks, row + 1)]
        lower = lower if row + 1 < rules.rows else [palette.background] * rules.columns
        pairs = zip(upper, lower, strict=True)
        lines.append(Text.assemble(*(("▀", f"{above} on {below}") for above, below in pairs)))
    return lines


_SCALES = [
    *(_Scale(size.width, size.height, partial(_in_tiles, size=size)) for size in SIZES),
    _Scale(2, 1, _in_glyphs),
    _Scale(1, 0.5, _in_blocks),
]


def _row(rules: Rules, marks: Chart, row: int) -> list[Mark]:
    return [marks.get(Square(row, column), Mark.WATER) for column in range(rules.columns)]


def _colour(mark: Mark, palette: Palette) -> str:
    return {
        Mark.SHIP: palette.hull[0],
        Mark.HIT: palette.hit,
        Mark.SUNK: palette.wreck,
        Mark.MISS: palette.ripple,
        Mark.UNTOLD: palette.ripple,
    }.get(mark, palette.water[0])


def _cut(text: Text, width: int) -> Text:
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def _flow(tiles: list[Lines], width: int) -> Lines:
    wide = max(tile[0].cell_len for tile in tiles)
    tall = max(map(len, tiles))
    across, lines = max((width + _GAP) // (wide + _GAP), 1), []
    for first in range(0, len(tiles), across):
        row = [tile + [Text()] * (tall - len(tile)) for tile in tiles[first : first + across]]
        for parts in zip(*row, strict=True):
            lines.append(Text(" " * _GAP).join(_cut(part.copy(), wide) for part in parts))
        lines.append(Text())
    return lines[:-1]
