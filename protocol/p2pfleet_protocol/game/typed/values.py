"""Values that are typed on one line: a square, a salvo, and the options of the rules."""

import re

from p2pfleet_protocol.game.errors import UnknownWord, Unreadable
from p2pfleet_protocol.game.knowledge import Knowledge, off_grid
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Rules, Ship, Shots
from p2pfleet_protocol.game.squares import ROW_LETTERS, Salvo, Square
from p2pfleet_protocol.game.typed.text import layout_hint, quoted, tidy, tidy_name

DASHES = r"\-\u2010-\u2015\u2212"
QUOTES = r"""'"`«»\u2018-\u201e"""
# Tells a line of ships from a title or a header. It does not ask whether the square is on the grid.
NAMES_A_SQUARE = re.compile(
    r"\b[a-z]\W{0,3}\d\d?(?!\d)|\b\d\d?\W?[a-z](?:[hvad]|across|down)?\b", re.I
)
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


def parse_grid(text: str) -> tuple[int, int]:
    """Rows and columns from `8x12`. One number is a square grid."""
    # The second and third signs are the Cyrillic and Greek letters that look like an x.
    match = re.fullmatch(r"(\d+)(?:(?:\s*(?:[xхχ×*,]|by)\s*|\s+)(\d+))?", tidy(text).lower())
    if not match:
        raise Unreadable(f"{quoted(text)} is not a grid size: give rows x columns, as in 8x12.")
    return int(match[1]), int(match[2] or match[1])


def parse_ships(text: str) -> tuple[Ship, ...]:
    """Ships from `Carrier:5,Raft:1`, `Carrier (5), Raft (1)`, `5,4,3`, or a mix of them."""
    tidy(text)
    text = re.sub(r"^\s*Ships: (.*\))\.\s*$", r"\1", text)  # the sentence that lists them
    ships: list[Ship | int] = []
    for part in filter(None, map(tidy_name, re.split(r"[,;，；]", text))):
        if re.fullmatch(r"[\d ]+", part):
            ships.extend(map(int, part.split()))
        elif match := re.fullmatch(r"(.*?) ?(?:[:=：] ?(\d+)|\((\d+)\))", part):
            ships.append(Ship(match[1], int(match[2] or match[3])))
        else:
            raise Unreadable(
                f"{quoted(part)} is not a ship: give a length, or a name and length as in Raft:1."
            )
    return name_ships(ships)


def ships_text(ships: tuple[Ship, ...]) -> str:
    """What `parse_ships` reads back as these ships."""
    return ", ".join(f"{ship.name}:{ship.length}" for ship in ships)


def parse_shots(text: str) -> Shots:
    word = tidy(text).lower()
    if word.isdecimal():
        return int(word)
    if re.fullmatch(r"per[-_ ]?ship", word):
        return PER_SHIP
    raise Unreadable(f"{quoted(text)} is not a number of shots: give a number, or {PER_SHIP}.")
