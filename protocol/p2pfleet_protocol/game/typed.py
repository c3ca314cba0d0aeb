"""Squares, salvos, fleets and rule options, read as people type them."""

import re
import unicodedata

from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, check_fleet, direction_of
from p2pfleet_protocol.game.knowledge import Knowledge, off_grid
from p2pfleet_protocol.game.names import check_name, printable
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Rules, Ship, Shots
from p2pfleet_protocol.game.squares import ROW_LETTERS, Salvo, Square, square_name

MAX_TYPED = 1000  # twenty ships with the longest names need under 600 characters

# Numbers, words and stray signs. Spaces, dashes and the usual punctuation only separate.
_TOKEN = re.compile(r"""\d+|[^\W\d_]+|[^\s,;:.()'"\-\u2010-\u2015\u2212\u2018-\u201d]""")
_DIRECTIONS = {
    **dict.fromkeys(["ACROSS", "A", "H", "HORIZONTAL", "HORIZONTALLY", "RIGHT"], Direction.ACROSS),
    **dict.fromkeys(["DOWN", "D", "V", "VERTICAL", "VERTICALLY"], Direction.DOWN),
}
_SCRIPTS = ("CYRILLIC", "GREEK", "HEBREW", "ARABIC", "ARMENIAN", "GEORGIAN", "THAI", "HANGUL")


def tidy(text: str) -> str:
    """Typed text without outer spaces, with full-width and similar forms made ordinary."""
    if len(text) > MAX_TYPED:
        raise Unreadable(f"That is longer than the limit of {MAX_TYPED:,} characters.")
    return unicodedata.normalize("NFKC", text).strip()


def tidy_name(text: str) -> str:
    """A name with its accents composed and its spaces made single; its letters stay as typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def parse_name(text: str) -> str:
    check_name(name := tidy_name(text))
    return name


def quoted(text: str) -> str:
    """Something typed, made fit to repeat in a message."""
    return f'"{printable(text[:30])}{"…" if len(text) > 30 else ""}"'


def layout_hint(text: str) -> str | None:
    """A sentence on the keyboard layout, if `text` has a letter outside A to Z."""
    letter = next((c for c in text if c.isalpha() and not tidy(c).upper().isascii()), None)
    if letter is None:
        return None
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script == "LATIN":  # French and Czech keyboards have these where others have digits
        return f'"{letter}" is not A to Z: in this keyboard layout, digits may need Shift.'
    what = f"{script.title()}, not Latin" if script in _SCRIPTS else "not a Latin letter"
    return f'"{letter}" is {what}: switch your keyboard layout to English.'


def parse_square(rules: Rules, text: str) -> Square:
    squares = parse_squares(rules, text)
    if len(squares) != 1:
        raise Unreadable(f"That is {len(squares)} squares; give one, such as B3.")
    return squares[0]


def parse_squares(rules: Rules, text: str) -> Salvo:
    """Pair letters and numbers from left to right."""
    tokens = _TOKEN.findall(tidy(text).upper())
    if not tokens:
        raise Unreadable("No square was given: type a row letter and a column number, such as B3.")
    return tuple(_square(rules, tokens[i : i + 2]) for i in range(0, len(tokens), 2))


def parse_salvo(knowledge: Knowledge, allowance: int, text: str) -> Salvo:
    """A salvo that may be fired now."""
    salvo = parse_squares(knowledge.rules, text)
    knowledge.check_salvo(salvo, allowance)
    return salvo


def _square(rules: Rules, pair: list[str]) -> Square:
    # Beside a number, any letter is taken for a row, so that K1 is told which rows there are.
    rows = ROW_LETTERS if any(map(str.isdecimal, pair)) else ROW_LETTERS[: rules.rows]
    for token in pair:
        if not token.isdecimal() and (len(token) > 1 or token not in rows):
            last = ROW_LETTERS[rules.rows - 1]
            raise Unreadable(
                f"{quoted(token)} is neither a row (A to {last}) "
                f"nor a column (1 to {rules.columns})."
            )
    letters = [token for token in pair if not token.isdecimal()]
    numbers = [token for token in pair if token.isdecimal()]
    if not numbers:
        raise Unreadable(f"Row {letters[0]} has no column number, as in {letters[0]}3.")
    if not letters:
        raise Unreadable(f"Column {quoted(numbers[0])} has no row letter, as in B3.")
    square = Square(ROW_LETTERS.index(letters[0]), int(numbers[0]) - 1)
    if not rules.contains(square):
        raise Unreadable(off_grid(rules, square))
    return square


def parse_fleet(rules: Rules, text: str) -> Fleet | None:
    """A legal fleet, or None where the player asks for a random one."""
    text = tidy(text).upper()
    if text in ("", "RANDOM"):
        return None
    parts = [tokens for part in re.split(r"[,;\n]", text) if (tokens := _TOKEN.findall(part))]
    berths = [_berth(rules, ship, tokens) for ship, tokens in zip(rules.ships, parts, strict=False)]
    if len(parts) < len(rules.ships):
        missing = rules.ships[len(parts)].name
        raise Unreadable(
            f"The {missing} is not placed: the fleet has {len(rules.ships)} ships, "
            f"and you gave {len(parts)}."
        )
    if len(parts) > len(rules.ships):
        raise Unreadable(f"You placed {len(parts)} ships, but the fleet has {len(rules.ships)}.")
    fleet = Fleet(tuple(berths))
    check_fleet(rules, fleet)
    return fleet


def _berth(rules: Rules, ship: Ship, tokens: list[str]) -> Berth:
    if tokens[0].isdecimal() and len(tokens) == 2 and tokens[1][1:] in _DIRECTIONS:
        tokens = [tokens[0], tokens[1][0], tokens[1][1:]]  # 7bv is 7b v
    try:
        start = _square(rules, tokens[:2])
    except Unreadable as error:
        raise Unreadable(f"{ship.name}: {error}") from error
    rest = " ".join(tokens[2:])
    if not rest and ship.length == 1:
        return (start,)
    if not rest:
        raise Unreadable(f"{ship.name}: say across or down after {square_name(start)}.")
    if rest not in _DIRECTIONS:
        raise Unreadable(
            f"{ship.name}: {quoted(rest.lower())} is not a direction. "
            "Say across or down, and put a comma between ships."
        )
    return berth(start, _DIRECTIONS[rest], ship.length)


def fleet_text(fleet: Fleet) -> str:
    """What `parse_fleet` reads back as this fleet."""
    return ", ".join(
        square_name(squares[0]) + (f" {direction_of(squares)}" if len(squares) > 1 else "")
        for squares in fleet.berths
    )


def parse_grid(text: str) -> tuple[int, int]:
    """Rows and columns from `8x12`. One number is a square grid."""
    match = re.fullmatch(r"(\d+)(?:(?:\s*(?:[x×*,]|by)\s*|\s+)(\d+))?", tidy(text).lower())
    if not match:
        raise Unreadable(f"{quoted(text)} is not a grid size: give rows x columns, as in 8x12.")
    return int(match[1]), int(match[2] or match[1])


def parse_ships(text: str) -> tuple[Ship, ...]:
    """Ships from `Carrier:5,Raft:1`, from `5,4,3`, or from a mix of both."""
    tidy(text)
    ships: list[Ship | int] = []
    for part in filter(None, map(tidy_name, re.split(r"[,;，；]", text))):
        if re.fullmatch(r"[\d ]+", part):
            ships.extend(map(int, part.split()))
        elif match := re.fullmatch(r"(.*?) ?[:=：] ?(\d+)", part):
            ships.append(Ship(match[1], int(match[2])))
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
