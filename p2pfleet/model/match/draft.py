"""A fleet while it is being arranged on the grid."""

from dataclasses import replace
from secrets import SystemRandom

from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, direction_of, ship_faults
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square


class Draft:
    """Every ship is always on the grid, though perhaps against the rules. One is in hand."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.selected = 0
        self._grip: int | None = None  # which of the held ship's squares the pointer has
        self._turn_on_release = False
        self.shuffle()

    @property
    def held(self) -> Berth:
        """The squares of the ship in hand."""
        return self.fleet.berths[self.selected]

    def shuffle(self) -> None:
        """Place every ship at random. They keep apart, as the advice says, if there is room."""
        rules = self._rules
        with_margins = sum(2 * (ship.length + 1) for ship in rules.ships)
        roomy = with_margins <= (rules.rows + 1) * (rules.columns + 1) / 2
        try:
            self.fleet = random_fleet(
                replace(rules, touching=False) if roomy else rules, SystemRandom()
            )
        except IllegalRules:
            self.fleet = random_fleet(rules, SystemRandom())

    def select(self, ship: int) -> None:
        self.selected, self._grip = ship % len(self._rules.ships), None

    def move(self, rows: int, columns: int) -> None:
        start = self.held[0]
        self._lay(Square(start.row + rows, start.column + columns), direction_of(self.held))

    def turn(self, pivot: int | None = None) -> None:
        """Turn the ship in hand about its square with that index, or about its middle."""
        pivot = (len(self.held) - 1) // 2 if pivot is None else pivot
        row, column = self.held[pivot]
        if direction_of(self.held) is Direction.ACROSS:
            self._lay(Square(row - pivot, column), Direction.DOWN)
        else:
            self._lay(Square(row, column - pivot), Direction.ACROSS)

    def press(self, square: Square, turning: bool) -> None:
        """Take the ship on that square, or bring the held one there.

        If it is not then dragged, a ship turns that was held already, and with `turning` any.
        """
        self._turn_on_release = turning or square in self.held
        if square not in self.held and square in self.fleet.ship_at:
            self.select(self.fleet.ship_at[square])
        elif square not in self.held and not turning:
            self.move(square.row - self.held[0].row, square.column - self.held[0].column)
        self._grip = self.held.index(square) if square in self.held else None

    def drag(self, square: Square) -> None:
        if self._grip is not None and (gripped := self.held[self._grip]) != square:
            self._turn_on_release = False
            self.move(square.row - gripped.row, square.column - gripped.column)

    def release(self) -> None:
        if self._turn_on_release:
            self.turn(self._grip)
        self._grip, self._turn_on_release = None, False

    def faults(self) -> dict[int, str]:
        """Return the first rule that each misplaced ship breaks, by the ship's number."""
        ships = range(len(self._rules.ships))
        found = {
            ship: next(ship_faults(self._rules, self.fleet, ship, ships), None) for ship in ships
        }
        return {ship: str(fault) for ship, fault in found.items() if fault}

    @property
    def misplaced(self) -> int | None:
        """The number of a ship that breaks a rule, preferably the one in hand."""
        faults = self.faults()
        return self.selected if self.selected in faults else next(iter(faults), None)

    def _lay(self, start: Square, direction: Direction) -> None:
        last = berth(Square(0, 0), direction, len(self.held))[-1]
        lowest, rightmost = self._rules.rows - 1 - last.row, self._rules.columns - 1 - last.column
        if min(lowest, rightmost) >= 0:  # a long ship may fit a narrow grid only one way
            start = Square(max(min(start.row, lowest), 0), max(min(start.column, rightmost), 0))
            berths = list(self.fleet.berths)
            berths[self.selected] = berth(start, direction, len(self.held))
            self.fleet = Fleet(tuple(berths))
