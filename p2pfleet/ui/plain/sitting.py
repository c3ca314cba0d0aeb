"""A whole sitting in plain mode: the questions before a match, the match, and rematches."""

import asyncio
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.ending import Ending
from p2pfleet.model.match import Action, MatchModel
from p2pfleet.model.menu import Profile
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import (
    BetweenMatches,
    Contact,
    Event,
    LinkStatus,
    PhoneStatus,
    Progress,
    Seated,
    SeatState,
)
from p2pfleet.play.participant import Wish
from p2pfleet.play.runner import Outcome
from p2pfleet.records.league_table import Row
from p2pfleet.start.finding import choose_game
from p2pfleet.start.invitations import with_code
from p2pfleet.start.network_errors import CodeWanted
from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.store.records import short_id
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.phone import qr_text, seat_phone
from p2pfleet.ui.plain.console import Console, is_leave, words_of
from p2pfleet.ui.plain.player import PlainPlayer
from p2pfleet.ui.plain.tournament import table_of
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError

_REVIEW_WAIT = 5.0  # seconds: a very large match takes longer, and is left to `replay`


class PlainSitting:
    def __init__(self, console: Console, options: Options) -> None:
        self._console, self._options = console, options
        self._attended = console.interactive and not options.unattended
        self._model = MatchModel(options, console.tell, seat_phone)
        self._person = PlainPlayer(console, self._model)
        self._playing = False
        self._ending: asyncio.Task[None] | None = None
        self._asking: asyncio.Task[None] | None = None
        self._between: asyncio.Task[None] | None = None
        self._told_table: list[Row] = []

    async def run(self, plan: Plan) -> Outcome:
        task = asyncio.current_task()
        assert task

        def interrupt() -> None:
            reviewing = self._ending is not None and self._ending.cancel()
            if self._playing:
                self._model.leave()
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
        self._playing, terminal = True, self._console.interactive
        try:
            outcome = await self._model.play(
                plan, self._person, self, attended=self._attended, terminal=terminal
            )
        finally:
            self._playing = False
            self._person.close()
            for task in filter(None, [self._asking, self._between]):
                task.cancel()
        if self._ending:
            await asyncio.wait([self._ending])
        return outcome

    def show(self, event: Event) -> None:
        if isinstance(event, PhoneStatus) and event.address and self._console.draws:
            import rich

            rich.print(qr_text(event.address, dark_terminal=True))
        (model := self._model).show(event)
        if not self._options.unattended:
            self._person.show(event)
        if isinstance(event, BetweenMatches | PhoneStatus | Seated):
            self._follow_wait()
        if event is Progress.FINISHED and self._attended and model.has(Action.REMATCH):
            self._ending = asyncio.create_task(self._review(model.state, model.ending))
            self._asking = asyncio.create_task(self._offer_rematch(self._ending))
        elif event is Progress.FINISHED:
            self._console.say(*_ending_lines(model.state, model.ending, self._console.draws))
        elif event == LinkStatus(Contact.LEFT) and self._attended and model.state.audit.over:
            if self._asking:
                self._asking.cancel()
            model.leave()

    def _follow_wait(self) -> None:
        """For a tournament's next match, or for a phone before the first."""
        model, waiting = self._model, self._model.waiting
        if waiting and waiting.round_ended and self._told_table != waiting.standings.rows():
            self._told_table = waiting.standings.rows()
            self._say_table()
        idle = waiting or (model.phone and not model.seated)
        if self._between and not idle:
            self._between.cancel()
            self._between = None
        elif idle and self._attended and not self._between:
            self._between = asyncio.create_task(self._hear_while_waiting())

    async def _hear_while_waiting(self) -> None:
        """So that nothing typed before a match is taken for a fleet."""
        console, model = self._console, self._model
        while (line := await console.read()) is not None and not is_leave(line):
            if not model.phone:
                self._say_table()
                console.say("Enter shows the table. Type leave to stop, keeping your place.")
            elif words_of(line) != ["new", "code"]:
                console.say("The phone is not here yet. Type new code, or leave.")
            elif await console.confirm(model.new_code_question()):
                model.phone.new_code()
        model.leave()

    def _say_table(self) -> None:
        waiting = self._model.waiting
        assert waiting
        table = table_of(waiting.standings, draws=self._console.draws)
        self._console.say(*table, *filter(None, [waiting.own_place]))

    async def _review(self, state: SeatState, ending: Ending) -> None:
        """Only a person waits for it. The verdict is told even if it fails or is interrupted."""
        try:
            if review := ending.start_review():
                await asyncio.wait([review], timeout=_REVIEW_WAIT)
        finally:
            self._console.say(*_ending_lines(state, ending, self._console.draws))

    async def _offer_rematch(self, ending: asyncio.Task[None]) -> None:
        await asyncio.wait([ending])
        again = self._model.may(Action.REMATCH) and await self._person.wants_rematch()
        self._model.controls.send(Wish.REMATCH if again else Wish.LEAVE)

    async def choose_match(self, text: str | None) -> str:
        choices = await Profile(self._options).unfinished(text, all_players=True)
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


def _ending_lines(state: SeatState, ending: Ending, draws: bool) -> list[str]:
    """All that follows who won."""
    audit = state.audit
    lines = [" ".join(sentences) for sentences in ending.scores.values() if audit.turns]
    if lines and not (ending.reviewed or audit.violations):
        lines.append(f"For par, mistakes and luck, run: p2pfleet replay {short_id(audit.match)}")
    shown = Seat if state.shared else [state.seat.other]
    return [
        *lines,
        *ending.lessons,
        *ending.bests,
        *(fleets_drawn(audit) if draws and audit.battle else ()),
        *(fleet_line(audit, seat) for seat in shown),
        verdict_line(audit),
        f"Record: {state.record}",
    ]
