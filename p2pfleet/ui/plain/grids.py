"""Grids drawn in characters."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from rich.cells import cell_len

from p2pfleet.present.charts import Chart, Mark
from p2pfleet.ui.glyphs import GLYPHS, LIE, MEANINGS
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square

_WIDTH, _GAP = 80, 6


class Drawing(NamedTuple):
    title: str
    chart: Chart
    lies: Collection[Square] = ()


def grid_lines(rules: Rules, text_at: Callable[[Square], str]) -> list[str]:
    return labelled_grid(rules.rows, rules.columns, text_at)


def labelled_grid(rows: int, columns: int, text_at: Callable[[Square], str]) -> list[str]:
    across = range(columns)
    return [
        " " + "".join(f"{column + 1:>3}" for column in across),
        *(
            ROW_LETTERS[row] + "".join(f"{text_at(Square(row, column)):>3}" for column in across)
            for row in range(rows)
        ),
    ]


def side_by_side(one: list[str], other: list[str]) -> list[str]:
    """Or one above the other, if they do not fit."""
    width = max(map(cell_len, one)) + _GAP
    if width + max(map(cell_len, other)) > _WIDTH:
        return [*one, "", *other]
    return [a + " " * (width - cell_len(a)) + b for a, b in zip(one, other, strict=True)]


def _drawn(rules: Rules, drawing: Drawing) -> list[str]:
    def text_at(square: Square) -> str:
        glyph = GLYPHS[drawing.chart.get(square, Mark.WATER)]
        return LIE + glyph if square in drawing.lies else glyph

    return [f"   {drawing.title}", *grid_lines(rules, text_at)]


def two_grids(rules: Rules, left: Drawing, right: Drawing) -> list[str]:
    """With a key to the marks in use."""
    lines = side_by_side(_drawn(rules, left), _drawn(rules, right))
    used = {*left.chart.values(), *right.chart.values()}
    key = [f"{GLYPHS[mark]} {meaning}" for mark, meaning in MEANINGS.items() if mark in used]
    if left.lies or right.lies:
        key.append(f"{LIE} the lie")
    return [*lines, "   " + "   ".join(key)]
