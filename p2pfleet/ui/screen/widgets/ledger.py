"""The ledger of salvos under `count` answers, numbered as the log and the grid number them."""

from collections.abc import Container, Sequence

from rich.text import Text

from p2pfleet.model.grids import GLYPHS, LIE, Mark
from p2pfleet.ui.screen.palette import Palette
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.rules import Rules

_HEADINGS = "Salvo", "Hits "


def ledger(
    rules: Rules,
    turns: Sequence[Turn],
    width: int,
    palette: Palette,
    current: Turn | None = None,
    doubted: Container[Turn] = (),
) -> Text:
    """The latest salvos that fit, or earlier ones if it takes that to include `current`."""
    columns = [
        _column(rules, at, turn, palette, turn == current, turn in doubted)
        for at, turn in enumerate(turns, 1)
    ]
    widths = [number.cell_len for number, _ in columns]
    room, first, end = width - len(_HEADINGS[0]), 0, len(columns)
    while sum(widths[first:end]) > room and end - first > 1:
        first, end = (first, end - 1) if turns[first] == current else (first + 1, end)
    return Text("\n").join(
        Text.assemble((heading, palette.muted), *(column[line] for column in columns[first:end]))
        for line, heading in enumerate(_HEADINGS)
    )


def _column(
    rules: Rules, at: int, turn: Turn, palette: Palette, current: bool, doubted: bool
) -> tuple[Text, Text]:
    answer = turn.answer
    ink = f"bold {palette.bad}" if doubted else palette.accent if current else palette.text
    label = f"{at}{LIE}" if doubted else str(at)
    number = Text.assemble(" ", (label, f"{ink} reverse" if current else ink))
    hits = Text(f" {answer.hits}", f"bold {palette.good}" if answer.hits else palette.muted)
    for ship in answer.sunk:
        hits.append(f" {GLYPHS[Mark.SUNK]}{rules.ships[ship].name}")
    width = max(number.cell_len, hits.cell_len) + 1
    for cell in number, hits:
        cell.truncate(width, pad=True)
    return number, hits
