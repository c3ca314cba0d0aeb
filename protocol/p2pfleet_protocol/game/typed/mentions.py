"""Cutting the text of a fleet into what it says of each ship.

Names, squares and directions come in any order. A line break always ends a ship. So does a comma,
unless the ship plainly goes on, as in `Carrier, A1, across` or `A1, A2, A3`. Among commas a
semicolon is a line break, and without them it is a comma.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby

from p2pfleet_protocol.game.errors import UnknownWord, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Direction, berth
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square
from p2pfleet_protocol.game.typed.shots import DASHES, QUOTES, parse_square
from p2pfleet_protocol.game.typed.text import layout_hint, quoted, tidy


class Heading(Enum):
    """The step from the square that was given to the ship's next one."""

    ACROSS = (0, 1)
    DOWN = (1, 0)
    LEFT = (0, -1)
    UP = (-1, 0)


class _Sign(Enum):
    TO = auto()  # between a ship's squares
    COMMA = auto()


@dataclass(slots=True)
class Mention:
    """What was typed for one ship. Any part may be missing."""

    ship: int | None = None
    squares: list[Square] = field(default_factory=list)
    heading: Heading | None = None


_Token = int | Square | Heading | _Sign  # a number is the ship that was named

_HEADINGS = {
    word: heading
    for heading, words in {
        Heading.ACROSS: "across a h horizontal horizontally right east",
        Heading.DOWN: "down d v vertical vertically south",
        Heading.LEFT: "left west",
        Heading.UP: "up north",
    }.items()
    for word in words.split()
}
_FILLERS = ("the", "at", "on", "from", "going", "and")
_SHORTEST_ABBREVIATION = 3

_LETTER = r"[^\W\d_]"
_HEADING = f"(?:{'|'.join(_HEADINGS)})"
_GAP = rf"[\s:.(){QUOTES}{DASHES}]"
_TITLE = re.compile(r"^.*\bfleet ?:|^#+(?:\s.*)?$", re.I)
_BULLET = re.compile(rf"^(?:[*•+]|\d+[.)]\s+(?=[a-z]\d|{_LETTER}{{3}}))", re.I)
_PIECE = re.compile(
    rf"""
      (?P<square> [a-z]{_GAP}*\d+ | \d+(?:{_GAP}+(?![a-z]\d))?[a-z](?={_HEADING}?(?!{_LETTER})) )
    | (?P<to> [{DASHES}]+>? | \.{{2,}} | [→~] | (?:to|through)(?!{_LETTER}) )
    | (?P<comma> [,、] )
    | (?P<end> [;|/] )
    | (?P<skip> [\s:=.。()\[\]{QUOTES}] )
    | (?P<word> {_LETTER}+ | \d+ | . )
    """,
    re.I | re.X,
)


def mentions(rules: Rules, text: str, *, names: bool) -> Iterator[Mention]:
    """Without `names`, no word is taken for the name of a ship."""
    for line in text.splitlines():
        for tokens in _stretches(rules, _BULLET.sub("", _TITLE.sub("", tidy(line))), names):
            yield from _group(rules, tokens)


@lru_cache(maxsize=4)
def _name_patterns(rules: Rules) -> list[tuple[int, re.Pattern[str]]]:
    """Longest first, so that `Carrier 2` is tried before `Carrier`. Its length may follow."""
    patterns = []
    for ship in sorted(range(len(rules.ships)), key=lambda ship: -len(rules.ships[ship].name)):
        name, length = tidy(rules.ships[ship].name), rules.ships[ship].length
        if any(piece.lastgroup in ("square", "word") for piece in _PIECE.finditer(name)):
            words = r"\s*".join(map(re.escape, name.split()))
            ends = rf"(?:(?!{_LETTER}|\d)|(?=[a-z]\d))"
            size = rf"(?:\s*\({length}\)|:{length}(?=\s+[a-z]\d))?"
            patterns.append((ship, re.compile(words + ends + size, re.I)))
    return patterns


def _stretches(rules: Rules, line: str, names: bool) -> Iterator[list[_Token]]:
    """The tokens between one semicolon and the next."""
    patterns = _name_patterns(rules) if names else []
    tokens: list[_Token] = []
    at = 0
    while piece := _PIECE.match(line, at):
        named = ((ship, name) for ship, pattern in patterns if (name := pattern.match(line, at)))
        if found := next(named, None):
            tokens.append(found[0])
            at = found[1].end()
            continue
        at = piece.end()
        match piece.lastgroup:
            case "square":
                tokens.append(parse_square(rules, piece[0]))
            case "to":
                tokens.append(_Sign.TO)
            case "comma":
                tokens.append(_Sign.COMMA)
            case "end" if "," not in line:
                tokens.append(_Sign.COMMA)
            case "end":
                yield tokens
                tokens = []
            case "word" if piece[0].lower() not in _FILLERS:
                tokens.append(_word(rules, piece[0], tokens, names))
    yield tokens


def _word(rules: Rules, word: str, before: list[_Token], names: bool) -> _Token:
    heading = _HEADINGS.get(word.lower())
    if heading and (len(word) > 1 or any(isinstance(token, Square) for token in before)):
        return heading
    match before:
        case [*_, Square(row, _), _Sign.TO] if word.isdecimal():  # A1-5
            return parse_square(rules, f"{ROW_LETTERS[row]}{word}")
    if names and len(word) >= _SHORTEST_ABBREVIATION:
        meant = [
            ship
            for ship in range(len(rules.ships))
            if tidy(rules.ships[ship].name).lower().startswith(word.lower())
        ]
        if len(meant) == 1:
            return meant[0]
        if meant:
            one, other, *_ = (rules.ships[ship].name for ship in meant)
            raise Unreadable(f"{quoted(word)} could be the {one} or the {other}.")
    if word.isdecimal() or (len(word) == 1 and word.isalpha()):
        parse_square(rules, word)  # says what half a square lacks
    if hint := layout_hint(word):
        raise Unreadable(f"{quoted(word)} is no ship of this fleet. {hint}")
    raise UnknownWord(
        f"{quoted(word)} is not a ship of this fleet, a square, or a direction (across or down)."
    )


def _group(rules: Rules, tokens: list[_Token]) -> list[Mention]:
    parts = [list(part) for comma, part in groupby(tokens, lambda t: t is _Sign.COMMA) if not comma]
    pieces = [mention for part in parts for mention in _between_commas(part)]
    a_list = all(len(piece.squares) == 1 and not piece.heading for piece in pieces)
    ships = pieces[:1]
    for piece in pieces[1:]:
        ship = ships[-1]
        if _goes_on(rules, ship, piece, len(pieces) if a_list else 0):
            ships[-1] = Mention(ship.ship, ship.squares + piece.squares, piece.heading)
        else:
            ships.append(piece)
    match ships:
        case [Mention(None, squares, heading), Mention(name, [], None)]:  # A1, across, Carrier
            return [Mention(name, squares, heading)]
    return ships


def _between_commas(tokens: list[_Token]) -> Iterator[Mention]:
    """Usually one ship. A second name or direction starts another, as does a square after one."""
    ship = Mention()
    for at, token in enumerate(tokens):
        match token, tokens[:at]:
            case Square(), [*_, Heading()] | [*_, Square(), _Sign.TO, Square()]:
                another = bool(ship.squares)
            case Heading(), _:
                another = ship.heading is not None
            case int(), _:  # a name may also come last
                another = ship.ship is not None or (bool(ship.squares) and at + 1 < len(tokens))
            case _:
                another = False
        if another:
            yield ship
            ship = Mention()
        match token:
            case Square():
                ship.squares.append(token)
            case Heading():
                ship.heading = token
            case int():
                ship.ship = token
    if ship != Mention():
        yield ship


def _goes_on(rules: Rules, ship: Mention, piece: Mention, listed: int) -> bool:
    """Whether `piece`, after a comma, is more about `ship`.

    `listed` counts the squares up to the semicolon, if they are nothing but a list of squares.
    """
    if piece.ship is not None or ship.heading:
        return False
    if not ship.squares or not piece.squares:
        return True
    if piece.heading or len(piece.squares) > 1:
        return False
    span = len(line_through(ship.squares))
    if ship.ship is not None:
        return span < rules.ships[ship.ship].length
    longer = len(line_through(ship.squares + piece.squares))
    if any(kind.length == 1 for kind in rules.ships):  # then a lone square can be a ship
        return longer == span + 1 and listed > 0 and not rules.touching
    return longer == span + 1 or (listed == 2 and longer > 1)


def line_through(squares: list[Square]) -> Berth:
    """From the first of these squares to the last, if they share a row or column. Else empty."""
    first, last = min(squares), max(squares)
    if all(square.row == first.row for square in squares):
        return berth(first, Direction.ACROSS, last.column - first.column + 1)
    if all(square.column == first.column for square in squares):
        return berth(first, Direction.DOWN, last.row - first.row + 1)
    return ()
