"""Squares and salvos."""

import re

from p2pfleet_protocol.game.errors import UnknownWord, Unreadable
from p2pfleet_protocol.game.knowledge import Knowledge, off_grid
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Salvo, Square
from p2pfleet_protocol.game.typed.text import layout_hint, quoted, tidy

DASHES = r"\-\u2010-\u2015\u2212"
QUOTES = r"""'"`«»\u2018-\u201e"""
# Numbers, words and stray signs. Spaces, dashes and the usual punctuation only separate.
_TOKEN = re.compile(rf"\d+|[^\W\d_]+|[^\s,、;:.。()\[\]{QUOTES}{DASHES}]")


def parse_square(rules: Rules, text: str) -> Square:
    squares = parse_squares(rules, text)
    if len(squares) != 1:
        raise Unreadable(f"That is {len(squares)} squares; give one, such as B3.")
    return squares[0]


def parse_squares(rules: Rules, text: str) -> Salvo:
    """Pair letters and numbers from left to right."""
    tokens = _TOKEN.findall(tidy(text))
    if not tokens:
        raise Unreadable("No square was given: type a row letter and a column number, such as B3.")
    return tuple(_square(rules, tokens[i : i + 2]) for i in range(0, len(tokens), 2))


def parse_salvo(knowledge: Knowledge, allowance: int, text: str) -> Salvo:
    """A salvo that may be fired now."""
    salvo = parse_squares(knowledge.rules, text)
    knowledge.check_salvo(salvo, allowance)
    return salvo


def _square(rules: Rules, pair: list[str]) -> Square:
    letters = [token for token in pair if not token.isdecimal()]
    numbers = [token for token in pair if token.isdecimal()]
    # Beside a number, any letter is taken for a row, so that K1 is told which rows there are.
    rows = list(ROW_LETTERS if numbers else ROW_LETTERS[: rules.rows])
    for token in letters:
        if hint := layout_hint(token):
            raise Unreadable(hint)
        if token.upper() not in rows:
            raise UnknownWord(
                f"{quoted(token)} is neither a row (A to {ROW_LETTERS[rules.rows - 1]}) "
                f"nor a column (1 to {rules.columns})."
            )
    if not numbers:
        row = letters[0].upper()
        raise Unreadable(f"Row {row} has no column number, as in {row}3.")
    if not letters:
        raise Unreadable(f"Column {quoted(numbers[0])} has no row letter, as in B3.")
    square = Square(rows.index(letters[0].upper()), int(numbers[0]) - 1)
    if not rules.contains(square):
        raise Unreadable(off_grid(rules, square))
    return square
