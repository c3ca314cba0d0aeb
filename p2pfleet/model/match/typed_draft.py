"""A fleet while it is being typed, over several lines."""

from secrets import SystemRandom

from p2pfleet.wording import counted
from p2pfleet_protocol.game.errors import GameError, IllegalFleet, Unfinished, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.placing import finish_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import (
    bare_word,
    is_fence,
    is_read_whole,
    is_table_header,
    parse_placed,
)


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
        """Read one more line, and return the fleet once it is whole.

        A line that raises `GameError` leaves the same ships placed as before.
        """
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

    def reads(self, line: str) -> bool:
        """Say whether the line, taken by itself, places a ship."""
        return bool(self._alone(line))

    def finished_at_random(self) -> Fleet | None:
        return finish_fleet(self._rules, self._placed, SystemRandom())

    def progress(self) -> str:
        """Say what is still missing from the fleet. Returns nothing before the first line."""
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
        """Add a line to an unfinished drawing or JSON. One that is refused is dropped whole."""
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
