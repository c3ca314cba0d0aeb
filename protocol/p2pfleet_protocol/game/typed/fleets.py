"""Prints a fleet, and reads one in whichever form it comes: a list, a table, a drawing or JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from p2pfleet_protocol.game.errors import GameError, Unfinished, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Fleet, direction_of
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import square_name
from p2pfleet_protocol.game.typed.fleet_grids import is_drawing, read_drawing
from p2pfleet_protocol.game.typed.fleet_lists import (
    Placed,
    Row,
    is_table_header,
    read_list,
    read_nameless,
    read_rows,
    working_form,
)
from p2pfleet_protocol.game.typed.text import bare_word
from p2pfleet_protocol.game.typed.values import NAMES_A_SQUARE

MAX_FLEET = 16_000  # characters: the largest fleet, as indented JSON, needs under 10,000

_FENCE = re.compile(r"\s*(?:`{3,} ?[a-z]*|~~~(?:text|csv|json)?)\s*", re.I)
_JSON_START = re.compile(r'\s*("fleet"\s*:\s*)?(?:\[?\s*\{|\[\s*$)')


def fleet_text(fleet: Fleet) -> str:
    """Write a fleet as `A1 across, C1 down`, in fleet order."""
    return ", ".join(
        square_name(squares[0]) + (f" {direction_of(squares)}" if len(squares) > 1 else "")
        for squares in fleet.berths
    )


def fleet_words(rules: Rules, fleet: Fleet) -> str:
    """Write a fleet as `Carrier A1 to A5, Battleship C1 to F1`, which cannot be misread."""
    pairs = zip(rules.ships, fleet.berths, strict=True)
    return ", ".join(f"{ship.name} {_ends(squares)}" for ship, squares in pairs)


def _ends(squares: Berth) -> str:
    return " to ".join(map(square_name, sorted({squares[0], squares[-1]})))


def parse_fleet(rules: Rules, text: str) -> Fleet | None:
    """Return the legal fleet in the text, or None if the player asks for a random one."""
    if bare_word(text.strip()) in ("", "random"):
        return None
    parts = _parts(rules, _lines(text))
    try:
        return _whole(rules, parse_placed(rules, "\n".join(next(parts))))
    except GameError:
        for lines in parts:
            with suppress(GameError):
                return _whole(rules, parse_placed(rules, "\n".join(lines)))
        raise


def parse_placed(rules: Rules, text: str) -> Placed:
    """Return the ships that `text` places, legally. Those of a list or a table need not be all.

    Raises `Unfinished` for the start of a drawing or of JSON.
    """
    lines = _lines(text)
    if _JSON_START.match(text):
        fleet = _whole(rules, read_rows(rules, _json_rows(rules, text)))
    elif printed := _as_printed(rules, text):
        return read_nameless(rules, printed)
    elif is_drawing(rules, lines):
        fleet = read_drawing(rules, lines)
    else:
        return read_list(rules, lines)
    return dict(enumerate(fleet.berths))


def is_read_whole(rules: Rules, text: str) -> bool:
    """Whether `text` is, or begins, a form whose lines mean nothing alone: a drawing or JSON."""
    return bool(_JSON_START.match(text)) or is_drawing(rules, _lines(text))


def is_fence(line: str) -> bool:
    """Whether the line opens or closes a block of Markdown."""
    return bool(_FENCE.fullmatch(line))


def _lines(text: str) -> list[str]:
    if len(text) > MAX_FLEET:
        raise Unreadable(f"That is longer than the limit of {MAX_FLEET:,} characters for a fleet.")
    return text.removeprefix("\ufeff").splitlines()


def _parts(rules: Rules, lines: list[str]) -> Iterator[list[str]]:
    """Yield the parts that may be the fleet, if it comes with a title, a footer or other words."""
    fences = [at for at, line in enumerate(lines) if is_fence(line)]
    if len(fences) > 1:
        yield lines[fences[0] + 1 : fences[1]]
    yield (lines := [line for line in lines if not is_fence(line)])
    if starts := [at for at, line in enumerate(lines) if _JSON_START.match(line)]:
        yield lines[starts[0] :]
    listing = [at for at, line in enumerate(lines) if NAMES_A_SQUARE.search(line)]
    if listing and not is_read_whole(rules, "\n".join(lines)):
        header = [line for line in lines[: listing[0]] if is_table_header(line)]
        yield header[-1:] + lines[listing[0] : listing[-1] + 1]


def _whole(rules: Rules, placed: Placed) -> Fleet:
    for index, ship in enumerate(rules.ships):
        if index not in placed:
            raise Unreadable(
                f"The {ship.name} is not placed: the fleet has {len(rules.ships)} ships, "
                f"and you gave {len(placed)}." + ("" if placed else f" {working_form(rules)}")
            )
    return Fleet(tuple(placed[index] for index in range(len(rules.ships))))


def _as_printed(rules: Rules, text: str) -> str | None:
    """If the text is what `fleet_words` prints, return it without the ships' names.

    A ship's name may look like a square or a direction, and this way it cannot be mistaken for one.
    """
    square = r"[A-Z]\d\d?"
    ships = (
        rf"{re.escape(ship.name.strip())}\s*"
        rf"({square}{f' to {square}' * (ship.length > 1)})"
        for ship in rules.ships
    )
    match = re.fullmatch(r"(?:.*fleet: )?\s*" + r",\s*".join(ships) + r"\.?\s*", text)
    return ", ".join(match.groups()) if match else None


def _json_rows(rules: Rules, text: str) -> Iterator[Row]:
    """Yield the ships of a fleet in JSON: alone, after its key, or inside an object."""
    text = re.sub(r'^\s*"fleet"\s*:|,\s*$', "", text)
    bare = re.sub(r'"(?:\\.|[^"\\\n])*"', "", text)
    if sum(map(bare.count, "[{")) > sum(map(bare.count, "]}")):
        raise Unfinished("The JSON has a bracket that is not closed.")
    fleets = []

    def note_fleet(value: dict[str, object]) -> dict[str, object]:
        fleets.extend([value["fleet"]] if value.get("fleet") else [])
        return value

    try:
        value = json.loads(text, object_hook=note_fleet)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Unreadable(f"That JSON is not well formed{where}. {working_form(rules)}") from error
    if len(fleets) > 1:
        raise Unreadable('That JSON holds more than one "fleet". Give one of them alone.')
    ships = fleets[0] if fleets else value
    if not isinstance(ships, list) or not all(isinstance(ship, dict) for ship in ships):
        raise Unreadable(f"That JSON is not a list of ships. {working_form(rules)}")
    for ship in ships:
        yield [(key, _cell(part)) for key, part in ship.items()]


def _cell(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return " ".join(str(part) for part in parts if isinstance(part, str | int))
