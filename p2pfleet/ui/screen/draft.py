"""A fleet while it is being arranged. Ships stay on the grid, but may lie wrongly for a while."""

from secrets import SystemRandom

from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, direction_of, ship_faults
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square


class Draft:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.selected = 0
        self.shuffle()

    @property
    def held(self) -> Berth:
        return self.fleet.berths[self.selected]

    def shuffle(self) -> None:
        self.fleet = random_fleet(self._rules, SystemRandom())

    def select(self, ship: int) -> None:
        self.selected = ship % len(self._rules.ships)

    def move(self, rows: int, columns: int) -> None:
        start = self.held[0]
        self._lay(Square(start.row + rows, start.column + columns), direction_of(self.held))

    def turn(self, pivot: int | None = None) -> None:
        """About the ship's square with that index, or its middle."""
        pivot = (len(self.held) - 1) // 2 if pivot is None else pivot
        row, column = self.held[pivot]
        if direction_of(self.held) is Direction.ACROSS:
            self._lay(Square(row - pivot, column), Direction.DOWN)
        else:
            self._lay(Square(row, column - pivot), Direction.ACROSS)

    def faults(self) -> dict[int, str]:
        """The first rule that each misplaced ship breaks."""
        ships = range(len(self._rules.ships))
        found = {
            ship: next(ship_faults(self._rules, self.fleet, ship, ships), "") for ship in ships
        }
        return {ship: fault for ship, fault in found.items() if fault}

    def _lay(self, start: Square, direction: Direction) -> None:
        last = berth(Square(0, 0), direction, len(self.held))[-1]
        lowest, rightmost = self._rules.rows - 1 - last.row, self._rules.columns - 1 - last.column
        if min(lowest, rightmost) >= 0:  # a long ship may fit a narrow grid only one way
            start = Square(max(min(start.row, lowest), 0), max(min(start.column, rightmost), 0))
            berths = list(self.fleet.berths)
            berths[self.selected] = berth(start, direction, len(self.held))
            self.fleet = Fleet(tuple(berths))
