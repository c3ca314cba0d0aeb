"""What the pages of a match share: the title, the marks of fairness and of the link, the clock."""

from collections.abc import Sequence

from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match import commands
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.page import PageStack
from p2pfleet.model.pages.proofs import proofs_command
from p2pfleet.model.pages.sitting import SittingPage
from p2pfleet.play.events import Contact
from p2pfleet.wording import rules_label
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.clock import Reading


class MatchPage(SittingPage):
    """It stays with one match, even after the sitting has gone on to a rematch."""

    def __init__(self, stack: PageStack, sitting: Sitting) -> None:
        super().__init__(stack, sitting)
        assert sitting.match
        self.match, self.state = sitting.match, sitting.match.state
        self.log: Sequence[Line] = sitting.narrator.log
        self.has_chat = self.state.remote

    def title(self) -> str:
        state, rules = self.state, rules_label(self.state.rules)
        players = f"{state.audit.name(state.seat)} vs {state.opponent}"
        if state.organiser or not any(state.score.values()):
            return f"{players} · {rules}"
        return self.match.keyboard.series_title(players, rules)

    def names(self) -> list[str]:
        return [self.state.audit.name(self.state.seat), self.state.opponent]

    def badges(self) -> list[Line]:
        if self.stack.front_end.is_phone:  # no proof protects it from the machine that makes it
            return []
        return list(filter(None, [self._proof_badge(), self._link_badge()]))

    def rules(self) -> Rules:
        return self.state.rules

    def commands(self) -> list[Command]:
        sitting, match = self.sitting, self.match
        found = [commands.stop_waiting(sitting, match), commands.resign(sitting, match)]
        if self.stack.front_end.is_phone:
            return found
        return [*found, proofs_command(self.stack, self.state), commands.new_code(sitting)]

    def clock(self) -> Reading | None:
        """Return the clock to show. With no limit, only an opponent on the network is timed."""
        if (reading := self.state.clock()) is None:
            return None
        if not self.state.remote:
            return reading if reading.limit and reading.running else None
        return reading if reading.limit or reading.seat is not self.state.seat else None

    def say(self, text: str) -> None:
        """Send a line from the chat box. An empty one is dropped."""
        if text := printable(text).strip():
            self.stack.attempt(self, lambda: commands.say(self.sitting, self.match, text))

    def take_stray_words(self) -> str:
        """Return and forget any words that were typed while the chat box was closed."""
        return ""

    def _proof_badge(self) -> Line:
        audit = self.state.audit
        if audit.violations:
            return problem("caught cheating")
        if not (self.state.remote and audit.battle):  # only an opponent on the network could cheat
            return Line("")
        if audit.proves_all or audit.verdict is Verdict.FAIR:
            return Line("✓ no cheating", "good")
        return Line("… checked at the end")

    def _link_badge(self) -> Line:
        sitting, link = self.sitting, self.sitting.link
        if sitting.leaving:
            return Line("leaving…")
        if phone := sitting.phone:
            return Line("● phone", "good") if phone.present else Line("○ phone away", "accent")
        if not self.state.remote:
            return Line("")
        return {
            Contact.WAITING: Line("○ waiting for them", "accent"),
            Contact.CONNECTED: Line("● connected", "good"),
            Contact.UNHEARD: Line(f"◐ not heard for {link.seconds} s", "accent"),
            Contact.SILENT: Line(f"○ hearing nothing for {link.seconds} s", "bad"),
            Contact.TURNED_AWAY: Line("○ looking for them", "accent"),
            Contact.LEFT: Line("○ they left", "bad"),
        }[link.contact]
