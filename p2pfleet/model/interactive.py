"""A sitting for front ends that draw grids: the current stage, its pictures and prompts, and input.

The model is also the runner's `Player`. The player arranges a draft and moves an aim at any time,
and the model answers the runner from them.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.model import narration
from p2pfleet.model.aim import Aim
from p2pfleet.model.draft import Draft
from p2pfleet.model.grids import GUESSES, MARKED, Mark, Picture, shots_picture, with_chances
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match import Action, MatchModel, ServePhone
from p2pfleet.model.waiting import LEAVING_QUESTION
from p2pfleet.play.events import Contact, Event, Handover, Seated
from p2pfleet.play.participant import Wish
from p2pfleet.play.runner import Outcome
from p2pfleet.start.plans import Options, Plan
from p2pfleet.system.background import in_background
from p2pfleet.wording import play_sentences, rules_label
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names
from p2pfleet_protocol.session.clock import Reading
from p2pfleet_protocol.session.effects import Answered, Progress

LONG_WAIT = 10.0  # seconds, after which the player has probably looked away
RESULT_TIME = 8.0  # seconds that a tournament's match stays in view, before the table
COMPUTER_PAUSE = 0.6  # seconds: long enough to see one's own shot land before the reply does
_WORDS_SHOWN = 16  # characters, of text that was typed in place of a square


class Stage(Enum):
    LOBBY = auto()
    PHONE = auto()  # waiting for one
    HANDOVER = auto()
    PLACING = auto()
    BATTLE = auto()
    RESULT = auto()
    WAITING = auto()  # in a tournament, between matches


class InteractiveMatch(MatchModel):
    """`changed` asks for a redraw, and `alert` for the player's attention after a long wait."""

    # Set when the first match begins:
    draft: Draft
    _aims: dict[Seat, Aim]
    _fleet: asyncio.Future[Fleet]

    def __init__(
        self,
        options: Options,
        changed: Callable[[], None],
        alert: Callable[[], None],
        serve_phone: ServePhone | None = None,
    ) -> None:
        super().__init__(options, serve_phone=serve_phone)
        self.controls.in_hand = self._in_hand
        self.fleet_hidden = self.fleet_wanted = False
        self.changed, self.alert = changed, alert
        self._handed_over = False  # the one who is to place has said that the other is not looking
        self._salvo: asyncio.Future[Salvo] | None = None
        self._queued_input: deque[Callable[[Aim], object]] = deque()
        self._hints: dict[Seat, asyncio.Task[dict[Square, float]]] = {}  # of those who show them
        self._waiting_since = asyncio.get_running_loop().time()
        self._result_shown = True
        self._left = asyncio.Event()

    async def run(self, plan: Plan) -> Outcome:
        outcome = await self.play(plan, self, pause=COMPUTER_PAUSE)
        if self.waiting and self.waiting.over:
            await self._left.wait()  # the final table stays
        return outcome

    # What there is to draw

    @property
    def begun(self) -> bool:
        """Until there is something to show, the screen that started the sitting stays."""
        return bool(self.seated or self.hosting or self.phone or self.waiting)

    @property
    def stage(self) -> Stage:
        if self.waiting and self._result_shown:
            return Stage.WAITING
        if self.phone and (self.phone.address or not self.seated):
            return Stage.PHONE
        if not self.seated:
            return Stage.LOBBY
        audit = self.state.audit
        if audit.victor or audit.over:
            return Stage.RESULT
        if self.state.shared and not audit.battle:
            return Stage.PLACING if self._handed_over and not self._fleet.done() else Stage.HANDOVER
        placing = self.places and not (self.placed or audit.battle)
        return Stage.PLACING if placing else Stage.BATTLE

    @property
    def aim(self) -> Aim:
        return self._aims[self.seat]

    @property
    def placed(self) -> Fleet | None:
        """The fleet, even while a lost connection keeps the match from taking it.

        Where two share the screen, there is none that it may show.
        """
        if self.state.shared:
            return None
        return self.state.fleet or (self._fleet.result() if self._fleet.done() else None)

    @property
    def our_turn(self) -> bool:
        return self._salvo is not None and not self._salvo.done()

    @property
    def hinting(self) -> bool:
        """Whoever has the keyboard has hints on."""
        return self.seat in self._hints

    @property
    def title(self) -> str:
        state, rules = self.state, rules_label(self.state.rules)
        players = f"{state.audit.name(state.seat)} vs {state.opponent}"
        if state.organiser or not any(state.score.values()):
            return f"{players} · {rules}"
        score = narration.score_text(state)
        return f"{score} · {rules}" if state.shared else f"{players} · {rules} · {score}"

    @property
    def badges(self) -> list[Line]:
        """How fair the match is known to be, and the state of the link."""
        return list(filter(None, [self._proof_badge(), self._link_badge()]))

    def clock(self) -> Reading | None:
        """Without a limit, only an opponent who cannot be seen is worth timing."""
        if (reading := self.state.clock()) is None:
            return None
        if not self.state.remote:
            return reading if reading.limit and reading.running else None
        return reading if reading.limit or reading.seat is not self.state.seat else None

    def visible_fleet(self, seat: Seat) -> Fleet | None:
        return self.placed if seat is self.state.seat and not self.fleet_hidden else None

    def grid_title(self, seat: Seat) -> str:
        if self.state.shared:
            return narration.shots_title(
                self.state.audit.name(seat.other), to_fire=seat is not self.seat
            )
        if not narration.is_you(self.state, seat):
            return f"{narration.whose(self.state, seat)} waters"
        return "Your fleet (hidden)" if self.fleet_hidden else "Your fleet"

    def shots(self, seat: Seat) -> Picture:
        """That seat's grid in the battle."""
        return shots_picture(self.state.audit, seat, self.visible_fleet(seat))

    def aiming(self, shots: Picture) -> Picture:
        """The grid that is fired at, with the aim, the guesses and any hint."""
        hint = self._hints.get(self.seat)
        if not (hint and hint.done()) or self.stage is not Stage.BATTLE:
            return aiming_picture(shots, self.aim, None)
        whom = f" for {self.name}" if self.state.shared else ""
        picture = aiming_picture(shots, self.aim, hint.result())
        return replace(picture, legend=f"Hint{whom}, in %") if self.our_turn else picture

    def handover(self) -> tuple[str, list[str]]:
        """A heading, and what to say under it."""
        if not self.fleet_wanted:
            working = narration.working_text(self.state, self.working) if self.working else ""
            return "Nothing secret is on the screen", [working]
        other = self.state.audit.name(self.seat.other)
        return f"Pass the keyboard to {self.name}", [
            f"{other}, look away until this screen or the battle comes back.",
            f"{self.name}, press Space when only you can see.",
            narration.terms_text(self.state),
        ]

    @property
    def placing_title(self) -> str:
        return f"{self.name}, place your fleet" if self.state.shared else "Place your fleet"

    @property
    def placing_terms(self) -> str:
        """An agreed starter is in the log."""
        toss = [] if self.state.audit.offer.first else [narration.starter_text(self.state)]
        return " ".join([*play_sentences(self.state.rules), *toss])

    @property
    def opponent_placing(self) -> Line:
        state = self.state
        if state.shared:
            return Line("")
        if self.working:
            return Line(narration.working_text(state, self.working))
        if state.opponent_ready:
            return Line(f"✓ {state.opponent} is ready", "good")
        return Line(f"… {state.opponent} is placing")

    def placing_prompt(self) -> Line:
        if (ship := self.draft.misplaced) is not None:
            return problem(self.draft.faults()[ship])
        return Line("Arrange your ships", "accent", keys=", or press Enter to play as they lie.")

    def battle_prompt(self) -> Line:
        aim, state = self.aim, self.state
        if self.stage is Stage.RESULT:
            return Line(narration.result_text(state), "accent", loud=True)
        target, keys = f"{aim.typed}▏" if aim.typed else square_name(aim.cursor), ""
        if aim.salvos:
            target += f"   {len(aim.marks)} of {aim.allowance} marked"
            keys = ": Enter fires" if len(aim.marks) == aim.allowance else ""
        if aim.stray_text:
            keys = ": Esc clears it, / says it" if self.has(Action.CHAT) else ": Esc clears it"
            return Line(f"{aim.stray_text[-_WORDS_SHOWN:]}▏ is not a square", "bad", keys=keys)
        pointed = None if aim.typed else aim.turn_under_cursor
        if fault := aim.problem or (pointed and aim.notepad.contradictions().get(pointed)):
            return problem(fault)
        if self.may(Action.STOP_WAITING):
            return self._overdue()
        if state.resigning:
            return Line("You resign as soon as it is your move.", "accent")
        if self.our_turn or state.shared:
            return Line(
                f"{narration.whose(state, self.seat)} turn ▸ {target}",
                "accent",
                loud=True,
                keys=keys,
            )
        if self.working:
            return Line(narration.working_text(state, self.working), "primary")
        if aim.confirmed:
            next_shot = f"Next you fire at {square_names(aim.confirmed)}."
            return Line(next_shot, "accent", keys=" Esc cancels.")
        if self.status.contact is not Contact.CONNECTED:
            return Line(narration.status_text(state, self.status), "accent")
        waiting = {Phase.SHOT: f"{state.opponent}'s turn", Phase.ANSWER: "Waiting for the answer"}
        text = waiting.get(state.audit.phase, f"Waiting for {state.opponent} to place their ships")
        return Line(f"{text} ▹ you aim at {target}", keys=keys)

    def result_prompt(self) -> Line:
        state = self.state
        if self.waiting:
            return self.waiting.status_line
        if self.may(Action.STOP_WAITING):
            return self._overdue()
        if self.status.contact is not Contact.CONNECTED and state.remote:
            news = narration.status_text(state, self.status)
        elif self.phone and self.phone.lacks_result:
            (news,) = narration.phone_lines(self.phone)
        elif state.audit.waiting_for:
            news = f"Waiting for {state.audit.name(state.audit.waiting_for)} to show their fleet."
        else:
            news = narration.rematch_text(state, self.wishes)
        return Line(news, "accent", loud=True)

    def resigning_question(self) -> tuple[str, str]:
        """The question, and its consequence."""
        later = "" if self.our_turn else " It takes effect once they have moved."
        return (
            f"{self.name}, resign?" if self.state.shared else "Resign?",
            f"{self.state.audit.name(self.seat.other)} wins, and both fleets are shown.{later}",
        )

    def leaving_question(self) -> tuple[str, str] | None:
        """None while there is nothing to keep."""
        if not (self.seated or self.waiting):
            return None
        if self.waiting or self.state.organiser:
            return None if self.waiting and self.waiting.over else LEAVING_QUESTION
        kept = "Leave the match?", "It is kept, and you can resume it later."
        return None if self.state.audit.over else kept

    def _overdue(self) -> Line:
        text = f"{self.state.opponent} is overdue"
        return Line(text, "accent", loud=True, keys=": press ! to stop waiting.")

    def _proof_badge(self) -> Line:
        """Only an opponent on the network could cheat."""
        audit = self.state.audit
        if audit.violations:
            return problem("caught cheating")
        if not (self.state.remote and audit.battle):
            return Line("")
        if audit.proves_all or audit.verdict is Verdict.FAIR:
            return Line("✓ no cheating", "good")
        return Line("… checked at the end")

    def _link_badge(self) -> Line:
        status = self.status
        if self.phone and not self.leaving:
            return Line("● phone", "good") if self.phone.present else Line("○ phone away", "accent")
        if self.leaving or not self.state.remote:
            return Line("leaving…" if self.leaving else "")
        return {
            Contact.WAITING: Line("○ waiting for them", "accent"),
            Contact.CONNECTED: Line("● connected", "good"),
            Contact.UNHEARD: Line(f"◐ not heard for {status.seconds} s", "accent"),
            Contact.SILENT: Line(f"○ hearing nothing for {status.seconds} s", "bad"),
            Contact.TURNED_AWAY: Line("○ looking for them", "accent"),
            Contact.LEFT: Line("○ they left", "bad"),
        }[status.contact]

    # What the player does

    def confirm_handover(self) -> None:
        self._handed_over = self.fleet_wanted
        self.changed()

    def ready(self) -> None:
        """Play with the draft as it lies, if that is legal."""
        if self.stage is Stage.PLACING and not self.draft.faults():
            self.set_fleet(self.draft.fleet)

    def set_fleet(self, fleet: Fleet) -> None:
        if not self._fleet.done():
            self._fleet.set_result(fleet)
            self._wait_begins()

    def apply_to_aim(self, move: Callable[[Aim], object]) -> None:
        """Apply a key or a click to the aim, and fire if that confirms a salvo that is due.

        At one keyboard, input before the answer is queued: the answer decides whose turn it is.
        """
        if self.state.shared and not self.our_turn:
            self._queued_input.append(move)
            return
        move(self.aim)
        self._fire_if_confirmed()

    def toggle_hint(self) -> None:
        if not self._hints.pop(self.seat, None) and self.may(Action.HINT):
            self._work_out_hint(self.seat)
        self.changed()

    def resign(self, seat: Seat) -> None:
        """`seat` is who was asked, since the clock may have passed the keyboard on meanwhile."""
        if seat is self.seat and self.may(Action.RESIGN):
            self.controls.send(Wish.RESIGN)

    async def save_report(self, write: Callable[[Audit, Path], Path]) -> None:
        """Once for each match. `write` is slow, takes the data folder, and may raise `Failure`."""
        ending, audit = self.ending, self.state.audit
        if ending.reported:
            return
        ending.reported = True
        self.note(Line("Writing the report…"))
        self.changed()
        try:
            path = await in_background(partial(write, audit, self.options.home))
        except Failure as failure:
            ending.reported = False
            self.note(problem(failure))
        else:
            ending.reported = audit.over
            self.note(Line(printable(f"The report is in {path}"), "accent"))
        self.changed()

    def leave(self) -> None:
        super().leave()
        self._left.set()
        self.changed()

    # The runner's player and view

    async def place(self, rules: Rules) -> Fleet:
        self.places = self.fleet_wanted = True
        self.changed()
        try:
            return await asyncio.shield(self._fleet)
        finally:
            self.fleet_wanted = self._handed_over = False
            self.changed()

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._wait_ends()
        self._salvo = asyncio.get_running_loop().create_future()
        self._fire_if_confirmed()
        while self._queued_input and self.our_turn:
            self.apply_to_aim(self._queued_input.popleft())
        return await self._salvo

    def show(self, event: Event) -> None:
        super().show(event)
        match event:
            case Seated(state):
                self._aims = {s: Aim(state, s) for s in Seat if state.shared or s is state.seat}
                self._queued_input.clear()
                self._hints.clear()
                for seat in self.hinted:
                    self._work_out_hint(seat)
                self._start_placing()
                self._wait_ends()
            case Handover() if not self.state.audit.battle:
                self._start_placing()
            case Answered(turn) if turn.by in self._aims:
                self._aims[turn.by].remove_fired(turn.salvo)
                if turn.by in self._hints:
                    self._work_out_hint(turn.by)
            case Progress.FINISHED:
                self._hold_result()
                for aim in self._aims.values():
                    aim.notepad.clear()
                self._wait_ends()
            case Progress.TIME_UP | Progress.OVERDUE:
                self._wait_ends()
        if self.stage is Stage.RESULT:
            settled = self.state.audit.over or self.status.contact is not Contact.CONNECTED
            if settled and (review := self.ending.start_review()):
                review.add_done_callback(lambda _: self.changed())
        self.changed()

    def _hold_result(self) -> None:
        def shown() -> None:
            self._result_shown = True
            self.changed()

        if self.state.organiser:
            self._result_shown = False
            asyncio.get_running_loop().call_later(RESULT_TIME, shown)

    def _start_placing(self) -> None:
        self.draft, self._handed_over = Draft(self.state.rules), False
        if not self.fleet_wanted or self._fleet.done():  # an open question keeps its future
            self._fleet = asyncio.get_running_loop().create_future()

    def _work_out_hint(self, shooter: Seat) -> None:
        self._hints[shooter] = asyncio.create_task(self.chances(shooter))
        self._hints[shooter].add_done_callback(lambda _: self.changed())

    def _fire_if_confirmed(self) -> None:
        if self._salvo and self.our_turn and (salvo := self.aim.take()):
            self._salvo.set_result(salvo)
            self._wait_begins()

    def _in_hand(self) -> Fleet | Salvo | None:
        if self.stage is Stage.PLACING:
            return None if self.draft.faults() else self.draft.fleet
        return self.aim.fallback_salvo() if self.stage is Stage.BATTLE else None

    def _wait_begins(self) -> None:
        self._waiting_since = asyncio.get_running_loop().time()
        self.changed()

    def _wait_ends(self) -> None:
        if asyncio.get_running_loop().time() - self._waiting_since > LONG_WAIT:
            self.alert()
        self._wait_begins()


def draft_picture(draft: Draft) -> Picture:
    ships = draft.fleet.ship_at | dict.fromkeys(draft.held, draft.selected)
    return Picture(
        chart=dict.fromkeys(ships, Mark.SHIP),
        ships=ships,
        labels=dict.fromkeys(draft.held, MARKED),
        fleet_shown=True,
        selected=draft.held,
        wrong=() if (ship := draft.misplaced) is None else draft.fleet.berths[ship],
    )


def aiming_picture(shots: Picture, aim: Aim, odds: Mapping[Square, float] | None) -> Picture:
    """A hint's percentages are the only digits on the grid: the salvos' numbers give way."""
    numbers = {} if odds else shots.labels
    shots = with_chances(shots, odds)
    labels = dict(shots.labels)
    guesses, pointed = aim.notepad.guesses, aim.turn_under_cursor
    for square, guess in guesses.items():
        labels[square] = (GUESSES[guess] + numbers.get(square, ""))[:3]
    return replace(
        shots,
        labels=labels,
        cursor=aim.cursor,
        selected=pointed.salvo if pointed and pointed.answer.results is None else (),
        marked={*aim.marks, *(aim.confirmed or ()), *aim.in_flight},
        guessed=guesses.keys(),
        doubted={square for turn in aim.notepad.contradictions() for square in turn.salvo},
    )
