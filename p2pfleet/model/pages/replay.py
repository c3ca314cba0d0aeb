"""The replay as a page: its commands, and the work that goes on while it is looked at."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.model.replay import ReplayModel
from p2pfleet.model.saving import Evidence, Saver, evidence_in
from p2pfleet_protocol.game.rules import Rules

PLAY_EVERY = 0.8  # seconds: time for a shot to land


class ReplayPage(Page):
    """Steps through a match.

    `news` gives a line about the match beneath, such as an offer of a rematch.
    """

    layout = Layout.REPLAY
    live = True

    def __init__(
        self,
        stack: PageStack,
        model: ReplayModel,
        news: Callable[[], Line] = lambda: Line(""),
        evidence: Evidence | None = None,
    ) -> None:
        super().__init__(stack, model.title)
        self.model, self.news = model, news
        self._evidence = evidence or evidence_in(model.audit)
        self._saver = Saver(self, model.home)
        self.busy = not model.lessons.done
        self._moved = asyncio.Event()

    async def run(self) -> None:
        reviewing = [self._review()] if self.busy else []
        following = [self._follow()] if self.stack.front_end.has_screen else []
        await asyncio.gather(*reviewing, *following)

    def rules(self) -> Rules:
        return self.model.audit.rules

    def go(self, position: int) -> None:
        self.model.go(position)
        self._moved.set()
        self.stack.changed()

    def commands(self) -> list[Command]:
        model, lie = self.model, self.model.timeline.offence_at
        if model.retry:  # typed letters then name a square
            return []
        ships = Command(
            "ships",
            "Ships",
            model.toggle_ships,
            keys=("s",),
            does="show or hide the enemy's ships",
            on=model.ships_shown,
        )
        to_lie = Command(
            "lie",
            "The lie",
            partial(self.go, lie or 0),
            keys=("l", "!"),
            does="jump to the lie",
            prominence=Prominence.HIDDEN if lie is None else Prominence.BUTTON,
            refusal="No lie was found in this match." if lie is None else "",
        )
        saver, rare = self._saver, Prominence.RARE
        return [
            ships,
            to_lie,
            saver.report(self._evidence, rare),
            saver.record(self._evidence, rare),
        ]

    def moves(self) -> list[Command]:
        model = self.model
        if retry := model.retry:
            judge = partial(retry.judge, (retry.cursor,))
            return [Command("judge", "Try it", judge, ("enter",), "what this square would cost")]
        again = Command(
            "try",
            "Try again",
            model.start_trying,
            keys=("t",),
            does="see what another square would have cost",
            refusal=model.retry_refusal,
        )
        play = Command("play", "Play", self._play, ("space",), "play or pause", on=model.playing)
        return [play, again]

    def costly_commands(self) -> list[Command]:
        """Return a command that jumps to each of the costliest shots, the worst first."""
        lessons = self.model.lessons
        turns = (review.turn.number for review in lessons.costliest())
        return [
            Command(f"mistake {rank}", text, partial(self.go, turn), (str(rank),))
            for rank, (turn, text) in enumerate(zip(turns, lessons.costly_lines(), strict=True), 1)
        ]

    def back(self) -> Command:
        if self.model.retry:
            stop = partial(self.go, self.model.position)
            return Command("done", "Done", stop, ("escape",), "stop trying again")
        return super().back()

    def _play(self) -> None:
        self.model.toggle_play()
        self._moved.set()

    async def _review(self) -> None:
        await self.model.lessons.work_out(self.stack.front_end)
        self.busy = False
        self.stack.changed()

    async def _follow(self) -> None:
        """Step the replay on while it plays, and work out the chances wherever the viewer stops."""
        model = self.model
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(PLAY_EVERY if model.playing else None):
                    await self._moved.wait()
            if not self._moved.is_set():
                model.tick()
                self.stack.changed()
            self._moved.clear()
            if not model.playing and await model.chances():
                self.stack.changed()
