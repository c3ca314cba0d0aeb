"""Fleets: which ship each mention means, where it lies, and the text that reads back the same."""

import re
from collections import Counter
from contextlib import suppress
from functools import partial

from p2pfleet_protocol.game.errors import GameError, IllegalFleet, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Fleet, direction_of, ship_faults
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square, square_name
from p2pfleet_protocol.game.typed.mentions import Mention, line_through, mentions
from p2pfleet_protocol.game.typed.text import bare_word, tidy

Placed = dict[int, Berth]
"""Some of a fleet, by each ship's index."""


def fleet_text(fleet: Fleet) -> str:
    """`A1 across, C1 down`, in fleet order."""
    return ", ".join(map(_berth_text, fleet.berths))


def fleet_words(rules: Rules, fleet: Fleet) -> str:
    """`Carrier A1 across, Battleship C1 down`."""
    pairs = zip(rules.ships, fleet.berths, strict=True)
    return ", ".join(f"{ship.name} {_berth_text(squares)}" for ship, squares in pairs)


def _berth_text(squares: Berth) -> str:
    return square_name(squares[0]) + (f" {direction_of(squares)}" if len(squares) > 1 else "")


def parse_fleet(rules: Rules, text: str) -> Fleet | None:
    """A legal fleet, or None where the player asks for a random one."""
    if bare_word("".join(map(tidy, text.splitlines()))) in ("", "random"):
        return None
    placed = parse_placed(rules, text)
    for index, ship in enumerate(rules.ships):
        if index not in placed:
            raise Unreadable(
                f"The {ship.name} is not placed: the fleet has {len(rules.ships)} ships, "
                f"and you gave {len(placed)}."
            )
    return Fleet(tuple(placed[index] for index in range(len(rules.ships))))


def parse_placed(rules: Rules, text: str) -> Placed:
    """The ships that `text` places, legally. They need not be all."""
    for line in text.splitlines():
        tidy(line)  # refuses one that is too long
    read = partial(_read, rules)
    if printed := _as_printed(rules, text):
        return read(printed, names=False)
    # A ship may be called `A1` or `Down`, so the text is also read as if it held no name.
    try:
        nameless = read(text, names=False)
    except GameError:
        return read(text, names=True)
    named = nameless
    with suppress(GameError):
        named = read(text, names=True)
    if len(named) == len(nameless) and named != nameless:
        raise Unreadable(
            "That can be read in two ways, because a ship's name looks like a square or a "
            "direction. Leave the names out, and give each ship's direction, in fleet order."
        )
    return max(named, nameless, key=len)


def _as_printed(rules: Rules, text: str) -> str | None:
    """From `fleet_words` to `fleet_text`. Here no name, however odd, can be mistaken."""
    ships = (
        rf"{re.escape(ship.name.strip())}\s*([A-Z]\d\d?{' (?:across|down)' * (ship.length > 1)})"
        for ship in rules.ships
    )
    match = re.fullmatch(r"(?:.*fleet: )?\s*" + r",\s*".join(ships) + r"\.?\s*", text)
    return ", ".join(match.groups()) if match else None


def _read(rules: Rules, text: str, *, names: bool) -> Placed:
    given = list(mentions(rules, text, names=names))
    if len(given) > len(rules.ships):
        raise Unreadable(f"You placed {len(given)} ships, but the fleet has {len(rules.ships)}.")
    placed = {ship: _berth(rules, ship, mention) for ship, mention in _assign(rules, given)}
    fleet = Fleet(tuple(placed.get(ship, ()) for ship in range(len(rules.ships))))
    for ship in sorted(placed):
        for fault in ship_faults(rules, fleet, ship, others=range(ship)):
            raise IllegalFleet(fault)
    return placed


def _assign(rules: Rules, given: list[Mention]) -> list[tuple[int, Mention]]:
    """A name settles which ship is meant, then a length, and fleet order settles the rest."""
    named = [(mention.ship, mention) for mention in given if mention.ship is not None]
    for ship, times in Counter(ship for ship, _ in named).items():
        if times > 1:
            raise Unreadable(f"The {rules.ships[ship].name} is placed twice.")
    free = {
        index: ship.length for index, ship in enumerate(rules.ships) if index not in dict(named)
    }
    others = [mention for mention in given if mention.ship is None]
    lengths = _lengths(rules, others, free)
    for at, (mention, length) in enumerate(zip(others, lengths, strict=True)):
        spare = Counter(free.values()) - Counter(filter(None, lengths[at:]))
        ship = next(ship for ship in free if free[ship] in ([length] if length else spare))
        del free[ship]
        named.append((ship, mention))
    return named


def _lengths(rules: Rules, unnamed: list[Mention], free: dict[int, int]) -> list[int]:
    """Each one's length, or 0 where it does not tell. Raises unless `free` has ships for them."""
    have = Counter(free.values())
    lengths = [
        len(line_through(one.squares)) if len(one.squares) > (1 if one.heading else 0) else 0
        for one in unnamed
    ]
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


def _berth(rules: Rules, index: int, mention: Mention) -> Berth:
    ship, squares, heading = rules.ships[index], mention.squares, mention.heading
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
            raise IllegalFleet(f"The {ship.name} runs off the grid from {square_name(squares[0])}.")
        return line
    line = line_through(squares)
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
        raise Unreadable(f"{ship.name}: its squares do not run {heading.name.lower()}.")
    return line
