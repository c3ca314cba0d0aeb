"""Where a player's ships lie, and whether they may."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square, square_name, surroundings

Berth = tuple[Square, ...]
"""The squares of one ship, from the top left."""


class Direction(StrEnum):
    ACROSS = "across"
    DOWN = "down"


def berth(start: Square, direction: Direction, length: int) -> Berth:
    if direction is Direction.ACROSS:
        return tuple(Square(start.row, start.column + step) for step in range(length))
    return tuple(Square(start.row + step, start.column) for step in range(length))


def direction_of(squares: Berth) -> Direction:
    return Direction.ACROSS if squares[0].row == squares[-1].row else Direction.DOWN


@dataclass(frozen=True)
class Fleet:
    """One berth per ship, in fleet order. It may be illegal: see `check_fleet`."""

    berths: tuple[Berth, ...]

    @cached_property
    def ship_at(self) -> dict[Square, int]:
        return {square: ship for ship, squares in enumerate(self.berths) for square in squares}


def check_fleet(rules: Rules, fleet: Fleet) -> None:
    """Raise `IllegalFleet`, naming the first ship that breaks a rule and the rule."""
    if len(fleet.berths) != len(rules.ships):
        raise IllegalFleet(
            f"The fleet must have {len(rules.ships)} ships, not {len(fleet.berths)}."
        )
    for ship in range(len(rules.ships)):
        for fault in ship_faults(rules, fleet, ship, others=range(ship)):
            raise fault


def ship_faults(
    rules: Rules, fleet: Fleet, ship: int, others: Iterable[int]
) -> Iterator[IllegalFleet]:
    """Yield each rule that one ship breaks, by itself or against the ships in `others`."""
    name, length = rules.ships[ship].name, rules.ships[ship].length
    squares = fleet.berths[ship]
    if len(squares) != length:
        yield IllegalFleet(f"The {name} must have {length} squares, not {len(squares)}.")
        return
    if squares != berth(squares[0], direction_of(squares), length):
        yield IllegalFleet(f"The {name} is not one straight line from its top left square.")
    if not all(map(rules.contains, squares)):
        yield off_the_grid(name, squares[0])
    margin = set() if rules.touching else surroundings(squares)
    for other in others:
        if other == ship:
            continue
        other_name = rules.ships[other].name
        if shared := set(squares).intersection(fleet.berths[other]):
            yield IllegalFleet(
                f"The {name} overlaps the {other_name} at {square_name(min(shared))}.",
                f"The {name} overlaps the {other_name}.",
            )
        elif near := margin.intersection(fleet.berths[other]):
            yield IllegalFleet(
                f"The {name} touches the {other_name} at {square_name(min(near))}, "
                "and these rules keep ships apart, even at corners.",
                f"The {name} touches the {other_name}, "
                "and these rules keep ships apart, even at corners.",
            )


def off_the_grid(name: str, start: Square) -> IllegalFleet:
    """Return the error for a ship that starts at that square and does not fit on the grid."""
    return IllegalFleet(
        f"The {name} runs off the grid from {square_name(start)}.", f"The {name} runs off the grid."
    )
