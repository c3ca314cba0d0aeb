"""Grids drawn in characters, and in words for those who cannot see one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from rich.cells import cell_len

from p2pfleet.model.grids import (
    GLYPHS,
    LIE,
    MEANINGS,
    Chart,
    Mark,
    Picture,
    chart,
    likeliest_squares,
)
from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.model.match.narration import afloat_words, own_fleet_lines
from p2pfleet.play.events import SeatState
from p2pfleet.wording import counted, ship_names, turn_noun
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name, square_names

_WIDTH, _GAP = 80, 6


class TitledGrid(NamedTuple):
    title: str
    chart: Chart
    lies: Collection[Square] = ()


def labelled_grid(rows: int, columns: int, text_at: Callable[[Square], str]) -> list[str]:
    across = range(columns)
    return [
        " " + "".join(f"{column + 1:>3}" for column in across),
        *(
            ROW_LETTERS[row] + "".join(f"{text_at(Square(row, column)):>3}" for column in across)
            for row in range(rows)
        ),
    ]


def chances_grid(rules: Rules, chances: Mapping[Square, float], shot: Chart) -> list[str]:
    """Draw each square's chance in percent. A square that has none shows its mark."""

    def text_at(square: Square) -> str:
        if square in chances:
            return f"{chances[square] * 100:.0f}"
        return GLYPHS[shot.get(square, Mark.WATER)]

    return labelled_grid(rules.rows, rules.columns, text_at)


def chances_words(chances: Mapping[Square, float], squares: Iterable[Square]) -> str:
    return ", ".join(f"{square_name(square)} {chances[square]:.0%}" for square in squares)


def likeliest(chances: Mapping[Square, float]) -> str:
    return chances_words(chances, likeliest_squares(chances))


def side_by_side(one: list[str], other: list[str]) -> list[str]:
    """Put two drawings side by side, or one above the other if they would not fit."""
    width = max(map(cell_len, one)) + _GAP
    if width + max(map(cell_len, other)) > _WIDTH:
        return [*one, "", *other]
    return [a + " " * (width - cell_len(a)) + b for a, b in zip(one, other, strict=True)]


def _drawn(rules: Rules, drawing: TitledGrid) -> list[str]:
    def text_at(square: Square) -> str:
        glyph = GLYPHS[drawing.chart.get(square, Mark.WATER)]
        return LIE + glyph if square in drawing.lies else glyph

    return [f"   {drawing.title}", *labelled_grid(rules.rows, rules.columns, text_at)]


def two_grids(rules: Rules, left: TitledGrid, right: TitledGrid) -> list[str]:
    """Draw two grids, with a key to the marks that they use."""
    lines = side_by_side(_drawn(rules, left), _drawn(rules, right))
    used = {*left.chart.values(), *right.chart.values()}
    key = [f"{GLYPHS[mark]} {meaning}" for mark, meaning in MEANINGS.items() if mark in used]
    if left.lies or right.lies:
        key.append(f"{LIE} the lie")
    return [*lines, "   " + "   ".join(key)]


_WORDS = {
    Mark.HIT: "hit at",
    Mark.SUNK: "sunk at",
    Mark.MISS: "miss at",
    Mark.UNTOLD: "shot but not told at",
    Mark.DEAD: "no ship possible at",
    Mark.SHIP: "unhit ship at",
}


def _places_words(places: Mapping[str, Mark]) -> str:
    """Say what stands along one row or column, grouped by mark."""
    groups = [
        f"{words} {', '.join(found)}"
        for mark, words in _WORDS.items()
        if (found := [place for place in places if places[place] is mark])
    ]
    return "; ".join(groups)


def row_words(marks: Chart, row: int) -> str:
    return _places_words({str(s.column + 1): marks[s] for s in sorted(marks) if s.row == row})


def _column_words(marks: Chart, column: int) -> str:
    return _places_words(
        {ROW_LETTERS[s.row]: marks[s] for s in sorted(marks) if s.column == column}
    )


def rows_words(rules: Rules, marks: Chart) -> list[str]:
    rows = ((ROW_LETTERS[row], row_words(marks, row)) for row in range(rules.rows))
    return [f"Row {letter}: {words}." for letter, words in rows if words]


def row_or_column(keyboard: Keyboard, typed: str) -> list[str]:
    """Say one row or column of both grids, given its letter or number. Raises `Unreadable`."""
    state = keyboard.state
    rows = list(ROW_LETTERS[: state.rules.rows])
    columns = [str(column + 1) for column in range(state.rules.columns)]
    charts = _charts(keyboard, keyboard.seat)
    if (label := re.sub("^(ROW|COLUMN|COL)?0*", "", typed.upper())) in rows:
        line, (theirs, ours) = "row", (row_words(one, rows.index(label)) for one in charts)
    elif label in columns:
        line, (theirs, ours) = "column", (_column_words(one, int(label) - 1) for one in charts)
    else:
        raise Unreadable(
            f"Name a row from A to {rows[-1]} or a column from 1 to {columns[-1]}, as in: board C"
        )
    nothing = "no ships and no shots" if keyboard.visible_fleet(keyboard.seat) else "no shots"
    return [
        f"Their {line} {label}: {theirs or 'no shots'}.",
        f"Your {line} {label}: {ours or nothing}.",
    ]


def board_words(keyboard: Keyboard) -> list[str]:
    """Say both grids in words, to whoever has the keyboard."""
    state, seat = keyboard.state, keyboard.seat
    rules, fired, taken = state.rules, state.knowledge(seat), state.knowledge(seat.other)
    theirs, ours = _charts(keyboard, seat)
    return [
        f"Their ships afloat: {afloat_words(fired)}.",
        _open_hits("their", fired, theirs),
        *(rows_words(rules, theirs) or ["You have not fired yet."]),
        *(ledger_words(state, seat) if rules.answers is Answers.COUNT else ()),
        *own_fleet_lines(keyboard),
        f"Your ships afloat: {afloat_words(taken)}.",
        _open_hits("your", taken, ours)
        if not keyboard.visible_fleet(seat)
        else f"Hits on your ships not yet sunk: {square_names(_hit(ours)) or 'none'}.",
    ]


def ledger_words(state: SeatState, seat: Seat) -> list[str]:
    """List that seat's turns that hit, numbered as the log numbers them."""
    return [
        f"Ledger, {turn_noun(state.rules)} {number}: {counted(turn.answer.hits, 'hit')} "
        f"among {square_names(turn.salvo)}"
        + (f"; sank the {ship_names(state.rules, turn.answer.sunk)}." if turn.answer.sunk else ".")
        for number, turn in enumerate(state.audit.answers(seat.other), 1)
        if turn.answer.hits
    ]


def _charts(keyboard: Keyboard, seat: Seat) -> tuple[Chart, Chart]:
    """Return the grid that the seat fires at, and its own."""
    state = keyboard.state
    own = chart(state.knowledge(seat.other), keyboard.visible_fleet(seat))
    return chart(state.knowledge(seat), None), own


def _hit(marks: Chart) -> list[Square]:
    return sorted(square for square, mark in marks.items() if mark is Mark.HIT)


def _open_hits(whose: str, known: Knowledge, marks: Chart) -> str:
    """Say which hits are on ships still afloat, or only how many if the answers do not tell."""
    rules, squares = known.rules, _hit(marks)
    count = known.hits - sum(rules.ships[ship].length for ship in known.sunk)
    if not count:
        return f"Hits on {whose} ships not yet sunk: none."
    if count != len(squares) or known.shot.keys() - known.results.keys():
        return f"Hits on {whose} ships not yet sunk: {count}; the answers do not say which."
    named = (
        square_name(square)
        + ("" if (ship := known.results[square].ship) is None else f" {rules.ships[ship].name}")
        for square in squares
    )
    return f"Hits on {whose} ships not yet sunk: {', '.join(named)}."


def battle_lines(keyboard: Keyboard) -> list[str]:
    """Draw both grids for the next shooter. Each keeps its side when one keyboard is passed."""
    state, seat = keyboard.state, keyboard.state.seat
    titles = keyboard.grid_title(seat.other), keyboard.grid_title(seat)
    grids = two_grids(state.rules, *map(TitledGrid, titles, _charts(keyboard, seat)))
    counting = state.rules.answers is Answers.COUNT
    return [*grids, *(ledger_words(state, keyboard.seat) if counting else ())]


def picture_lines(rules: Rules, pictures: Mapping[str, Picture], *, draws: bool) -> list[str]:
    """Draw grids under their titles or, without `draws`, say each of their rows in words."""
    grids = [TitledGrid(title, one.chart, one.wrong) for title, one in pictures.items()]
    if draws and len(grids) == 2:
        return two_grids(rules, *grids)
    if draws:
        return [line for grid in grids for line in _drawn(rules, grid)]
    words = ([f"{one.title}:", *(rows_words(rules, one.chart) or ["No shots."])] for one in grids)
    return [line for lines in words for line in lines]
