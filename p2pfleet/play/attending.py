"""Runs a player's side of a tournament: it waits between rounds, and gives each pairing to an
ordinary `Runner`, on a channel that leads through the organiser."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf
from typing import Any

from msgspec.structs import replace as amended

from p2pfleet.failure import Failure
from p2pfleet.play.channel import TROUBLE_AFTER, ChannelDriver, ChannelEvent, Dismissed
from p2pfleet.play.events import BetweenMatches, Event, LinkStatus, Progress, Seated, View
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.participant import Controls, Machine, Participant, Wish
from p2pfleet.play.runner import GOODBYE_WAIT, Outcome, Runner
from p2pfleet.play.wire import Wire
from p2pfleet.store.journal import NeverBegan
from p2pfleet.store.tournaments import Place, PlaceFile, place_stem, read_place, unfinished_match
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.endpoint import Connected, Received, Refused
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.tournament.attendee import Attendee, AttendeeEffect, Learnt
from p2pfleet_protocol.tournament.log import MAX_PLAYERS, Fact
from p2pfleet_protocol.tournament.messages import Admitted, NotAdmitted, Objection
from p2pfleet_protocol.tournament.state import Pairing

_ADMISSION_WAIT = 30.0  # seconds from connecting; a second copy of a key is held for ten


def _failure_of(refusal: NotAdmitted, name: str) -> Failure:
    holder = printable(refusal.holder[:MAX_NAME])
    match refusal.objection:
        case Objection.FULL:
            sentence = f"That tournament is full: it has {MAX_PLAYERS} players."
            return Failure(sentence, "Ask the organiser whether someone can make way.")
        case Objection.BAD_NAME:
            return Failure(f"Nobody can enter as {name}.", "Join again with another --name.")
        case Objection.NAME_TAKEN:
            sentence = f"Someone else has entered as {holder}."
            return Failure(sentence, "Join again with another --name.")
        case Objection.KEY_TAKEN:
            return Failure(
                f"Your key is already in that tournament, as {holder}.",
                "If that is you, close the other p2pfleet and join under that name. If not, you "
                "share a data folder or a copy of one: join with --player NAME for your own key.",
            )
        case Objection.REMOVED:
            return Failure("The organiser has removed you from the tournament.")
        case Objection.OVER:
            return Failure("That tournament is over.")


class _PairingChannel:
    """The link to the organiser, as one pairing's runner sees it."""

    def __init__(self, wire: Wire, read: Callable[[], None], send: Callable[[bytes], None]) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.gallery: Gallery | None = None
        self.unread: list[ChannelEvent] = []
        self._wire, self._read, self._send = wire, read, send

    def events(self) -> list[ChannelEvent]:
        self._read()
        events, self.unread = self.unread, []
        return events

    def send(self, message: bytes) -> None:
        self._send(message)

    async def flush(self) -> None:
        await self._wire.flush()

    def due(self) -> float:
        return self._wire.due()

    def delivered(self) -> bool:
        return True  # the link outlasts the runner

    def heard_at(self) -> float:
        return self._wire.heard_at()

    def status(self) -> LinkStatus:
        return self._wire.status()

    def address(self) -> Address | None:
        return self._wire.address()

    def seat_taken(self) -> None:
        pass


class _PairingView:
    """Stands before the player's view. Only the organiser says that an opponent is out of time."""

    def __init__(self, view: View, organiser: str) -> None:
        self._view, self._organiser = view, organiser

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            event.state.organiser, clock = self._organiser, event.state.clock
            event.state.clock = lambda: (read := clock()) and replace(read, overdue=False)
        if event is not Progress.OVERDUE:
            self._view.show(event)


class Attending:
    """`place` is held if the player resumes; one who joins gets a place on being admitted."""

    def __init__(
        self, machine: Machine, participant: Participant, wire: Wire, place: Place | None = None
    ) -> None:
        self._machine, self._participant, self._wire = machine, participant, wire
        key = participant.key or machine.store.identity()
        self._attendee = Attendee(participant.name, key, person=participant.attended)
        self._driver = ChannelDriver(machine, wire, participant.controls.woken)
        self._held = ExitStack()
        self._place, self._file = place, place and read_place(place.path)
        self._channel: _PairingChannel | None = None  # while a runner plays
        self._controls = Controls()  # the runner's
        self._controls.woken = participant.controls.woken
        self._controls.in_hand = lambda: participant.controls.in_hand()
        self._played: bytes | None = None  # the id of the last pairing that needs nothing more
        self._news: list[Fact] = []  # held back during a match
        self._shown: LinkStatus | None = None
        self._connected_at = inf
        self._outcome = Outcome(None)
        self._leaving = False

    async def run(self) -> Outcome:
        """Until there is a champion, or the player leaves."""
        with self._held:
            try:
                while True:
                    self._read()
                    if not self._leaving and (pairing := self._to_play()):
                        self._show()
                        await self._play(pairing)
                        self._shown = None
                        continue
                    self._show()
                    if self._leaving or self._is_over():
                        break
                    await self._driver.rest(self._give_up_at())
            except Failure as failure:
                self._stop(failure=failure)
            if self._place and self._is_over():
                self._place.forget()
            await self._say_goodbye()
        player = self._attendee.player
        if player and player.removed:
            self._stop(failure=_failure_of(NotAdmitted(Objection.REMOVED), player.name))
        place = self._place.path.stem if self._place and self._place.path.exists() else None
        tournament = self._attendee.tournament if player else None
        return replace(self._outcome, tournament=tournament, place=place)

    def _is_over(self) -> bool:
        player = self._attendee.player
        return bool(player and (player.removed or self._attendee.tournament.champion))

    def _stop(self, **why: Any) -> None:
        self._outcome = replace(self._outcome, **why)
        if self._channel and not self._leaving:
            self._controls.send(Wish.LEAVE)
        self._leaving = True

    def _give_up_at(self) -> float:
        heard_at, participant = self._wire.heard_at(), self._participant
        if self._is_over():
            return heard_at + TROUBLE_AFTER
        if self._file:
            return heard_at + (participant.match_timeout or inf)
        return min(
            heard_at + (participant.lobby_timeout or inf), self._connected_at + _ADMISSION_WAIT
        )

    def _read(self) -> None:
        """Take what has come from the link and from the player."""
        attendee, seated = self._attendee, self._attendee.seated
        for event in self._driver.events():
            match event:
                case Connected(secret):
                    self._connected_at = min(self._connected_at, self._machine.now())
                    self._carry_out(attendee.connect(secret))
                case Received(message):
                    self._carry_out(attendee.receive(message))
                case Refused():
                    self._stop(refused=event)
        if self._channel and seated and not attendee.seated:
            self._channel.unread.append(Dismissed())
        while self._participant.controls.pending:
            intention = self._participant.controls.pending.popleft()
            if intention is Wish.LEAVE:
                self._stop()
            elif self._channel and intention not in (Wish.REMATCH, Wish.STOP_WAITING):
                self._controls.send(intention)
        if self._machine.now() >= self._give_up_at():
            self._stop(timed_out=not self._is_over())

    def _carry_out(self, effects: list[AttendeeEffect]) -> None:
        for effect in effects:
            match effect:
                case Send(message):
                    self._wire.send(message)
                case Connected() | Received() if self._channel:
                    self._channel.unread.append(effect)
                case Learnt(fact, news=True):
                    self._news.append(fact)
                case Admitted():
                    self._take_place()
                case NotAdmitted():
                    if effect.objection is Objection.REMOVED and self._place:
                        self._place.forget()
                    self._stop(failure=_failure_of(effect, self._participant.name))

    def _take_place(self) -> None:
        tournament, player = self._attendee.tournament, self._attendee.player
        link, address = self._wire.link.secret, self._wire.address()
        assert player
        assert link
        assert address
        if self._place is None:
            self._place = Place(self._machine.store, place_stem(tournament.id, player.key))
            self._held.callback(self._place.close)
            self._file = read_place(self._place.path)
        organiser, match = tournament.founded.name, self._file.match if self._file else None
        self._save(
            PlaceFile(tournament.id, organiser, player.name, player.key, link, address, match)
        )

    def _save(self, file: PlaceFile) -> None:
        assert self._place
        if file != self._file:
            self._place.save(file)
            self._file = file

    def _show(self) -> None:
        status, player = self._wire.status(), self._attendee.player
        if player and (self._news or not self._shown or status.contact is not self._shown.contact):
            news, self._news, self._shown = tuple(self._news), [], status
            tournament = self._attendee.tournament
            self._participant.view.show(BetweenMatches(tournament, player, news, status))

    def _to_play(self) -> Pairing | None:
        """First the last one begun, which may have ended while this player was away."""
        attendee, file = self._attendee, self._file
        if not (attendee.admitted and self._place and file):
            return None
        if file.match and file.match[0] != self._played:
            begun = (one for one in attendee.tournament.pairings if one.id == file.match[0])
            if (pairing := next(begun, None)) is None:  # the organiser's log has gone back
                self._place.forget_match()
            elif pairing.result is None or unfinished_match(self._machine.store, file):
                return pairing
            self._played = file.match[0]
        return attendee.due if attendee.due and attendee.due.id != self._played else None

    async def _play(self, pairing: Pairing) -> None:
        attendee, store = self._attendee, self._machine.store
        assert self._place
        assert self._file
        assert attendee.player
        seat = pairing.seat_of(attendee.player)
        self._save(file := amended(self._file, match=(pairing.id, seat)))
        # The organiser keeps the time, so the runner never gives up on the opponent.
        participant = replace(
            self._participant,
            view=_PairingView(self._participant.view, attendee.tournament.founded.name),
            controls=self._controls,
            rematches=False,
            lobby_timeout=None,
            match_timeout=None,
            attended=True,
        )
        with ExitStack() as opened:
            start: Terms | Resumption | None = None
            if stem := unfinished_match(store, file):
                journal = opened.enter_context(closing(store.journal(stem)))
                try:
                    start = Resumption(journal, await self._driver.aside(journal.load))
                except NeverBegan:
                    journal.forget()
            if start is None and seat is Seat.HOST:
                start = pairing.terms
            self._channel = channel = _PairingChannel(
                self._wire, self._read, lambda message: self._carry_out(attendee.relay(message))
            )
            self._carry_out(attendee.sit(pairing))
            outcome = await Runner(self._machine, participant, channel, start).run()
        closed, attendee.seated, self._channel = attendee.seated is None, None, None
        self._controls.pending.clear()
        self._outcome = replace(self._outcome, state=outcome.state or self._outcome.state)
        if outcome.failure:
            raise outcome.failure
        if closed:
            self._place.forget_match()
        if closed or not outcome.undelivered:
            self._played = pairing.id

    async def _say_goodbye(self) -> None:
        self._carry_out(self._attendee.leave())
        until = min(self._machine.now() + GOODBYE_WAIT, self._wire.heard_at() + TROUBLE_AFTER)
        await self._wire.flush()
        while not self._wire.delivered() and self._machine.now() < until:
            await self._driver.rest(until)
            self._wire.events()
        await self._wire.flush()
