"""A sitting in plain mode: what is said around the moves, the ending, and the rematch."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from p2pfleet.model.match import commands
from p2pfleet.model.match.ending import Part
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.state import Match
from p2pfleet.model.page import PageStack
from p2pfleet.play.events import (
    BetweenMatches,
    Contact,
    Event,
    Hosting,
    LinkStatus,
    OrganiserMissing,
    PhoneStatus,
    Progress,
    Seated,
)
from p2pfleet.records.findings import verdict_line
from p2pfleet.records.league_table import Row
from p2pfleet.store.records import short_id
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.player import PlainPlayer
from p2pfleet.ui.plain.prompt import Prompt
from p2pfleet.ui.plain.qr import draw_qr
from p2pfleet.ui.plain.standings import table_of
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn
from p2pfleet_protocol.game.battle import Seat

REVIEW_WAIT = 5.0  # seconds: a very large match takes longer, and is left to `replay`
_SAY_BACK = "Type back to be paired again."
_SAY_DISCARD = "Type discard to give up your place, or leave to keep it."


class PlainSitting:
    def __init__(
        self,
        console: Console,
        stack: PageStack,
        sitting: Sitting,
        read_open_pages: Callable[[], Awaitable[None]],
    ) -> None:
        self._console, self._stack, self._sitting = console, stack, sitting
        self._attended = stack.front_end.attended
        self._prompt = Prompt(console, stack, sitting, read_open_pages)
        self.player = PlainPlayer(console, sitting, self._prompt)
        self._ending: asyncio.Task[None] | None = None
        self._asking: asyncio.Task[None] | None = None  # about a rematch, or between matches
        self._told_table: list[Row] = []
        self._was_idle = False
        sitting.listeners.append(self)

    async def finish(self) -> None:
        """Stop listening, and wait until the last match's ending has been told."""
        self.player.close()
        self._stop_asking()
        if self._ending:
            await asyncio.wait([self._ending])

    def skip_review(self) -> None:
        """Tell the ending at once, without the figures that are still being worked out."""
        if self._ending:
            self._ending.cancel()

    def show(self, event: Event) -> None:
        sitting, match = self._sitting, self._sitting.match
        over = match and match.state.audit.over
        if isinstance(event, PhoneStatus):
            draw_qr(self._console, event.address)
        if not sitting.options.unattended:
            self.player.show(event)
        if isinstance(event, Seated):
            self._stop_asking()
        elif isinstance(event, BetweenMatches | OrganiserMissing) or (
            isinstance(event, Hosting | PhoneStatus) and not match
        ):
            self._follow_wait()
        elif match and event is Progress.FINISHED:
            if self._attended and commands.rematch(sitting, match).offered:
                self._ending = asyncio.create_task(self._review(match))
                self._asking = self._stack.spawn(self._offer_rematch(match, self._ending))
            else:
                self._console.say(*_ending_lines(match, self._console.draws))
        elif event == LinkStatus(Contact.LEFT) and self._attended and over:
            self._stop_asking()
            sitting.leave()

    def _stop_asking(self) -> None:
        if self._asking:
            self._asking.cancel()
            self._asking = None

    def _follow_wait(self) -> None:
        """Tell the table after each round, and listen to a person who waits for a match."""
        waiting = self._sitting.waiting
        if waiting and waiting.round_ended and self._told_table != waiting.standings.rows():
            self._told_table = waiting.standings.rows()
            self._say_table()
        idle = bool(waiting and waiting.idle)
        if idle and not self._was_idle:
            self._console.say(_SAY_BACK)
        elif self._was_idle and not idle:
            self._stop_asking()
        self._was_idle = idle
        # A script's lines are moves, so it is heard only when it has to say that it is back.
        if (self._attended or idle) and not self._asking:
            self._asking = self._stack.spawn(self._hear_while_waiting())
        if self._attended and self._sitting.missing:
            self._console.say(_SAY_DISCARD)

    async def _hear_while_waiting(self) -> None:
        """Use up the lines that come before a match, so that none is taken for a fleet."""
        while True:
            await self._prompt.line(lambda: "")
            if self._was_idle:
                self._console.say(_SAY_BACK)
            elif self._sitting.missing:
                self._console.say(_SAY_DISCARD)
            elif self._sitting.waiting:
                self._say_table()
                self._console.say("Enter shows the table. Type leave to stop, keeping your place.")
            elif self._sitting.phone:
                self._console.say("The phone is not here yet. Type new code, or leave.")
            else:
                self._console.say("Nobody has joined yet. Wait for them, or type leave.")

    def _say_table(self) -> None:
        waiting = self._sitting.waiting
        assert waiting
        table = table_of(waiting.standings, draws=self._console.draws)
        self._console.say(*table, *filter(None, [waiting.own_place]))

    async def _review(self, match: Match) -> None:
        """Tell the ending once the shots are reviewed, or without that if it fails or is slow."""
        try:
            if review := match.ending.start_review(self._sitting.front_end):
                with suppress(TimeoutError):
                    await asyncio.wait_for(review, REVIEW_WAIT)
        finally:
            self._console.say(*_ending_lines(match, self._console.draws))

    async def _offer_rematch(self, match: Match, ending: asyncio.Task[None]) -> None:
        await asyncio.wait([ending])
        sitting = self._sitting
        if not commands.rematch(sitting, match).refusal and await self.player.wants_rematch():
            self._stack.press(self._stack.pages[0], commands.rematch(sitting, match))
        else:
            sitting.leave()


def _ending_lines(match: Match, draws: bool) -> list[str]:
    """Return all that is said after who won."""
    state, audit, ending = match.state, match.state.audit, match.ending
    sections = ending.sections()
    del sections[Part.CONVICTIONS]  # the verdict's line has them
    lines = [
        " ".join(line.text for line in paragraph)
        for section in sections.values()
        for paragraph in section.paragraphs
    ]
    if lines and not (ending.reviewed or audit.violations):
        lines.append(f"For par, mistakes and luck, run: p2pfleet replay {short_id(audit.match)}")
    return [
        *lines,
        *(fleets_drawn(audit) if draws and audit.battle else ()),
        *(fleet_line(audit, seat) for seat in Seat if not match.keyboard.is_you(seat)),
        verdict_line(audit),
        f"Record: {state.record}",
    ]
