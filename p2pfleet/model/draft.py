"""A fleet while it is being placed: arranged on the grid, or typed over several lines."""

from dataclasses import replace
from secrets import SystemRandom

from p2pfleet.wording import counted
from p2pfleet_protocol.game.errors import (
    GameError,
    IllegalFleet,
    IllegalRules,
    Unfinished,
    Unreadable,
)
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, direction_of, ship_faults
from p2pfleet_protocol.game.placing import finish_fleet, random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.game.typed import (
    bare_word,
    is_fence,
    is_read_whole,
    is_table_header,
    parse_placed,
)


class Draft:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.selected = 0
        self._grip: int | None = None  # which of the held ship's squares the pointer has
        self._turn_on_release = False
        self.shuffle()

    @property
    def held(self) -> Berth:
        return self.fleet.berths[self.selected]

    def shuffle(self) -> None:
        """The ships keep apart, as the advice says, unless that would leave few ways to lie."""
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
        """About the ship's square with that index, or its middle."""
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
        """The first rule that each misplaced ship breaks."""
        ships = range(len(self._rules.ships))
        found = {
            ship: next(ship_faults(self._rules, self.fleet, ship, ships), "") for ship in ships
        }
        return {ship: fault for ship, fault in found.items() if fault}

    @property
    def misplaced(self) -> int | None:
        """The one ship to point out: that in hand, if it breaks a rule, or else the first."""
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


class TypedDraft:
    """Reads the lines so far as one text, so that they mean what they would in a file.

    It waits for the last line of a drawing, of JSON and of a Markdown fence, even if every ship is
    placed before then: a line that was left over would be taken for a shot.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._lines: list[str] = []
        self._placed: dict[int, Berth] = {}
        self._held: list[str] = []  # the start of a drawing or of JSON
        self._lacking = ""  # why those lines are not yet a fleet
        self._fenced = False

    def take(self, line: str) -> Fleet | None:
        """The fleet, once it is whole. After a `GameError`, the same ships are placed as before."""
        word = bare_word(line)
        if is_fence(line):
            self._fenced = not self._fenced
            if self._held and not self._fenced:
                self._held = []
                raise Unreadable(self._lacking)
        elif word == "undo":
            self._undo()
        elif len(self._alone(line)) == len(self._rules.ships):
            self._keep([line])  # a whole fleet replaces part of one
        elif word != "random" and self._belongs_to_held(line):
            self._hold(line)
        elif word == "random" or not (word or self._lines or self._fenced):
            if fleet := self.finished_at_random():
                return fleet
            raise IllegalFleet("No room was found for the other ships. Type undo, and move one.")
        else:
            before = self._placed
            self._keep([*self._lines, line])
            if self._placed == before and len(self._lines) > 1 and not is_table_header(line):
                self._lines.pop()  # a blank line or a comment, which `undo` should pass over
        if self._fenced or len(self._placed) < len(self._rules.ships):
            return None
        return Fleet(tuple(berth for _, berth in sorted(self._placed.items())))

    @property
    def in_block(self) -> bool:
        """Whether a drawing, JSON or a fence has begun, and not ended."""
        return bool(self._held or self._fenced)

    def reads(self, line: str) -> bool:
        """Whether the line places a ship, taken by itself."""
        return bool(self._alone(line))

    def finished_at_random(self) -> Fleet | None:
        return finish_fleet(self._rules, self._placed, SystemRandom())

    def progress(self) -> str:
        """Empty before the first line."""
        if self._held:
            return f"{self._lacking} Go on, or type undo."
        if not (self._lines or self._fenced):
            return ""
        left = [ship for index, ship in enumerate(self._rules.ships) if index not in self._placed]
        if not left:
            return "Every ship is placed. End with ```."
        return (
            f"{counted(len(left), 'ship is', 'ships are')} not placed. "
            f"Next: the {left[0].name} ({left[0].length}), or random for the rest."
        )

    def _keep(self, lines: list[str]) -> None:
        self._placed, self._lines = parse_placed(self._rules, "\n".join(lines)), lines
        self._held = []

    def _belongs_to_held(self, line: str) -> bool:
        if is_table_header(line) or (self._placed and not self._held and not line.strip(",;|\t -")):
            return False  # a table may have empty rows, which look like those of a drawing
        return is_read_whole(self._rules, "\n".join([*self._held, line]))

    def _hold(self, line: str) -> None:
        """A drawing or JSON that is refused is dropped whole, so that it can be given again."""
        lines, self._held = [*self._held, line], []
        try:
            self._keep(lines)
        except Unfinished as error:
            self._held, self._lacking = lines, str(error)

    def _undo(self) -> None:
        if self._held:
            self._held = []
        elif is_read_whole(self._rules, "\n".join(self._lines)):
            self._keep([])
        else:
            self._keep(self._lines[:-1])

    def _alone(self, line: str) -> dict[int, Berth]:
        try:
            return parse_placed(self._rules, line)
        except GameError:
            return {}
