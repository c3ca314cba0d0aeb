"""Grids spoken in words, for those who cannot see one."""

from p2pfleet.play.table import Table
from p2pfleet.present.charts import Chart, Mark, chart
from p2pfleet.present.sentences import counted, ship_names
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name, square_names
from p2pfleet_protocol.game.typed import fleet_words

_WORDS = {
    Mark.HIT: "hit at",
    Mark.SUNK: "sunk at",
    Mark.MISS: "miss at",
    Mark.UNTOLD: "shot but not told at",
    Mark.DEAD: "no ship possible at",
    Mark.SHIP: "unhit ship at",
}


def row_words(marks: Chart, row: int) -> str:
    groups = [
        f"{words} {', '.join(map(str, columns))}"
        for mark, words in _WORDS.items()
        if (columns := sorted(s.column + 1 for s in marks if s.row == row and marks[s] is mark))
    ]
    return "; ".join(groups)


def rows_words(rules: Rules, marks: Chart) -> list[str]:
    rows = ((ROW_LETTERS[row], row_words(marks, row)) for row in range(rules.rows))
    return [f"Row {letter}: {words}." for letter, words in rows if words]


def one_row(table: Table, seat: Seat, row: int) -> list[str]:
    theirs, ours = _charts(table, seat)
    nothing = "no shots" if table.friend else "no ships and no shots"
    return [
        f"Their row {ROW_LETTERS[row]}: {row_words(theirs, row) or 'no shots'}.",
        f"Your row {ROW_LETTERS[row]}: {row_words(ours, row) or nothing}.",
    ]


def board_words(table: Table, seat: Seat) -> list[str]:
    """Both grids, as told to whoever has that seat."""
    rules, fired, taken = table.rules, table.knowledge(seat), table.knowledge(seat.other)
    theirs, ours = _charts(table, seat)
    return [
        f"Their ships afloat: {afloat_words(fired)}.",
        _open_hits("their", fired, theirs),
        *(rows_words(rules, theirs) or ["You have not fired yet."]),
        *(ledger_words(table, seat) if rules.answers is Answers.COUNT else ()),
        *own_fleet(table),
        f"Your ships afloat: {afloat_words(taken)}.",
        _open_hits("your", taken, ours)
        if table.friend
        else f"Hits on your ships not yet sunk: {square_names(_hit(ours)) or 'none'}.",
    ]


def afloat_words(known: Knowledge) -> str:
    return ship_names(known.rules, known.afloat()) if known.afloat() else "none"


def own_fleet(table: Table) -> list[str]:
    """Nothing where two share the screen."""
    fleet = shown_fleet(table)
    return [f"Your fleet: {fleet_words(table.rules, fleet)}."] if fleet else []


def shown_fleet(table: Table) -> Fleet | None:
    return None if table.friend else table.fleet


def ledger_words(table: Table, seat: Seat) -> list[str]:
    """The seat's turns that hit, under the numbers that they were told by."""
    return [
        f"Ledger, turn {turn.number}: {counted(turn.answer.hits, 'hit')} "
        f"among {square_names(turn.salvo)}"
        + (f"; sank the {ship_names(table.rules, turn.answer.sunk)}." if turn.answer.sunk else ".")
        for turn in table.audit.turns
        if turn.by is seat and turn.answer.hits
    ]


def _charts(table: Table, seat: Seat) -> tuple[Chart, Chart]:
    """The grid that the seat fires at, and its own."""
    return chart(table.knowledge(seat), None), chart(
        table.knowledge(seat.other), shown_fleet(table)
    )


def _hit(marks: Chart) -> list[Square]:
    return sorted(square for square, mark in marks.items() if mark is Mark.HIT)


def _open_hits(whose: str, known: Knowledge, marks: Chart) -> str:
    """The number is always known. Which squares they are depends on the answers."""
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
