"""Recognises the lines of a fleet that come after the clock has placed it, so none is fired."""

from p2pfleet.model.draft import TypedDraft
from p2pfleet_protocol.game.battle import Battle, Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import bare_word, parse_placed, parse_squares


class LateFleet:
    """Read alone, a line of JSON or a ship of one square is also a shot.

    `draft` is what had been typed when time ran out.
    """

    def __init__(self, rules: Rules, draft: TypedDraft) -> None:
        self._rules, self._draft = rules, draft
        self._full_salvo = Battle(rules, Seat.HOST).allowance
        self._begun = draft.in_block  # more of a fleet is certain to come
        self._over = False

    def refusal(self, line: str) -> str | None:
        """What to say of a line that belongs to the fleet. None for any other."""
        if self._over:
            return None
        begun, squares = self._begun, self._squares_in(line)
        if bare_word(line) == "undo":
            self._over = True
            return "Your next line is a shot." if begun else None
        try:
            whole = self._take(line)
        except GameError:
            if not self._draft.in_block:
                self._over = 0 < squares <= self._full_salvo
                return None
        else:
            if begun or self._draft.in_block or not self._is_preamble(line):
                may_be_a_shot = not begun and squares == self._full_salvo
                self._begun, self._over = True, bool(whole) or may_be_a_shot
        if begun:
            advice = "" if self._over else " Type undo to fire instead."
            return f"That was taken for more of the late fleet.{advice}"
        return "That fleet came after time ran out. Type board to see yours."

    def _take(self, line: str) -> Fleet | None:
        """The first line goes on from those that came in time, or else starts the fleet again."""
        try:
            return self._draft.take(line)
        except GameError:
            if self._begun:
                raise
        whole = (afresh := TypedDraft(self._rules)).take(line)
        self._draft = afresh
        return whole

    def _is_preamble(self, line: str) -> bool:
        """An empty line, a comment or a table's header: a shot may as well follow as a fleet."""
        try:
            return not parse_placed(self._rules, line)
        except GameError:
            return False

    def _squares_in(self, line: str) -> int:
        try:
            return len(parse_squares(self._rules, line))
        except GameError:
            return 0
