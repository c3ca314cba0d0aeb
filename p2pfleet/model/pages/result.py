"""The end of a match: what may follow it, and which typed letters count as commands."""

import asyncio
from dataclasses import replace

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.match import commands, narration
from p2pfleet.model.match.prompts import overdue_line
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.page import Layout, PageStack
from p2pfleet.model.pages.match import MatchPage
from p2pfleet.model.pages.proofs import proofs_command
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.model.saving import Saver, evidence_in
from p2pfleet.play.events import Contact
from p2pfleet_protocol.session.messages import MAX_CHAT

# A letter is a command only when it stands alone, so that "great game" offers no rematch.
QUIET_BEFORE, QUIET_AFTER = 2.0, 0.5  # seconds


class ResultPage(MatchPage):
    """A front end passes each typed character to `type`, and presses no command for it itself."""

    layout = Layout.RESULT

    def __init__(self, stack: PageStack, sitting: Sitting) -> None:
        super().__init__(stack, sitting)
        self.ending = self.match.ending
        self.saver = Saver(self, sitting.options.home, self._note, self.ending.wait_for)
        self._typed, self._typed_at = "", 0.0
        self._due: asyncio.TimerHandle | None = None

    async def run(self) -> None:
        """Stop the review when the page closes. Plain mode tells it even after the sitting ends."""
        try:
            await asyncio.Future()
        finally:
            if self.stack.front_end.has_screen:
                self.ending.stop_review()

    def headline(self) -> Line:
        return self.ending.headline()

    def commands(self) -> list[Command]:
        rematch = commands.rematch(self.sitting, self.match)
        evidence = evidence_in(self.state.audit)
        record, report = self.saver.record(evidence), self.saver.report(evidence)
        if self.stack.front_end.is_phone and self.state.organiser:
            return [record, *super().commands()]  # its report waits for the tournament's end
        if self.stack.front_end.is_phone:
            report = replace(report, label="Report", prominence=Prominence.BUTTON)
            return [rematch, report, record, *super().commands()]
        does = "step through the match, with a review"
        replay = Command("replay", "Replay", self._replay, ("v",), does)
        proofs = proofs_command(self.stack, self.state)
        proofs = replace(proofs, label="Proofs", prominence=Prominence.BUTTON)  # now of interest
        others = (proofs if one.id == proofs.id else one for one in super().commands())
        return [rematch, replay, report, record, *others]

    def series_line(self) -> Line:
        """Give the score of the series. A tournament's match has none."""
        text = "" if self.state.organiser else narration.series_text(self.match.keyboard)
        return Line(text, "text")

    def news(self) -> Line:
        """Say what is being waited for now, such as the reveal or an answer to a rematch."""
        sitting, state = self.sitting, self.state
        if sitting.waiting:
            return sitting.waiting.status_line
        if overdue := overdue_line(self.match):
            return overdue
        if sitting.link.contact is not Contact.CONNECTED and state.remote:
            news = narration.link_text(state, sitting.link)
        elif sitting.phone and sitting.phone.lacks_result:
            (news,) = narration.phone_lines(sitting.phone)
        elif state.audit.waiting_for:
            news = f"Waiting for {state.audit.name(state.audit.waiting_for)} to show their fleet."
        else:
            news = narration.rematch_text(state, self.match.wishes)
        return Line(news, "accent", loud=True)

    def prompt_line(self) -> Line:
        """Return the line under the result, which is the news if there is any.

        Otherwise it advises someone who is typing a sentence, or shows the review's progress.
        """
        if (news := self.news()) or len(self._typed) < 2:
            return news or self.ending.progress
        advice = "Press / to say that." if self.has_chat else "Commands are single letters."
        return Line(advice, "accent", loud=True)

    def type(self, character: str) -> None:
        """Take a typed character, and obey it shortly if it is a command's key and stands alone."""
        loop = asyncio.get_running_loop()
        self._cancel_due()
        earlier = self._typed if loop.time() - self._typed_at <= QUIET_BEFORE else ""
        self._typed, self._typed_at = (earlier + character)[:MAX_CHAT], loop.time()
        if len(set(self._typed.lower())) == 1:
            self._due = loop.call_later(QUIET_AFTER, self._obey, character.lower())
        self.stack.changed()

    def take_stray_words(self) -> str:
        self._cancel_due()
        typed, self._typed = self._typed, ""
        return typed if len(typed) > 1 else ""

    def _note(self, line: Line) -> None:
        """Put a line in the log, where it outlasts a rematch."""
        self.sitting.narrator.note(line)
        self.stack.changed()

    def _cancel_due(self) -> None:
        if self._due:
            self._due.cancel()

    def _obey(self, key: str) -> None:
        for command in self.commands():
            if key in command.keys and command.offered:
                self._typed = ""
                if self.stack.top is self and not self.stack.asking:
                    self.stack.press(self, command)

    def _replay(self) -> None:
        model = ReplayModel(self.state.audit, self.sitting.options.home)
        self.stack.open(ReplayPage(self.stack, model, news=self.news))
