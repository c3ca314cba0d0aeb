"""A whole sitting in plain mode: the questions before a match, the match, and rematches."""

import asyncio
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Contact, Event, LinkStatus, Progress, SeatState
from p2pfleet.play.participant import Controls, Participant, Wish
from p2pfleet.play.runner import Outcome
from p2pfleet.start.finding import choose_game
from p2pfleet.start.invitations import with_code
from p2pfleet.start.launch import carry_out
from p2pfleet.start.network_errors import CodeWanted
from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.start.unfinished import unfinished_matches
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import load_settings
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.ending import ending_lines, review
from p2pfleet.ui.plain.player import PlainPlayer
from p2pfleet.ui.plain.view import PlainView
from p2pfleet_protocol.game.errors import GameError

UNATTENDED_TIMEOUT = 300.0


class PlainSitting:
    def __init__(self, console: Console, options: Options) -> None:
        self._console, self._options = console, options
        self._controls = Controls()
        self._attended = console.interactive and not options.unattended
        self._view = PlainView(console, attended=self._attended)
        self._person = PlainPlayer(console, self._view, self._controls)
        self._playing = False
        self._ending: asyncio.Task[None] | None = None
        self._asking: asyncio.Task[None] | None = None

    async def run(self, plan: Plan) -> Outcome:
        task = asyncio.current_task()
        assert task

        def interrupt() -> None:
            reviewing = self._ending is not None and self._ending.cancel()
            if self._playing:
                self._controls.send(Wish.LEAVE)
            elif not reviewing:
                task.cancel()

        with on_signals(interrupt):
            try:
                return await self._run(plan)
            except asyncio.CancelledError:
                return Outcome(None)

    async def _run(self, plan: Plan) -> Outcome:
        if isinstance(plan, ResumePlan):
            plan = replace(plan, match=await self.choose_match(plan.match))
        while True:
            if isinstance(plan, JoinPlan) and not plan.chosen:
                plan = await self._choose_game(plan)
            outcome = await self._play(plan)
            wanted = outcome.failure
            if not isinstance(wanted, CodeWanted) or not isinstance(plan, JoinPlan):
                return outcome
            if wanted.wrong and not self._attended:
                return outcome
            if (again := await self._ask_code(plan, wanted.sentence)) is None:
                return outcome
            plan = again

    async def _play(self, plan: Plan) -> Outcome:
        options = self._options
        unattended = None if self._console.interactive else UNATTENDED_TIMEOUT
        participant = Participant(
            name=options.name or load_settings(options.home).player_name,
            player=self._person,
            view=self,
            controls=self._controls,
            rematches=self._attended,
            attended=self._attended,
            lobby_timeout=options.timeout,
            match_timeout=options.timeout or unattended,
        )
        self._playing = True
        try:
            outcome = await carry_out(plan, options, participant)
        finally:
            self._playing = False
            self._person.close()
            if self._asking:
                self._asking.cancel()
        if self._ending:
            await asyncio.wait([self._ending])
        return outcome

    def show(self, event: Event) -> None:
        self._view.show(event)
        if not self._options.unattended:
            self._person.show(event)
        if event is Progress.FINISHED and self._attended:
            self._ending = asyncio.create_task(self._review(self._view.state))
            self._asking = asyncio.create_task(self._offer_rematch(self._ending))
        elif event is Progress.FINISHED:
            self._console.say(*ending_lines(self._view.state, {}, draws=self._console.draws))
        elif event == LinkStatus(Contact.LEFT) and self._attended and self._view.state.audit.over:
            if self._asking:
                self._asking.cancel()
            self._controls.send(Wish.LEAVE)

    async def _review(self, state: SeatState) -> None:
        """The verdict is told even if the figures fail or are interrupted."""
        reviewed = {}
        try:
            reviewed = await review(state)
        finally:
            self._console.say(*ending_lines(state, reviewed, draws=self._console.draws))

    async def _offer_rematch(self, ending: asyncio.Task[None]) -> None:
        await asyncio.wait([ending])
        again = not self._view.state.audit.violation and await self._person.wants_rematch()
        self._controls.send(Wish.REMATCH if again else Wish.LEAVE)

    async def choose_match(self, text: str | None) -> str:
        choices = unfinished_matches(Store(self._options.home), text)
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
        options, console = self._options, self._console
        ask = None if options.unattended else partial(console.choose, "Which game?")
        return await choose_game(Lan(options.bind), plan, options.timeout, say=console.say, ask=ask)

    async def _ask_code(self, plan: JoinPlan, why: str) -> JoinPlan | None:
        while not self._options.unattended:
            line = await self._console.ask(f"{why} Type the host's code, or paste their command.")
            if line is None:
                break
            try:
                return with_code(plan, line)
            except GameError as error:
                why = str(error)
        return None
