"""Grids for play on paper. Lengths are in millimetres, and mirror those in the template."""

from math import ceil

from p2pfleet.report.pages import render
from p2pfleet.wording import play_sentences, rules_label
from p2pfleet_protocol.game.rules import PER_SHIP, Answers, Rules, Ship
from p2pfleet_protocol.game.squares import square_name

_WIDTH, _HEIGHT = 188, 254  # inside the margins of both A4 and Letter
_LEAST_SQUARE = 5.2  # to write in; a little over 5, since the text's size is only estimated
_LINE, _LINE_LETTERS = 4, 125  # of text
_HEADER, _TITLE, _GAP = 16, 6, 6
_TALLY_ROW, _TALLY_ROWS, _TALLY_HEIGHT = 30, 3, 8  # salvos a row; rows at most; each row's height

_SAY = {
    Answers.NAMED: "says miss, or which ship is hit",
    Answers.PLAIN: "says miss or hit",
    Answers.COUNT: "says only how many hit",
}


def sheet_page(rules: Rules) -> str:
    """One page to cut in two. Large rules take a page for each player, or for each grid."""
    how, tally = _how_to_play(rules), _tally(rules)
    return render(
        "sheet.html",
        rules=rules,
        label=rules_label(rules),
        how=how,
        tally=tally,
        layout=_layout(rules, how, len(tally)),
    )


def _how_to_play(rules: Rules) -> list[str]:
    apart = "may touch, but not overlap" if rules.touching else "may not touch, even at corners"
    mark = "X for a hit or O for a miss"
    if rules.answers is Answers.COUNT:
        mark = "the salvo's number: 1, 2, 3"
    lines = [
        f"Draw your ships under My ships, across or down, and keep them hidden. They {apart}.",
        f"Toss a coin for who starts. {play_sentences(rules)[1]} {_call(rules)}",
        f"The other {_SAY[rules.answers]}. A ship sinks when all its squares are hit: name it, "
        "and cross it off.",
        f"Mark your shots under Enemy ships, and theirs under My ships, with {mark}.",
        "The first to sink every enemy ship wins. Then swap sheets to check.",
    ]
    if _tally(rules):
        lines.insert(-1, "After each of your salvos, write in the table below how many shots hit.")
    return lines


def _call(rules: Rules) -> str:
    """With an example of as many squares as the first turn has, all on this grid."""
    shots = len(rules.ships) if rules.shots == PER_SHIP else rules.shots
    squares = list(rules.squares())
    spread = (squares[(2 * at + 1) * len(squares) // (2 * shots + 1)] for at in range(shots))
    example = " ".join(map(square_name, spread))
    return f"Call a square, such as {example}." if shots == 1 else f"Call all at once: {example}."


def _tally(rules: Rules) -> list[range]:
    if rules.shots == 1:
        return []
    shots = max(0.7 * len(rules.ships), 1) if rules.shots == PER_SHIP else rules.shots
    rows = min(ceil(rules.area / shots / _TALLY_ROW), _TALLY_ROWS)
    return [range(row * _TALLY_ROW + 1, (row + 1) * _TALLY_ROW + 1) for row in range(rows)]


def _layout(rules: Rules, how: list[str], tally_rows: int) -> str:
    """The one that takes least paper, among those whose squares are large enough."""
    text = _LINE * sum(ceil(len(line) / _LINE_LETTERS) for line in how)
    taken = _HEADER + text + _TALLY_HEIGHT * tally_rows
    beside = (_WIDTH - _GAP) / 2
    squares = {
        "half": _square(rules, beside, _HEIGHT / 2 - taken),
        "beside": _square(rules, beside, _HEIGHT - taken),
        "above": _square(rules, _WIDTH, (_HEIGHT - taken - _GAP) / 2),
    }
    if squares["half"] >= _LEAST_SQUARE:
        return "half"
    best = max(squares, key=squares.__getitem__)
    return best if squares[best] >= _LEAST_SQUARE else "apart"


def _square(rules: Rules, width: float, height: float) -> float:
    """A square's side, if a grid with its title and its list of ships gets that much room."""
    lines, left = 0, 0.0
    for length in map(_listed_width, rules.ships):
        lines, left = (lines, left - length) if length <= left else (lines + 1, width - length)
    height -= _TITLE + _LINE * lines
    return min(width / (rules.columns + 1.1), height / (rules.rows + 1.1))


def _listed_width(ship: Ship) -> float:
    name = sum(1.7 if letter.isascii() and letter.islower() else 3 for letter in ship.name)
    return min(name, 40) + 2.7 * ship.length + 4.5
