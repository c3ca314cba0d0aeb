"""A whole sitting in plain mode: the questions before a match, the match, and rematches."""

import asyncio
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Lan
from p2pfleet.play.context import Side
from p2pfleet.play.controls import Controls, Wish
from p2pfleet.play.events import Contact, Event, LinkStatus, Progress
from p2pfleet.play.runner import Outcome
from p2pfleet.start import joining, saved
from p2pfleet.start.codes import parse_code
from p2pfleet.start.launch import carry_out
from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import load_settings
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.lists import game_line
from p2pfleet.ui.plain.player import PlainPlayer
from p2pfleet.ui.plain.view import PlainView
from p2pfleet.ui.signals import on_signals
from p2pfleet_protocol.game.errors import GameError

UNATTENDED_TIMEOUT = 300.0


class PlainSitting:
    def __init__(self, console: Console, options: Options) -> None:
        self._console, self._options = console, options
        self._controls = Controls()
        self._view = PlainView(console)
        self._person = PlainPlayer(console, self._view, self._controls)
        self._attended = console.interactive and not options.unattended
        self._playing = False
        self._asking: asyncio.Task[None] | None = None

    async def run(self, plan: Plan) -> Outcome:
        task = asyncio.current_task()
        assert task

        def interrupt() -> None:
            if self._playing:
                self._controls.send(Wish.LEAVE)
            else:
                task.cancel()

        with on_signals(interrupt):
            try:
                return await self._run(plan)
            except asyncio.CancelledError:
                return Outcome(None)

    async def _run(self, plan: Plan) -> Outcome:
        if isinstance(plan, ResumePlan):
            plan = replace(plan, match=await self.choose_match(plan.match))
        if isinstance(plan, JoinPlan) and not plan.addresses:
            plan = await self._choose_game(plan)
        while True:
            outcome = await self._play(plan)
            wanted = outcome.failure
            if not isinstance(wanted, joining.CodeWanted) or not isinstance(plan, JoinPlan):
                return outcome
            if wanted.wrong and not self._attended:
                return outcome
            if (code := await self._ask_code(wanted.sentence)) is None:
                return outcome
            plan = replace(plan, code=code)

    async def _play(self, plan: Plan) -> Outcome:
        options = self._options
        unattended = None if self._console.interactive else UNATTENDED_TIMEOUT
        side = Side(
            name=options.name or load_settings(options.home).player_name,
            player=self._person,
            view=self,
            controls=self._controls,
            rematches=self._attended,
            lobby_timeout=options.timeout,
            match_timeout=options.timeout or unattended,
        )
        self._playing = True
        try:
            return await carry_out(plan, options, side)
        finally:
            self._playing = False

    def show(self, event: Event) -> None:
        self._view.show(event)
        if event is Progress.FINISHED and self._attended:
            self._asking = asyncio.create_task(self._offer_rematch())
        elif event == LinkStatus(Contact.LEFT) and self._attended and self._view.table.audit.over:
            if self._asking:
                self._asking.cancel()
            self._controls.send(Wish.LEAVE)

    async def _offer_rematch(self) -> None:
        again = not self._view.table.audit.violation and await self._person.wants_rematch()
        self._controls.send(Wish.REMATCH if again else Wish.LEAVE)

    async def choose_match(self, text: str | None) -> str:
        choices = saved.candidates(Store(self._options.home), text)
        lines = [f"{one.stem}: {one.description}" for one in choices]
        if len(choices) == 1:
            return choices[0].stem
        if self._attended and (chosen := await self._console.choose("Which?", lines)) is not None:
            return choices[chosen].stem
        self._console.say(*lines)
        raise Failure(
            f"{len(choices)} matches are unfinished.",
            f"Name one, as in `p2pfleet resume {choices[0].stem}`.",
        )

    async def _choose_game(self, plan: JoinPlan) -> JoinPlan:
        self._console.say("Looking for games.")
        patience = self._options.timeout or joining.JOIN_TIMEOUT
        games = await joining.find_games(Lan(self._options.bind), patience, joining.SETTLE)
        if not games:
            raise Failure(f"No waiting game was found within {patience:g} s.", joining.BY_ADDRESS)
        lines, chosen = list(map(game_line, games)), 0 if len(games) == 1 else None
        if chosen is None and self._options.unattended:
            self._console.say(*lines)
        elif chosen is None:
            chosen = await self._console.choose("Which game?", lines)
        if chosen is None:
            raise Failure(f"{len(games)} games are waiting.", "Give the address of one.")
        self._console.say(f"Joining {lines[chosen]}")
        return replace(plan, addresses=games[chosen].addresses)

    async def _ask_code(self, why: str) -> str | None:
        while not self._options.unattended:
            if (line := await self._console.ask(f"{why} Type the host's code.")) is None:
                break
            try:
                return parse_code(line)
            except GameError as error:
                why = str(error)
        return None
