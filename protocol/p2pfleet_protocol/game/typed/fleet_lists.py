"""Reads a fleet that is given ship by ship: as a list, or as the rows of a table.

Names, squares and directions come in any order. A line break always ends a ship. So does a comma,
unless the ship plainly goes on, as in `Carrier, A1, across` or `A1, A2, A3`. Among commas a
semicolon is a line break, and without them it is a comma.

The text is first cut into a `_Mention` of each ship. Then each is matched with a ship of the rules.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby, zip_longest

from p2pfleet_protocol.game.errors import GameError, IllegalFleet, UnknownWord, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, off_the_grid, ship_faults
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square
from p2pfleet_protocol.game.typed.text import layout_hint, normalised, quoted, tidy
from p2pfleet_protocol.game.typed.values import DASHES, NAMES_A_SQUARE, QUOTES, parse_square

Placed = dict[int, Berth]
"""Some of a fleet, by each ship's index."""

Row = Iterable[tuple[str, str]]
"""One ship of a table: each column's heading, and its cell."""


class _Heading(Enum):
    """The step from the square that was given to the ship's next one."""

    ACROSS = (0, 1)
    DOWN = (1, 0)
    LEFT = (0, -1)
    UP = (-1, 0)


class _Sign(Enum):
    TO = auto()  # between a ship's squares
    COMMA = auto()


@dataclass(frozen=True, slots=True)
class _Name:
    ship: int
    length: int = 0  # if a number follows the name
    synonym: bool = False  # it is not the name that the rules give


@dataclass(slots=True)
class _Mention:
    """What was typed for one ship. Any part may be missing."""

    name: _Name | None = None
    squares: list[Square] = field(default_factory=list)
    heading: _Heading | None = None
    length: int = 0  # from a table's column of lengths

    @property
    def stated_length(self) -> int:
        return self.length or (self.name.length if self.name else 0)


_Token = _Name | Square | _Heading | _Sign

_HEADINGS = {
    word: heading
    for heading, words in {
        _Heading.ACROSS: "across a h horiz horizontal horizontally right east",
        _Heading.DOWN: "down d v vert vertical vertically south",
        _Heading.LEFT: "left west",
        _Heading.UP: "up north",
    }.items()
    for word in words.split()
}
_FILLERS = ("the", "at", "on", "from", "going", "and")
_SHORTEST_ABBREVIATION = 3
_SYNONYMS = (
    ("carrier", "aircraft carrier", "air craft carrier", "flattop"),
    ("battleship", "battle ship", "warship"),
    ("cruiser", "battle cruiser", "heavy cruiser", "light cruiser"),
    ("submarine", "u boat"),
    ("destroyer", "patrol boat", "patrol ship", "patrol", "pt boat", "torpedo boat", "minesweeper"),
)
_COLUMNS = {
    word: column
    for column, words in {
        "name": "ship ships name type vessel boat",
        "length": "length size len",
        "row": "row",
        "column": "column col",
        "squares": "start end from to first last bow stern square squares cell cells position "
        "positions location coordinate coordinates coords",
        "direction": "direction dir orientation heading",
    }.items()
    for word in words.split()
}
_SPECIFIC_COLUMNS = ("length", "direction", "row", "column")
_ROWS_ARE_LETTERS = "Rows are letters, from the top; columns are numbers, from the left."

_LETTER = r"[^\W\d_]"
_HEADING = f"(?:{'|'.join(_HEADINGS)})"
_GAP = rf"[\s:.(){QUOTES}{DASHES}]"
_NO_SHIPS = re.compile(
    r"^.*\bfleet ?:|^#+(?:\s.*)?$|^sep=.$"  # the last is a spreadsheet's note of its separator
    r"|^[-+=─-╿|: ]+$"  # a border
    r"|^(?!.*[a-z]\W*\d).*\b(?:fleet|waters)(?: \(not revealed\))?\W*$",  # above a printed grid
    re.I,
)
_LENGTH = (
    r"(?:[\s*]*\((\d\d?)(?: (?:squares?|cells?|holes?|spaces?))?\)"
    r"|[\s,;:|]+(\d\d?)(?=[\s,;:|]+[a-z]\d))?"
)
_BULLET = re.compile(rf"^(?:[*•+]|\d+[.)]\s+(?=[a-z]\d|{_LETTER}{{3}}))", re.I)
_PIECE = re.compile(
    rf"""
      (?P<square> [a-z]{_GAP}*\d+ | \d+(?:{_GAP}+(?![a-z]\d))?[a-z](?={_HEADING}?(?!{_LETTER})) )
    | (?P<to> [{DASHES}]+>? | \.{{2,}} | [→~] | (?:to|through)(?!{_LETTER}) )
    | (?P<comma> [,、] )
    | (?P<end> [;|/] )
    | (?P<skip> [\s:=.。*_()\[\]{QUOTES}] )
    | (?P<word> {_LETTER}+ | \d+ | . )
    """,
    re.I | re.X,
)


def read_list(rules: Rules, lines: list[str]) -> Placed:
    """Return the ships that these lines place, legally. They need not be all."""

    def read(names: bool) -> Placed:
        return _place(rules, _mentions(rules, lines, names))

    # A ship may be called `A1` or `Down`, so the text is also read as if it held no name.
    try:
        nameless = read(names=False)
    except GameError:
        return read(names=True)
    named = nameless
    with suppress(GameError):
        named = read(names=True)
    if len(named) == len(nameless) and named != nameless:
        raise Unreadable(
            "That can be read in two ways, because a ship's name looks like a square or a "
            "direction. Leave the names out, and give each ship's direction, in fleet order."
        )
    return max(named, nameless, key=len)


def read_nameless(rules: Rules, line: str) -> Placed:
    """Read a line of ships, taking no word for the name of a ship."""
    return _place(rules, _mentions(rules, [line], names=False))


def read_rows(rules: Rules, rows: Iterable[Row]) -> Placed:
    return _place(rules, (mention for row in rows for mention in _row_mentions(rules, row)))


def is_table_header(line: str) -> bool:
    return _table_separator(line) is not None


def working_form(rules: Rules) -> str:
    """Return a sentence that shows a form which is read, for whoever gave one that is not."""
    ship = rules.ships[0]
    direction = Direction.ACROSS if ship.length <= rules.columns else Direction.DOWN
    return (
        f'This form works, with a comma or a new line between ships: "{ship.name} A1 {direction}".'
    )


def _mentions(rules: Rules, lines: list[str], names: bool) -> Iterator[_Mention]:
    header: list[str] = []
    separator = ","
    for line in map(normalised, lines):
        if found := _table_separator(line):
            separator, header = found, _cells(line, found)
        elif len(header) > 1 and _fits(header, cells := _cells(line, separator)):
            yield from _row_mentions(rules, zip(header, cells, strict=False))
        else:
            yield from _line_mentions(
                rules, _BULLET.sub("", _NO_SHIPS.sub("", line.strip())), names
            )


def _line_mentions(rules: Rules, line: str, names: bool) -> Iterator[_Mention]:
    try:
        for tokens in _stretches(rules, line, names):
            yield from _group(rules, tokens)
    except Unreadable as error:
        raise error.followed_by(working_form(rules)) from error


def _table_separator(line: str) -> str | None:
    """Return what separates the columns, if this is a header such as `Ship,Start,Direction`."""
    separator = max(",;\t|", key=line.count)
    words = [word for word in re.findall(rf"{_LETTER}+", line.lower()) if word in _COLUMNS]
    says_where = {"squares", "row"} & {_COLUMNS[word] for word in words}
    return separator if len(words) > 1 and says_where and not NAMES_A_SQUARE.search(line) else None


def _cells(line: str, separator: str) -> list[str]:
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _fits(header: list[str], cells: list[str]) -> bool:
    """Whether a line fits under the header.

    A line with more cells, as when a ship's squares have commas, is read as part of a list.
    """
    return len(cells) > 1 and not "".join(cells[len(header) :]).strip()


def _row_mentions(rules: Rules, row: Row) -> Iterator[_Mention]:
    """Yield the ships in a table's row.

    A column with another heading, such as notes or row numbers, is passed over.
    """
    cells = dict.fromkeys(_COLUMNS.values(), "")
    for heading, cell in row:
        words = re.findall(rf"{_LETTER}+", heading.lower())
        if columns := {_COLUMNS[word] for word in words if word in _COLUMNS}:
            # `Ship length` is a length, and `Start row` a row.
            column = next(c for c in (*_SPECIFIC_COLUMNS, "squares", "name") if c in columns)
            cells[column] = f"{cells[column]} {cell}" if cells[column] else cell
    if re.search(r"\d", cells["row"]):
        raise Unreadable(f"{quoted(cells['row'])} is not a row. {_ROWS_ARE_LETTERS}")
    pairs = zip_longest(
        cells["row"].split(), cells["column"].removesuffix(".0").split(), fillvalue=""
    )
    where = " ".join([*map("".join, pairs), cells["squares"], cells["direction"]])
    where = re.sub(r"[,;]", " ", tidy(where))
    name = _name_in_cell(rules, cells["name"])
    length = re.match(r"\s*(\d\d?)(?!\d)", cells["length"])
    mentions = list(_line_mentions(rules, where, names=False))
    if name and not mentions:
        mentions.append(_Mention())
    for mention in mentions:
        yield replace(mention, name=name, length=int(length[1]) if length else 0)


def _name_in_cell(rules: Rules, cell: str) -> _Name | None:
    """Return the ship that a cell names, or None if it is empty or only numbers its row."""
    names = [ship.name for ship in rules.ships]
    if cell in names:
        return _Name(names.index(cell))
    if not re.search(_LETTER, cell):
        return None
    with suppress(Unreadable):
        match list(_line_mentions(rules, tidy(cell), names=True)):
            case [_Mention(_Name() as name, [], None)]:
                return name
    raise Unreadable(f"{quoted(cell.strip())} is none of this fleet's ships: {', '.join(names)}.")


@lru_cache(maxsize=4)
def _name_patterns(rules: Rules) -> list[tuple[_Name, re.Pattern[str]]]:
    """Return a pattern for each ship's name, which a length may follow.

    The longest comes first, so that `Carrier 2` is tried before `Carrier`.
    """
    own = [tidy(ship.name) for ship in rules.ships]
    known = [(name, _Name(ship)) for ship, name in enumerate(own)]
    for synonyms in _SYNONYMS:
        meant = [
            ship for ship, name in enumerate(own) if name.lower().replace("-", " ") in synonyms
        ]
        for synonym in synonyms:
            if len(meant) == 1 and not any(name.lower().startswith(synonym) for name in own):
                known.append((synonym, _Name(meant[0], synonym=True)))
    patterns = []
    for text, name in sorted(known, key=lambda pair: -len(pair[0])):
        if any(piece.lastgroup in ("square", "word") for piece in _PIECE.finditer(text)):
            words = r"[\s_-]*".join(map(re.escape, text.split()))
            ends = rf"(?:(?!{_LETTER}|\d)|(?=[a-z]\d))"
            patterns.append((name, re.compile(words + ends + _LENGTH, re.I)))
    return patterns


def _stretches(rules: Rules, line: str, names: bool) -> Iterator[list[_Token]]:
    """Yield the tokens between one semicolon and the next."""
    patterns = _name_patterns(rules) if names else []
    tokens: list[_Token] = []
    at = 0
    while piece := _PIECE.match(line, at):
        named = ((name, text) for name, pattern in patterns if (text := pattern.match(line, at)))
        if found := next(named, None):
            name, text = found
            tokens.append(replace(name, length=int(text[1] or text[2] or 0)))
            at = text.end()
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
            return _Name(meant[0])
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


def _group(rules: Rules, tokens: list[_Token]) -> list[_Mention]:
    parts = [list(part) for comma, part in groupby(tokens, lambda t: t is _Sign.COMMA) if not comma]
    pieces = [mention for part in parts for mention in _between_commas(part)]
    a_list = all(len(piece.squares) == 1 and not piece.heading for piece in pieces)
    ships = pieces[:1]
    for piece in pieces[1:]:
        ship = ships[-1]
        if _goes_on(rules, ship, piece, len(pieces) if a_list else 0):
            ships[-1] = _Mention(ship.name, ship.squares + piece.squares, piece.heading)
        else:
            ships.append(piece)
    match ships:
        case [_Mention(None, squares, heading), _Mention(name, [], None)]:  # A1, across, Carrier
            return [_Mention(name, squares, heading)]
    return ships


def _between_commas(tokens: list[_Token]) -> Iterator[_Mention]:
    """Yield the ships between two commas, which is usually one.

    A second name or direction starts another, as does a square after one.
    """
    ship = _Mention()
    for at, token in enumerate(tokens):
        match token, tokens[:at]:
            case Square(), [*_, _Heading()] | [*_, Square(), _Sign.TO, Square()]:
                another = bool(ship.squares)
            case _Heading(), _:
                another = ship.heading is not None
            case _Name(), _:  # a name may also come last
                another = ship.name is not None or (bool(ship.squares) and at + 1 < len(tokens))
            case _:
                another = False
        if another:
            yield ship
            ship = _Mention()
        match token:
            case Square():
                ship.squares.append(token)
            case _Heading():
                ship.heading = token
            case _Name():
                ship.name = token
    if ship != _Mention():
        yield ship


def _goes_on(rules: Rules, ship: _Mention, piece: _Mention, listed: int) -> bool:
    """Whether `piece`, after a comma, is more about `ship`.

    `listed` counts the squares up to the semicolon, if they are nothing but a list of squares.
    """
    if piece.name is not None or ship.heading:
        return False
    if not ship.squares or not piece.squares:
        return True
    if piece.heading or len(piece.squares) > 1:
        return False
    span = len(_line_through(ship.squares))
    if ship.name is not None:
        return span < rules.ships[ship.name.ship].length
    longer = len(_line_through(ship.squares + piece.squares))
    if any(kind.length == 1 for kind in rules.ships):  # then a lone square can be a ship
        return longer == span + 1 and listed > 0 and not rules.touching
    return longer == span + 1 or (listed == 2 and longer > 1)


def _line_through(squares: list[Square]) -> Berth:
    """Return the line from the first square to the last, or nothing if they are not in one line."""
    first, last = min(squares), max(squares)
    if all(square.row == first.row for square in squares):
        return berth(first, Direction.ACROSS, last.column - first.column + 1)
    if all(square.column == first.column for square in squares):
        return berth(first, Direction.DOWN, last.row - first.row + 1)
    return ()


def _place(rules: Rules, mentions: Iterable[_Mention]) -> Placed:
    given = list(mentions)
    if len(given) > len(rules.ships):
        raise Unreadable(_too_many(rules, given))
    assigned = _assign(rules, _with_three_square_destroyer(rules, given))
    try:
        placed = {ship: _berth(rules, ship, mention) for ship, mention in assigned}
        fleet = Fleet(tuple(placed.get(ship, ()) for ship in range(len(rules.ships))))
        for ship in sorted(placed):
            for fault in ship_faults(rules, fleet, ship, others=range(ship)):
                raise fault
    except IllegalFleet as error:
        if any(mention.heading for mention in given):  # its letter may be meant as a column
            raise error.followed_by(_ROWS_ARE_LETTERS) from error
        raise
    return placed


def _too_many(rules: Rules, given: list[_Mention]) -> str:
    """Say that there are too many ships, and why if commas have cut ships into squares."""
    count = f"You placed {len(given)} ships, but the fleet has {len(rules.ships)}."
    lone = sum(len(one.squares) == 1 and not one.heading for one in given)
    if rules.touching and 0 < sum(ship.length == 1 for ship in rules.ships) < lone - 1:
        return (
            f"{count} Since this fleet has a one-square ship, a comma after a square ends a ship. "
            "Put spaces between the squares of one ship."
        )
    return count


def _with_three_square_destroyer(rules: Rules, given: list[_Mention]) -> list[_Mention]:
    """Read a three-square Destroyer as the Cruiser.

    Boxed games that have a Patrol Boat have no Cruiser: they call that ship the Destroyer.
    """
    index = {(ship.name.lower(), ship.length): at for at, ship in enumerate(rules.ships)}
    cruiser, destroyer = index.get(("cruiser", 3)), index.get(("destroyer", 2))
    names = [mention.name for mention in given if mention.name]
    if cruiser is None or any(name.ship == cruiser for name in names):
        return given
    patrol_boat = any(name.ship == destroyer and name.synonym for name in names)

    def is_cruiser(mention: _Mention) -> bool:
        if not mention.name or mention.name.ship != destroyer or mention.name.synonym:
            return False
        return patrol_boat or (len(names) == len(given) and _length(mention) == 3)

    return [
        replace(one, name=_Name(cruiser), length=one.stated_length) if is_cruiser(one) else one
        for one in given
    ]


def _assign(rules: Rules, given: list[_Mention]) -> list[tuple[int, _Mention]]:
    """Decide which ship each mention means: by its name, then its length, then fleet order."""
    named = [(mention.name.ship, mention) for mention in given if mention.name]
    for ship, times in Counter(ship for ship, _ in named).items():
        if times > 1:
            raise Unreadable(f"The {rules.ships[ship].name} is placed twice.")
    free = {
        index: ship.length for index, ship in enumerate(rules.ships) if index not in dict(named)
    }
    others = [mention for mention in given if not mention.name]
    lengths = _lengths(rules, others, free)
    for at, (mention, length) in enumerate(zip(others, lengths, strict=True)):
        spare = Counter(free.values()) - Counter(filter(None, lengths[at:]))
        ship = next(ship for ship in free if free[ship] in ([length] if length else spare))
        del free[ship]
        named.append((ship, mention))
    return named


def _lengths(rules: Rules, unnamed: list[_Mention], free: dict[int, int]) -> list[int]:
    """Return the length of each ship that was given no name, or 0 where the text does not tell.

    Raises unless `free` has ships for them.
    """
    have = Counter(free.values())
    lengths = list(map(_length, unnamed))
    if lengths.count(1) > have[1]:  # some lack a direction, and fleet order will show which
        lengths = [0 if length == 1 else length for length in lengths]
    for length, count in Counter(filter(None, lengths)).items():
        if count > have[length]:
            left = have - Counter(lengths)
            lacking = next(rules.ships[ship] for ship in free if free[ship] in left)
            if any(ship.length == length for ship in rules.ships):
                fault = f"Too many ships have {length} squares"
            else:
                fault = f"No ship has {length} squares"
            raise Unreadable(f"{fault}, and the {lacking.name} ({lacking.length}) is not placed.")
    return lengths


def _length(mention: _Mention) -> int:
    """Return the length that a mention implies, or 0 if it does not tell."""
    spans = len(mention.squares) > (1 if mention.heading else 0)
    return mention.stated_length or (len(_line_through(mention.squares)) if spans else 0)


def _berth(rules: Rules, index: int, mention: _Mention) -> Berth:
    ship, squares, heading = rules.ships[index], mention.squares, mention.heading
    if mention.stated_length not in (0, ship.length):
        raise Unreadable(f"The {ship.name} has {ship.length} squares, not {mention.stated_length}.")
    if not squares:
        raise Unreadable(f"{ship.name}: say which square it starts at.")
    if len(squares) == 1:
        if heading is None and ship.length > 1:
            raise Unreadable(f"{ship.name}: say across or down, or give both its ends.")
        (row, column), (down, across) = squares[0], heading.value if heading else (0, 0)
        line = tuple(
            sorted(Square(row + down * n, column + across * n) for n in range(ship.length))
        )
        if not all(map(rules.contains, line)):
            raise off_the_grid(ship.name, squares[0])
        return line
    line = _line_through(squares)
    if not line:
        raise Unreadable(
            f"{ship.name}: its squares are not in one row or column. "
            "If they are several ships, put a comma between ships."
        )
    if len(squares) > 2 and tuple(sorted(squares)) != line:
        raise Unreadable(
            f"{ship.name}: a square is missing or repeated. Give all, or just its ends."
        )
    if heading and (heading.value[0] == 0) != (line[0].row == line[-1].row):
        raise Unreadable(
            f"{ship.name}: its squares do not run {heading.name.lower()}. {_ROWS_ARE_LETTERS}"
        )
    return line
