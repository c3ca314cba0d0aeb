"""The player and the view behind the screens: it holds what they draw, and what they decide."""

import asyncio
from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from p2pfleet.model import narration
from p2pfleet.model.aim import Aim
from p2pfleet.model.draft import Draft
from p2pfleet.model.narration import Line, turn_line
from p2pfleet.play.events import (
    Answered,
    Chatted,
    Contact,
    Event,
    Handover,
    Hosting,
    LinkStatus,
    Notice,
    Progress,
    RematchWishes,
    Seated,
    SeatState,
)
from p2pfleet.play.participant import Controls
from p2pfleet.wording import play_sentences, rules_label
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

LONG_WAIT = 10.0  # seconds, after which the player has probably looked away
_LOG_LINES = 2000
_FAIR = "Fair: both fleets were legal, and every answer true."


class Stage(Enum):
    LOBBY = auto()
    HANDOVER = auto()
    PLACING = auto()
    BATTLE = auto()
    RESULT = auto()


class MatchModel:
    state: SeatState  # these from the first `Seated` on
    seat: Seat  # whoever has the keyboard
    draft: Draft
    _aims: dict[Seat, Aim]
    _fleet: asyncio.Future[Fleet]

    def __init__(self, changed: Callable[[], None], ring: Callable[[], None], places: bool) -> None:
        self.controls = Controls()
        self.controls.in_hand = self._in_hand
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.hosting: Hosting | None = None
        self.status = LinkStatus(Contact.WAITING)
        self.wishes = RematchWishes(False, False)
        self.working: Progress | None = None  # on a proof
        self.seatings = 0
        self.leaving = False
        self.fleet_hidden = False
        self.fleet_wanted = False
        self._uncovered = False  # the one who is to place has said that the other is not looking
        self._places = places  # False while a fleet from the command line is expected
        self.changed, self._ring = changed, ring
        self._salvo: asyncio.Future[Salvo] | None = None
        self._ahead: deque[Callable[[Aim], object]] = deque()
        self._notices: list[Line] = []  # since the last turn
        self._waiting_since = asyncio.get_running_loop().time()

    @property
    def seated(self) -> bool:
        return self.seatings > 0

    @property
    def stage(self) -> Stage:
        if not self.seated:
            return Stage.LOBBY
        audit = self.state.audit
        if audit.victor or audit.over:
            return Stage.RESULT
        if self.state.friend and not audit.battle:
            return Stage.PLACING if self._uncovered and not self._fleet.done() else Stage.HANDOVER
        placing = self._places and not (self.placed or audit.battle)
        return Stage.PLACING if placing else Stage.BATTLE

    @property
    def aim(self) -> Aim:
        return self._aims[self.seat]

    @property
    def placed(self) -> Fleet | None:
        """The fleet, even while a lost connection keeps the match from taking it.

        Where two share the screen, there is none that it may show.
        """
        if self.state.friend:
            return None
        return self.state.fleet or (self._fleet.result() if self._fleet.done() else None)

    @property
    def our_turn(self) -> bool:
        return self._salvo is not None and not self._salvo.done()

    def uncover(self) -> None:
        self._uncovered = self.fleet_wanted
        self.changed()

    def set_fleet(self, fleet: Fleet) -> None:
        if not self._fleet.done():
            self._fleet.set_result(fleet)
            self._wait_begins()

    def steer(self, move: Callable[[Aim], object]) -> None:
        """Apply a key or a click to the aim, and fire if that confirms a salvo that is due.

        Between the turns of two at one keyboard it waits, since whose it is depends on the answer.
        """
        if self.state.friend and not self.our_turn:
            self._ahead.append(move)
            return
        move(self.aim)
        self._fire_if_confirmed()

    async def place(self, rules: Rules) -> Fleet:
        self._places = self.fleet_wanted = True
        self.changed()
        try:
            return await asyncio.shield(self._fleet)
        finally:
            self.fleet_wanted = self._uncovered = False
            self.changed()

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._wait_ends()
        self._salvo = asyncio.get_running_loop().create_future()
        self._fire_if_confirmed()
        while self._ahead and self.our_turn:
            self.steer(self._ahead.popleft())
        return await self._salvo

    def show(self, event: Event) -> None:
        match event:
            case Hosting():
                self.hosting = event
            case Notice(text, warning):
                self._notices.append(Line(text, "bad" if warning else "muted", loud=warning))
                self.log.append(self._notices[-1])
            case Seated():
                self._sit(event)
            case Handover(seat):
                self.seat = seat
                if not self.state.audit.battle:
                    self._start_placing()
            case Answered(turn):
                self._notices.clear()
                self.log.append(self._turn_line(turn))
                if turn.by in self._aims:
                    self._aims[turn.by].forget(turn.salvo)
            case Progress():
                self._progress(event)
            case LinkStatus():
                if event.contact is Contact.LEFT:
                    self.log.append(Line(narration.status_text(self.state, event), "accent"))
                self.status = event
            case Chatted(by, text):
                self.log.append(Line(f"{narration.who(self.state, by)}: {text}", "primary"))
            case RematchWishes():
                self.wishes = event
        self.changed()

    def _sit(self, seated: Seated) -> None:
        self._wait_ends()
        self.state = state = seated.state
        self.seatings += 1
        self.seat, self.wishes, self.working = state.seat, RematchWishes(False, False), None
        self._aims = {seat: Aim(state, seat) for seat in Seat if state.friend or seat is state.seat}
        self._ahead.clear()
        self._start_placing()
        self.log.clear()
        unplaced = self._places and not state.fleet  # otherwise they see no terms beside the ships
        if not unplaced:
            rules = f"Rules: {rules_label(state.rules)}. {' '.join(play_sentences(state.rules))}"
            self.log.append(Line(rules))
        if state.audit.offer.first:
            self.log.append(Line(narration.starter_text(state), "text"))
        if not unplaced and (terms := narration.terms_text(state)):
            self.log.append(Line(terms, "accent"))
        if state.audit.battle:
            self._note_start()
        self.log.extend(map(self._turn_line, state.battle.turns))
        self.log.extend(self._notices if seated.resumed else ())
        self._notices.clear()

    def _start_placing(self) -> None:
        self.draft, self._uncovered = Draft(self.state.rules), False
        if not self.fleet_wanted or self._fleet.done():  # an open question keeps its future
            self._fleet = asyncio.get_running_loop().create_future()

    def _progress(self, progress: Progress) -> None:
        if progress in (Progress.PROVING, Progress.CHECKING):
            self.working = progress
        elif (self.working, progress) != (Progress.PROVING, Progress.OPPONENT_READY):
            self.working = None
        match progress:
            case Progress.TOSSED:
                self._note_start()
            case Progress.TIME_UP | Progress.OVERDUE:
                self.log.append(Line(narration.progress_text(self.state, progress), "accent"))
                self._wait_ends()
            case Progress.FINISHED:
                if self.state.audit.verdict is Verdict.FAIR:
                    self.log.append(Line(_FAIR))
                for aim in self._aims.values():
                    aim.notepad.tear_up()
                self._wait_ends()

    def _note_start(self) -> None:
        audit = self.state.audit
        self.log.append(Line(f"{narration.proof_text(audit)} # shows the proofs."))
        if not audit.offer.first:
            self.log.append(Line(narration.starter_text(self.state), "text"))

    def _turn_line(self, turn: Turn) -> Line:
        state = self.state
        against_us = turn.by is not state.seat and not state.friend
        return turn_line(state.rules, turn, narration.who(state, turn.by), against_us)

    def _fire_if_confirmed(self) -> None:
        if self._salvo and self.our_turn and (salvo := self.aim.take()):
            self._salvo.set_result(salvo)
            self._wait_begins()

    def _in_hand(self) -> Fleet | Salvo | None:
        if self.stage is Stage.PLACING:
            return None if self.draft.faults() else self.draft.fleet
        return self.aim.in_hand() if self.stage is Stage.BATTLE else None

    def _wait_begins(self) -> None:
        self._waiting_since = asyncio.get_running_loop().time()
        self.changed()

    def _wait_ends(self) -> None:
        if asyncio.get_running_loop().time() - self._waiting_since > LONG_WAIT:
            self._ring()
        self._wait_begins()
