"""Runs a session: the one loop in which a channel, a disk, a player, a view and a clock meet."""

from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random

from p2pfleet.failure import Failure
from p2pfleet.play.asking import Asking
from p2pfleet.play.audience import Audience
from p2pfleet.play.channel import Channel
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.controls import Say, Wish
from p2pfleet.play.events import Contact, Notice
from p2pfleet.play.keeper import Keeper, Resumption
from p2pfleet.play.patience import Patience
from p2pfleet.play.pump import Pump, holds_a_fleet_proof
from p2pfleet.play.scoreboard import Scoreboard
from p2pfleet.play.table import Table
from p2pfleet.play.troubles import TORN, failure_of, notice_of
from p2pfleet.store.secrets_file import Company
from p2pfleet_protocol.game.errors import IllegalFleet, IllegalSalvo
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.link.endpoint import Connected, GuessFailed, LinkEvent, Received, Refused
from p2pfleet_protocol.session.effects import (
    Began,
    Effect,
    Incident,
    PlaceFleet,
    Progress,
    Send,
    Shoot,
    Stopped,
    Storing,
)
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.session.session import Session

GOODBYE_WAIT = 1.0  # seconds
_ON_THE_NETWORK = Company()


@dataclass(frozen=True, slots=True)
class Outcome:
    table: Table | None  # of the last match that began
    failure: Failure | None = None
    refused: Refused | None = None
    timed_out: bool = False
    undelivered: bool = False  # the match is over, but the other seat may lack its last entry


class Runner:
    """`start` is a host's terms, a match to take up again, or None for a guest."""

    def __init__(
        self,
        machine: Machine,
        side: Side,
        channel: Channel,
        start: Terms | Resumption | None,
        company: Company = _ON_THE_NETWORK,
    ) -> None:
        self._machine, self._side, self._channel = machine, side, channel
        self._resumption = start if isinstance(start, Resumption) else None
        self._keeper = Keeper(machine.store, company, self._resumption)
        self._session = Session(
            side.name,
            side.key or machine.store.identity(),
            start if isinstance(start, Terms) else None,
            entropy=machine.entropy,
            date=machine.date,
            taken=self._keeper.is_taken,
        )
        self._asking = Asking(side)
        self._patience = Patience(side, channel, self._session, machine.now())
        self._pump = Pump(machine, channel, side.controls.woken)
        self._audience = Audience(channel.gallery)
        company = self._keeper.company
        self._scoreboard = Scoreboard(side, self._session, self._patience, company, machine.now)
        self._refused: Refused | None = None
        self._timed_out = False

    async def run(self) -> Outcome:
        failure = None
        try:
            try:
                await self._play()
            except Failure as error:
                failure = error
            for effect in self._session.leave():  # after a failed store, nothing else may be told
                if isinstance(effect, Send):
                    self._channel.send(effect.message)
            self._asking.ask(None)
            await self._see_goodbye_off()
        finally:
            self._asking.ask(None)
            self._keeper.close()
        match = self._session.match
        undelivered = bool(match and match.audit.over and not match.confirmed)
        return Outcome(self._scoreboard.table, failure, self._refused, self._timed_out, undelivered)

    async def _play(self) -> None:
        if self._resumption:
            await self._resume(self._resumption)
        while True:
            for event in self._pump.events():
                await self._on_link(event)
            while self._side.controls.pending:
                self._on_intention(self._side.controls.pending.popleft())
            await self._take_decision()
            self._keeper.remember(self._channel.address())
            clock_at, now = self._scoreboard.keep_time(), self._machine.now()
            if self._scoreboard.overdue and not self._side.attended:
                self._stop_waiting()
            local = self._keeper.company.local  # such an opponent is never given up on
            give_up_at = self._patience.give_up_at(None if local else self._scoreboard.clock)
            leave_at = self._patience.leave_at(now)
            self._timed_out |= now >= give_up_at
            if self._refused or self._timed_out or now >= leave_at:
                return
            await self._channel.flush()  # the opponent comes before any watcher
            self._audience.serve()
            await self._pump.rest(min(leave_at, give_up_at, clock_at))

    async def _resume(self, resumption: Resumption) -> None:
        stored, keeper = resumption.stored, self._keeper
        secrets = stored.file.secrets
        score = await self._pump.aside(lambda: keeper.score_before(stored))
        resume = partial(self._session.resume, stored.audit, secrets, score)
        self._carry_out(await self._pump.aside(resume))
        self._patience.delivering = stored.audit.over
        if stored.torn:
            self._side.view.show(TORN)

    async def _on_link(self, event: LinkEvent) -> None:
        session = self._session
        self._keeper.remember(self._channel.address())
        match event:
            case Connected(pairing, unconfirmed):
                self._patience.connected(pairing, self._machine.now())
                self._carry_out(session.connect(pairing, unconfirmed))
            case Received(message):
                if session.match and holds_a_fleet_proof(session.match.audit, message):
                    self._side.view.show(Progress.CHECKING)
                    self._carry_out(await self._pump.aside(lambda: session.receive(message)))
                else:
                    self._carry_out(session.receive(message))
            case GuessFailed(total):
                tries = "1 try" if total == 1 else f"{total} tries"
                self._side.view.show(Notice(f"{tries} with a wrong code so far.", warning=True))
            case Refused():
                self._refused = event

    def _on_intention(self, intention: Wish | Say) -> None:
        match intention:
            case Say(text):
                self._carry_out(self._session.say(text))
            case Wish.RESIGN:
                self._carry_out(self._session.resign())
            case Wish.REMATCH:
                self._carry_out(self._session.rematch())
            case Wish.STOP_WAITING if self._scoreboard.overdue:
                self._stop_waiting()
            case Wish.LEAVE:
                self._patience.leave()
                self._carry_out(self._session.rematch(wanted=False))

    async def _take_decision(self) -> None:
        session, decision = self._session, self._asking.decision()
        if decision is None and self._scoreboard.time_is_up:
            decision = self._asking.forced_decision(Random(self._machine.entropy(32)))
            self._side.view.show(Progress.TIME_UP)
        try:
            if isinstance(decision, Fleet):
                self._side.view.show(Progress.PROVING)
                self._carry_out(await self._pump.aside(lambda: session.place(decision)))
            elif decision is not None:
                self._carry_out(session.shoot(decision))
        except (IllegalFleet, IllegalSalvo) as error:
            hint = "Nothing was signed; `p2pfleet resume` continues the match."
            raise Failure(f"The player's move was refused. {error}", hint) from error

    def _carry_out(self, effects: list[Effect]) -> None:
        show = self._side.view.show
        self._scoreboard.update()
        for effect in effects:
            match effect:
                case Send(message):
                    self._channel.send(message)
                case Began(resumed):
                    self._channel.seat_taken()
                    self._scoreboard.seat(self._keeper.record, resumed)
                case Incident():
                    show(notice_of(effect))
                case Stopped():
                    raise failure_of(effect)
                case PlaceFleet() | Shoot():
                    pass  # asked below, where one that is no longer wanted is also withdrawn
                case _ if isinstance(effect, Storing):
                    self._keeper.store(effect)
                case _:
                    show(effect)
        self._asking.ask(self._session.question)
        if match := self._session.match:
            self._audience.stored(match.audit, self._machine.now())

    def _stop_waiting(self) -> None:
        if self._patience.met:  # otherwise it may be this seat that left
            self._keeper.note_leaving()
        self._timed_out = True

    async def _see_goodbye_off(self) -> None:
        """Stay a moment so that the last words arrive, unless nobody is listening."""
        now = self._machine.now
        listening = self._patience.status(now()).contact is Contact.CONNECTED
        goodbye_by = now() + (GOODBYE_WAIT if listening else 0)
        self._audience.close(now())
        while True:
            self._channel.events()
            self._audience.serve()
            await self._channel.flush()
            until = max(
                -inf if self._channel.delivered() else goodbye_by, self._audience.stay_until()
            )
            if now() >= until:
                return
            await self._pump.rest(until)
