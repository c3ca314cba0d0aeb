"""The one value that describes every variant of the game, its limits, and those of a clock."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final, Literal

from p2pfleet_protocol.game.errors import IllegalName, IllegalRules
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.game.squares import Square

MIN_SIDE, MAX_SIDE = 4, 26
MAX_SHIPS = 20
MAX_SHOTS = 20
PER_SHIP: Final = "per-ship"

Shots = int | Literal["per-ship"]


class Answers(StrEnum):
    """What a shooter learns of a turn, besides which ships sank."""

    NAMED = "named"  # for each square: miss, or which ship
    PLAIN = "plain"  # for each square: miss or hit
    COUNT = "count"  # only how many squares hit


@dataclass(frozen=True, slots=True)
class Ship:
    name: str
    length: int


@dataclass(frozen=True, slots=True)
class Rules:
    """Elsewhere a ship is known by its index in `ships`, which is the fleet order."""

    rows: int
    columns: int
    ships: tuple[Ship, ...]
    touching: bool
    shots: Shots
    extra_shot: bool
    answers: Answers

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def fleet_area(self) -> int:
        return sum(ship.length for ship in self.ships)

    def contains(self, square: Square) -> bool:
        return 0 <= square.row < self.rows and 0 <= square.column < self.columns

    def index(self, square: Square) -> int:
        """The square's place in reading order."""
        return square.row * self.columns + square.column

    def squares(self) -> list[Square]:
        """Every square, in reading order."""
        return [Square(row, column) for row in range(self.rows) for column in range(self.columns)]


def check_rules(rules: Rules) -> None:
    """Raise `IllegalRules` if a field is out of range. `placing.find_fleet` tells if ships fit."""
    if not (MIN_SIDE <= rules.rows <= MAX_SIDE and MIN_SIDE <= rules.columns <= MAX_SIDE):
        raise IllegalRules(
            f"A grid has {MIN_SIDE} to {MAX_SIDE} rows and columns, "
            f"not {rules.rows}x{rules.columns}."
        )
    _check_ships(rules)
    if rules.shots != PER_SHIP and not 1 <= rules.shots <= MAX_SHOTS:
        raise IllegalRules(f"A turn has 1 to {MAX_SHOTS} shots, not {rules.shots}.")
    if rules.extra_shot and rules.shots != 1:
        raise IllegalRules("An extra shot for a hit works only with one shot a turn.")


def _check_ships(rules: Rules) -> None:
    if not 1 <= len(rules.ships) <= MAX_SHIPS:
        raise IllegalRules(f"A fleet has 1 to {MAX_SHIPS} ships, not {len(rules.ships)}.")
    longest = max(rules.rows, rules.columns)
    seen = set()
    for ship in rules.ships:
        try:
            check_name(ship.name, "A ship's name")
        except IllegalName as error:
            raise IllegalRules(str(error)) from error
        folded = ship.name.encode().strip().lower()  # bytes fold ASCII only: no Unicode table
        if folded in (b"hit", b"miss"):
            raise IllegalRules(f'A ship cannot be called "{ship.name}", which is an answer.')
        if folded in seen:
            raise IllegalRules(f'Two ships are called "{ship.name}".')
        seen.add(folded)
        if not 1 <= ship.length <= longest:
            raise IllegalRules(
                f"The {ship.name} has length {ship.length}, but on a "
                f"{rules.rows}x{rules.columns} grid a ship has 1 to {longest} squares."
            )
    if 2 * rules.fleet_area > rules.area:
        raise IllegalRules(
            f"The ships cover {rules.fleet_area} squares, "
            f"which is more than half of the {rules.rows}x{rules.columns} grid."
        )


MIN_CLOCK, MAX_CLOCK = 5, 600  # for a turn

_PLACING_TURNS, _LEAST_PLACING = 3, 60


def placing_time(clock: int) -> int:
    return max(_PLACING_TURNS * clock, _LEAST_PLACING)
