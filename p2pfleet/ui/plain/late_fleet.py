"""Recognises the lines of a fleet that come after the clock has placed it, so none is fired."""

from p2pfleet.model.draft import TypedDraft
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import bare_word, parse_squares


class LateFleet:
    """Read alone, a line of JSON or a ship of one square is also a shot.

    `draft` is what had been typed when time ran out.
    """

    def __init__(self, rules: Rules, draft: TypedDraft) -> None:
        self._rules = rules
        self._draft = draft if draft.in_block else TypedDraft(rules)
        self._over = False

    def refusal(self, line: str) -> str | None:
        """What to say of a line that belongs to the fleet. None for any other."""
        if self._over:
            return None
        begun, shot = bool(self._draft.progress()), self._reads_as_shot(line)
        if bare_word(line) == "undo":
            self._over = True
            return "Your next line is a shot." if begun else None
        try:
            whole = self._draft.take(line)
        except GameError:
            self._over = shot
            return None
        # An empty line may only come before a fleet. A shot that came first may be no fleet at all.
        self._over = bool(whole and line) or (shot and not begun)
        if begun:
            advice = "" if self._over else " Type undo to fire instead."
            return f"That was taken for more of the late fleet.{advice}"
        return "That fleet came after time ran out. Type board to see yours."

    def _reads_as_shot(self, line: str) -> bool:
        try:
            count = len(parse_squares(self._rules, line))
        except GameError:
            return False
        return count == 1 or (count > 1 and self._rules.shots != 1)
