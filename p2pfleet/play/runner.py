"""The event loop of one seat: it passes messages and decisions to the session, and carries out the
session's effects."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from random import Random

from p2pfleet.failure import Failure
from p2pfleet.play.channel import TROUBLE_AFTER, Channel, ChannelDriver, ChannelEvent, Dismissed
from p2pfleet.play.events import Contact, LinkStatus, Notice, OpponentKind, Seated, SeatState
from p2pfleet.play.journal_writer import JournalWriter, Resumption
from p2pfleet.play.participant import Machine, Participant, Say, Wish
from p2pfleet.play.watching import WatcherFeed
from p2pfleet.store.secrets_file import LocalOpponent
from p2pfleet.wording import counted, level_called
from p2pfleet_protocol.game.errors import IllegalFleet, IllegalSalvo
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.link.endpoint import Connected, GuessFailed, Received, Refused
from p2pfleet_protocol.session.clock import Reading, TurnClock
from p2pfleet_protocol.session.effects import (
    Began,
    Cause,
    Effect,
    Incident,
    PlaceFleet,
    Progress,
    Question,
    Send,
    Shoot,
    Stopped,
    Storing,
)
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.session.session import Session
from p2pfleet_protocol.tournament.evidence import Discrepancy
from p2pfleet_protocol.tournament.state import Tournament

_TORN = Notice(
    "The last entry of the record was only partly written, and was dropped. "
    "If it had been sent, your opponent's copy brings it back.",
    warning=True,
)

_GAVE_WAY = "This match went on from another copy of your data folder, so that move stands"
_INCIDENTS = {
    Incident.GAVE_WAY: f"{_GAVE_WAY}, and the one made here is dropped.",
    Incident.GAVE_WAY_AFTER_REVEAL: (
        f"{_GAVE_WAY}. You have revealed your fleet here, so you resign at your next move."
    ),
    Incident.PARTED: (
        "Your opponent holds another version of one of your moves, which this copy of the match "
        "cannot follow. Resume from the data folder in which that move was made."
    ),
    Incident.NAME_REFUSED: "A guest was turned away for taking the computer's name.",
    Incident.OFFER_DECLINED: "The guest declined the offer.",
}


def _failure_of(stopped: Stopped) -> Failure:
    match stopped.cause:
        case Cause.BAD_OFFER:
            return Failure(
                f"The host's offer was declined: {stopped.detail}", "Ask them to host again."
            )
        case Cause.NEWER_OFFER:
            return Failure(
                "The host's offer comes from a newer p2pfleet.", "Upgrade this one, and join again."
            )
        case Cause.GUEST_GONE:
            return Failure("The guest left without accepting this match.", "Host a new one.")
        case Cause.OTHER_FLEET:
            return Failure(
                "The saved fleet is not the one committed to in this match, so nothing was sent.",
                "Was the data folder damaged, or restored from a copy? "
                "`p2pfleet resume --discard` gives the match up.",
            )


class PendingDecision:
    """A question put to the player, who may take any time over it while the match goes on."""

    def __init__(self, participant: Participant) -> None:
        self._participant = participant
        self._question: Question | None = None
        self._task: asyncio.Task[Fleet | Salvo] | None = None

    def ask(self, question: Question | None) -> None:
        """Begin to ask the player this question, and withdraw any other."""
        if question is self._question:
            return
        if self._task:
            self._task.cancel()
        self._question, self._task = question, None
        if question:
            self._task = asyncio.create_task(self._decide(question))
            self._task.add_done_callback(lambda _: self._participant.controls.woken.set())

    def decision(self) -> Fleet | Salvo | None:
        """Return the fleet or salvo that the player has chosen, or None until they have."""
        return self._task.result() if self._task and self._task.done() else None

    def forced_decision(self, rng: Random) -> Fleet | Salvo:
        """Return the move to make when time is up: the player's so far, completed at random."""
        question, in_hand = self._question, self._participant.controls.in_hand()
        assert question
        self.ask(None)
        if isinstance(question, PlaceFleet):
            return in_hand if isinstance(in_hand, Fleet) else random_fleet(question.rules, rng)
        unshot, dead = question.knowledge.unshot(), question.knowledge.dead_water()
        marked = in_hand if isinstance(in_hand, tuple) else ()
        rng.shuffle(unshot)
        unshot.sort(key=lambda square: (square not in marked, square in dead))
        return tuple(unshot[: question.allowance])

    async def _decide(self, question: Question) -> Fleet | Salvo:
        if isinstance(question, PlaceFleet):
            return await self._participant.player.place(question.rules)
        return await self._participant.player.shoot(question.knowledge, question.allowance)


CONFIRM_WAIT = 5.0  # seconds that a finished seat waits to hear that its last entry arrived


@dataclass(frozen=True, slots=True)
class InTournament:
    """The organiser keeps the time, and says when the match is over."""

    organiser: str
    place: str  # the stem of the player's place


def is_players_name(name: str) -> bool:
    """Whether a person may play under this name, which rules out the computer's names.

    The organiser and each seat must agree on this, or an honest seat would lose on time.
    """
    return not level_called(name)


class Deadlines:
    """How long a seat waits: for a match to begin, for its opponent, and for its last entry."""

    def __init__(
        self, machine: Machine, participant: Participant, channel: Channel, session: Session
    ) -> None:
        self.delivering = False  # the match was resumed only to deliver its end
        self.met = False  # the opponent has been there at some time in this run
        self._participant, self._channel, self._session = participant, channel, session
        self._machine = machine
        self._pairing: bytes | None = None
        self._paired_at: float | None = None
        self._in_sync_at = machine.now()
        self._leaving = False
        self._leave_by: float | None = None

    def connected(self, pairing: bytes, now: float) -> None:
        if pairing != self._pairing:
            self._pairing, self._paired_at = pairing, now

    def leave(self) -> None:
        if self._leaving:
            self._leave_by = -inf  # asked twice: wait for nothing
        self._leaving = True

    def status(self, now: float) -> LinkStatus:
        """Return how the connection to the opponent stands.

        That is the link's status, unless the opponent has left, or stalls the comparing of chains.
        """
        status = self._channel.status()
        if self._session.in_sync:
            self._in_sync_at, self.met = now, True
        if self._session.peer_left:
            return LinkStatus(Contact.LEFT)
        if status.contact is Contact.CONNECTED and now - self._in_sync_at > TROUBLE_AFTER:
            return LinkStatus(Contact.WAITING)
        return status

    def give_up_at(self, clock: TurnClock | None) -> float:
        """Return when to stop waiting for the opponent.

        Heartbeats do not keep a seat waiting for an offer, an accept or an owed entry.
        """
        since, timeout = self._channel.heard_at(), self._participant.match_timeout
        if self._session.match is None:
            timeout = self._participant.lobby_timeout
            since = since if self._paired_at is None else self._paired_at
        elif clock:
            since = min(since, clock.late_since)
        return self._machine.deadline(since, timeout)

    def leave_at(self, now: float, *, stays: bool) -> float:
        """Return the time at which this seat may leave, which is infinite while it must stay.

        With `stays`, it remains after the match until it is told to leave.
        """
        match = self._session.match
        settled = match and match.audit.over and not self._session.offering
        if not (match and settled) or (self.delivering and not match.confirmed):
            return now if self._leaving else inf
        if stays and not self._leaving:
            return inf
        if match.confirmed or self._session.peer_left:
            return now
        if self._leave_by is None:
            self._leave_by = now + CONFIRM_WAIT
        return self._leave_by


GOODBYE_WAIT = 1.0  # seconds


@dataclass(frozen=True, slots=True)
class Outcome:
    state: SeatState | None  # of the last match that began
    failure: Failure | None = None
    refused: Refused | None = None
    timed_out: bool = False
    undelivered: bool = False  # the match is over, but the other seat may lack its last entry
    tournament: Tournament | None = None  # as it stood, if the player was in one
    place: str | None = None  # what `resume` takes up that tournament by, unless it is over
    discrepancies: tuple[Discrepancy, ...] = ()  # between its log and what the player knows


class Runner:
    """`start` is a host's terms, a match to take up again, or None for a guest."""

    def __init__(
        self,
        machine: Machine,
        participant: Participant,
        channel: Channel,
        start: Terms | Resumption | None,
        local: LocalOpponent | None = None,
        tournament: InTournament | None = None,
    ) -> None:
        self._machine, self._participant, self._channel = machine, participant, channel
        self._resumption = start if isinstance(start, Resumption) else None
        self._tournament = tournament
        local, place = local or LocalOpponent(), tournament.place if tournament else None
        self._writer = JournalWriter(machine.store, local, self._resumption, place)
        local = self._writer.opponent  # a resumed match has its own
        self._kind = participant.kind or _kind_of(local)
        self._times_opponent = self._kind is OpponentKind.NETWORK and not tournament
        self._session = Session(
            participant.name,
            (self._resumption and self._resumption.key)
            or participant.key
            or machine.store.identity(),
            start if isinstance(start, Terms) else None,
            entropy=machine.entropy,
            date=machine.date,
            taken=self._writer.is_taken,
            admits=lambda name: bool(local.level) or is_players_name(name),
        )
        self._pending = PendingDecision(participant)
        self._deadlines = Deadlines(machine, participant, channel, self._session)
        self._driver = ChannelDriver(machine, channel, participant.controls.woken)
        self._feed = WatcherFeed(channel.gallery)
        self._state: SeatState | None = None  # these two from the first match on
        self._clock: TurnClock | None = None
        self._status: LinkStatus | None = None  # as last shown
        self._overdue = False
        self._refused: Refused | None = None
        self._timed_out = False
        self._advise_at = inf  # if the opponent of a resumed match has not come by then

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
            self._pending.ask(None)
            await self._wait_for_goodbye_delivery()
        finally:
            self._pending.ask(None)
            self._writer.close()
        match = self._session.match
        undelivered = bool(match and match.audit.over and not match.confirmed)
        return Outcome(self._state, failure, self._refused, self._timed_out, undelivered)

    async def _play(self) -> None:
        if self._resumption:
            await self._resume(self._resumption)
        while True:
            for event in self._driver.events():
                await self._on_link(event)
            while self._participant.controls.pending:
                self._on_intention(self._participant.controls.pending.popleft())
            await self._take_decision()
            self._writer.remember(self._channel.address())
            clock_at, now = self._keep_time(), self._machine.now()
            if self._overdue and not self._participant.attended:
                self._stop_waiting()
            give_up_at = self._deadlines.give_up_at(self._clock if self._times_opponent else None)
            stays = self._participant.rematches or self._tournament is not None
            leave_at = self._deadlines.leave_at(now, stays=stays)
            self._timed_out |= now >= give_up_at
            if self._refused or self._timed_out or now >= leave_at:
                return
            await self._channel.flush()  # the opponent comes before any watcher
            self._feed.serve()
            until = min(leave_at, give_up_at, clock_at, self._advise(now))
            await self._driver.flush_and_wait(until)

    async def _resume(self, resumption: Resumption) -> None:
        """Take up a stored match where it was left.

        No view has the match yet, so all of this can be done in another thread.
        """
        stored, writer = resumption.stored, self._writer
        score = await self._driver.aside(lambda: writer.score_before(stored))
        resume = partial(self._session.resume, stored.audit, stored.file.secrets, score)
        self._carry_out(await self._driver.aside(resume))
        self._deadlines.delivering = stored.audit.over
        if source := resumption.completed_from:
            self._carry_out(self._session.confirm())
            self._participant.view.show(Notice(f"The rest of this match was taken from {source}"))
        elif self._times_opponent and stored.audit.match and not stored.audit.over:
            self._advise_at = self._machine.now() + TROUBLE_AFTER
        if stored.torn:
            self._participant.view.show(_TORN)

    def _advise(self, now: float) -> float:
        """Tell a player whose opponent has not come back how to finish from the opponent's record.

        They may have resumed an old copy of a match that has ended. Returns when to look again.
        """
        if now >= self._advise_at:
            self._advise_at = inf
            if not self._deadlines.met:
                advice = (
                    "If they have finished this match, leave, put their record in {}, and resume."
                )
                self._participant.view.show(Notice(advice.format(self._machine.store.records)))
        return self._advise_at

    async def _work_ahead(self, coming: bytes | Fleet, told_as: Progress) -> None:
        if work := self._session.slow_work(coming):
            self._participant.view.show(told_as)
            await self._driver.aside(work)

    async def _on_link(self, event: ChannelEvent) -> None:
        session = self._session
        self._writer.remember(self._channel.address())
        match event:
            case Connected(pairing, unconfirmed):
                self._deadlines.connected(pairing, self._machine.now())
                self._carry_out(session.connect(pairing, unconfirmed))
            case Received(message):
                await self._work_ahead(message, Progress.CHECKING)
                self._carry_out(session.receive(message))
            case GuessFailed(total):
                text = f"{counted(total, 'try', 'tries')} with a wrong code so far."
                self._participant.view.show(Notice(text, warning=True))
            case Refused():
                self._refused = event
            case Dismissed():
                self._deadlines.leave()

    def _on_intention(self, intention: Wish | Say) -> None:
        match intention:
            case Say(text):
                self._carry_out(self._session.say(text))
            case Wish.RESIGN:
                self._carry_out(self._session.resign())
            case Wish.REMATCH:
                self._carry_out(self._session.rematch())
            case Wish.STOP_WAITING if self._overdue:
                self._stop_waiting()
            case Wish.LEAVE:
                self._deadlines.leave()
                self._carry_out(self._session.rematch(wanted=False))

    async def _take_decision(self) -> None:
        session, decision = self._session, self._pending.decision()
        if decision is None and self._time_is_up():
            decision = self._pending.forced_decision(Random(self._machine.entropy(32)))
            self._participant.view.show(Progress.TIME_UP)
        try:
            if isinstance(decision, Fleet):
                await self._work_ahead(decision, Progress.PROVING)
                self._carry_out(session.place(decision))
            elif decision is not None:
                self._carry_out(session.shoot(decision))
        except (IllegalFleet, IllegalSalvo) as error:
            hint = "Nothing was signed; `p2pfleet resume` continues the match."
            raise Failure(f"The player's move was refused. {error}", hint) from error

    def _carry_out(self, effects: list[Effect]) -> None:
        show = self._participant.view.show
        self._update_state()
        for effect in effects:
            match effect:
                case Send(message):
                    self._channel.send(message)
                case Began(resumed):
                    self._channel.seat_taken()
                    self._seat(resumed)
                case Incident():
                    show(Notice(_INCIDENTS[effect], warning=True))
                case Stopped():
                    raise _failure_of(effect)
                case PlaceFleet() | Shoot():
                    pass  # asked below, where one that is no longer wanted is also withdrawn
                case _ if isinstance(effect, Storing):
                    self._writer.store(effect)
                case _:
                    show(effect)
        self._pending.ask(self._session.question)
        if match := self._session.match:
            self._feed.stored(match.audit, self._machine.now())

    def _seat(self, resumed: bool) -> None:
        """Set up the clock and the seat's state for a match that has just begun."""
        match, now = self._session.match, self._machine.now
        assert match
        self._clock = clock = TurnClock(match.seat)
        organiser = self._tournament.organiser if self._tournament else None

        def read_clock() -> Reading | None:
            reading = clock.read(now())
            return replace(reading, overdue=False) if reading and organiser else reading

        self._state = SeatState(
            match.seat,
            match.audit,
            self._kind,
            record=self._writer.record,
            organiser=organiser,
            clock=read_clock,
        )
        self._update_state()
        self._participant.view.show(Seated(self._state, resumed))

    def _update_state(self) -> None:
        """Bring the seat's state and clock up to date with the session, before the view is told."""
        session, state, now = self._session, self._state, self._machine.now()
        match = session.match
        if not (self._clock and state and match and state.audit is match.audit):
            return  # `_seat` is about to be called
        state.fleet, state.score = match.fleet, match.score
        state.opponent_ready, state.resigning = match.opponent_ready, match.secrets.resigning
        up = session.in_sync and self._deadlines.status(now).contact is Contact.CONNECTED
        up &= self._channel.heard_at() >= self._machine.woke_at()  # it may have gone meanwhile
        running = up and not (state.shared and match.audit.battle is None)  # friends place in turn
        running &= not self._participant.clock_waits()
        self._clock.follow(
            match.audit,
            now,
            deciding=bool(session.question),
            connected=running,
            patient_until=self._machine.patient_until(),
        )

    def _keep_time(self) -> float:
        """Show the link's status and an overdue opponent. Returns when to look again."""
        match, status = self._session.match, self._deadlines.status(now := self._machine.now())
        if match is None or self._clock is None:
            return inf
        self._update_state()
        if status != self._status and (self._participant.rematches or not match.confirmed):
            self._status = status
            self._participant.view.show(status)
        theirs = self._session.question is None
        due = inf if theirs and not self._times_opponent else self._clock.due()
        was_overdue, self._overdue = self._overdue, theirs and now >= due
        if self._overdue and not was_overdue:
            self._participant.view.show(Progress.OVERDUE)
        return inf if self._overdue else due

    def _time_is_up(self) -> bool:
        """Whether this seat's own player has run out of time for the move that is asked of them."""
        clock, asked = self._clock, self._session.question
        return bool(clock and asked and self._machine.now() >= clock.due())

    def _stop_waiting(self) -> None:
        if self._deadlines.met:  # otherwise it may be this seat that left
            self._writer.note_leaving()
        self._timed_out = True

    async def _wait_for_goodbye_delivery(self) -> None:
        """Stay a moment so that the last messages arrive, unless nobody is listening."""
        now = self._machine.now
        listening = self._deadlines.status(now()).contact is Contact.CONNECTED
        goodbye_by = now() + (GOODBYE_WAIT if listening else 0)
        self._feed.close(now())
        while True:
            self._channel.events()
            self._feed.serve()
            await self._channel.flush()
            until = max(-inf if self._channel.delivered() else goodbye_by, self._feed.stay_until())
            if now() >= until:
                return
            await self._driver.flush_and_wait(until)


def _kind_of(opponent: LocalOpponent) -> OpponentKind:
    if opponent.level:
        return OpponentKind.COMPUTER
    return OpponentKind.FRIEND if opponent.friend else OpponentKind.NETWORK
