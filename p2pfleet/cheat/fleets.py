"""Which arrangements of the ships would be a cheat, and the search for a fleet behind a hash."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import product

from p2pfleet.cheat.attempt import RULES, Attempt
from p2pfleet.cheat.ways import Way
from p2pfleet_protocol.fairplay.commitments import Scope
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth, check_fleet

NO_SALT = b""


class Shortfall(Enum):
    """Why an arrangement is not yet the cheat that the player has set out to make."""

    NOT_STACKED = auto()
    STACKED = auto()
    STILL_HIT = auto()
    NOT_MOVED = auto()


def is_legal(fleet: Fleet) -> bool:
    with suppress(IllegalFleet):
        check_fleet(RULES, fleet)
        return True
    return False


def shortfall(attempt: Attempt, fleet: Fleet) -> Shortfall | None:
    """Return None if cheating with these ships is possible. Each of them must be on the grid."""
    match attempt.way:
        case Way.OVERLAP if is_legal(fleet):
            return Shortfall.NOT_STACKED
        case Way.MOVE | Way.SWAP if not is_legal(fleet):
            return Shortfall.STACKED
        case Way.MOVE if attempt.shot in fleet.ship_at:
            return Shortfall.STILL_HIT
        case Way.SWAP if fleet == attempt.fleet:
            return Shortfall.NOT_MOVED
    return None


def smallest_cheat(attempt: Attempt) -> Fleet:
    """Return the arrangement that makes the cheat with the least moving of ships."""

    def distance(fleet: Fleet) -> int:
        ships = zip(fleet.berths, attempt.fleet.berths, strict=True)
        squares = (pair for ship in ships for pair in zip(*ship, strict=True))
        return sum(abs(a.row - b.row) + abs(a.column - b.column) for a, b in squares)

    return min((one for one in _arrangements() if not shortfall(attempt, one)), key=distance)


@cache
def legal_fleets() -> list[Fleet]:
    return list(filter(is_legal, _arrangements()))


def _arrangements() -> Iterator[Fleet]:
    """Yield every way to lay the ships on the grid, even on top of each other."""
    berths = (
        [
            squares
            for start, direction in product(RULES.squares(), Direction)
            if RULES.contains((squares := berth(start, direction, ship.length))[-1])
        ]
        for ship in RULES.ships
    )
    return map(Fleet, product(*berths))


@dataclass(frozen=True, slots=True)
class Search:
    found: Fleet | None
    tried: int
    seconds: float


def search(scope: Scope, commitment: bytes) -> Search:
    """Hash one legal fleet after another, with no salt, until one gives the commitment."""
    fleets, began = legal_fleets(), time.perf_counter()
    for tried, fleet in enumerate(fleets, 1):
        if scope.salted_hash(fleet, NO_SALT) == commitment:
            return Search(fleet, tried, time.perf_counter() - began)
    return Search(None, len(fleets), time.perf_counter() - began)
