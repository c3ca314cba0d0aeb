"""Grids spoken in words, for those who cannot see one."""

from p2pfleet.play.table import Table
from p2pfleet.present.charts import Chart, Mark, chart
from p2pfleet.present.sentences import counted, ship_names
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name, square_names
from p2pfleet_protocol.game.typed import fleet_words as fleet_words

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


def one_row(table: Table, row: int) -> list[str]:
    theirs = chart(table.knowledge(table.seat), None)
    ours = chart(table.knowledge(table.seat.other), table.fleet)
    return [
        f"Their row {ROW_LETTERS[row]}: {row_words(theirs, row) or 'no shots'}.",
        f"Your row {ROW_LETTERS[row]}: {row_words(ours, row) or 'no ships and no shots'}.",
    ]


def board_words(table: Table) -> list[str]:
    rules, fired, taken = (
        table.rules,
        table.knowledge(table.seat),
        table.knowledge(table.seat.other),
    )
    theirs, ours = chart(fired, None), chart(taken, table.fleet)
    own_hits = sorted(square for square, mark in ours.items() if mark is Mark.HIT)
    return [
        f"Their ships afloat: {ship_names(rules, fired.afloat())}.",
        _open_hits(fired, sorted(square for square, mark in theirs.items() if mark is Mark.HIT)),
        *(rows_words(rules, theirs) or ["You have not fired yet."]),
        *(
            f"Salvo {number}: {counted(answer.hits, 'hit')} among {square_names(salvo)}."
            for number, (salvo, answer) in enumerate(fired.history, 1)
            if salvo[0] not in fired.results
        ),
        f"Your ships afloat: {ship_names(rules, taken.afloat())}.",
        f"Hits on your ships not yet sunk: {square_names(own_hits) or 'none'}.",
    ]


def _open_hits(known: Knowledge, squares: list[Square]) -> str:
    """The number is always known. Which squares they are depends on the answers."""
    rules = known.rules
    count = known.hits - sum(rules.ships[ship].length for ship in known.sunk)
    if not count:
        return "Hits on their ships not yet sunk: none."
    if count != len(squares) or known.shot.keys() - known.results.keys():
        return f"Hits on their ships not yet sunk: {count}; the answers do not say which."
    named = (
        square_name(square)
        + ("" if (ship := known.results[square].ship) is None else f" {rules.ships[ship].name}")
        for square in squares
    )
    return f"Hits on their ships not yet sunk: {', '.join(named)}."
