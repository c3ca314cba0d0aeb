"""Runs a player's side of a tournament: it waits between rounds, and gives each pairing to an
ordinary `Runner`, on a channel that leads through the organiser."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf

from msgspec.structs import replace as amended

from p2pfleet.failure import Failure
from p2pfleet.play.channel import TROUBLE_AFTER, ChannelDriver, ChannelEvent, Dismissed
from p2pfleet.play.events import BetweenMatches, LinkStatus
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.participant import Controls, Machine, Participant, Wish
from p2pfleet.play.runner import GOODBYE_WAIT, InTournament, Outcome, Runner
from p2pfleet.play.wire import Wire
from p2pfleet.store.journal import NeverBegan
from p2pfleet.store.tournaments import Place, PlaceFile, place_stem, read_place
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.endpoint import Connected, Received, Refused
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.tournament.client import AlreadyBegun, ClientEffect, TournamentClient
from p2pfleet_protocol.tournament.log import MAX_PLAYERS
from p2pfleet_protocol.tournament.messages import Admitted, NotAdmitted, Objection, PairingClosed
from p2pfleet_protocol.tournament.state import Pairing

_ADMISSION_WAIT = 30.0  # seconds from connecting; a second copy of a key is held for ten
_ASK_FOR_A_REPLAY = "Ask the organiser to replay that match, and then resume."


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


class TournamentRunner:
    """`place` is held if the player resumes; one who joins gets a place on being admitted."""

    def __init__(
        self, machine: Machine, participant: Participant, wire: Wire, place: Place | None = None
    ) -> None:
        self._machine, self._participant, self._wire = machine, participant, wire
        key = participant.key or machine.store.identity()
        self._client = TournamentClient(participant.name, key, person=participant.attended)
        self._driver = ChannelDriver(machine, wire, participant.controls.woken)
        self._held = ExitStack()
        self._place, self._file = place, read_place(place.path) if place else None
        self._channel: _PairingChannel | None = None  # while a runner plays
        self._controls = Controls()  # the runner's
        self._controls.woken = participant.controls.woken
        self._controls.in_hand = lambda: participant.controls.in_hand()
        self._shown: LinkStatus | None = None
        self._connected_at = inf
        self._outcome = Outcome(None)
        self._leaving = self._removed = False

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
                    await self._driver.flush_and_wait(self._give_up_at())
            except Failure as failure:
                self._fail(failure)
            if self._place and (self._removed or self._is_over()):
                self._place.forget()
            await self._say_goodbye()
        player = self._client.player
        if player and player.removed:
            self._fail(_failure_of(NotAdmitted(Objection.REMOVED), player.name))
        place = self._place.stem if self._place and self._place.path.exists() else None
        tournament = self._client.tournament if player else None
        return replace(self._outcome, tournament=tournament, place=place)

    def _is_over(self) -> bool:
        player = self._client.player
        return bool(player and (player.removed or self._client.tournament.champion))

    def _fail(self, failure: Failure) -> None:
        self._outcome = replace(self._outcome, failure=failure)
        self._stop()

    def _stop(self) -> None:
        if self._channel and not self._leaving:
            self._controls.send(Wish.LEAVE)
        self._leaving = True

    def _give_up_at(self) -> float:
        deadline, heard_at = self._machine.deadline, self._wire.heard_at()
        if self._is_over():
            return deadline(heard_at, TROUBLE_AFTER)
        if self._file:
            return deadline(heard_at, self._participant.match_timeout)
        admitted_by = deadline(self._connected_at, _ADMISSION_WAIT)
        return min(deadline(heard_at, self._participant.lobby_timeout), admitted_by)

    def _read(self) -> None:
        """Take what has come from the link and from the player."""
        client = self._client
        for event in self._driver.events():
            match event:
                case Connected(secret, unconfirmed):
                    self._connected_at = min(self._connected_at, self._machine.now())
                    self._carry_out(client.connect(secret, unconfirmed))
                case Received(message):
                    self._carry_out(client.receive(message))
                case Refused():
                    self._outcome = replace(self._outcome, refused=event)
                    self._stop()
        while self._participant.controls.pending:
            intention = self._participant.controls.pending.popleft()
            if intention is Wish.LEAVE:
                self._stop()
            elif self._channel and intention not in (Wish.REMATCH, Wish.STOP_WAITING):
                self._controls.send(intention)
        if self._machine.now() >= self._give_up_at():
            self._outcome = replace(self._outcome, timed_out=not self._is_over())
            self._stop()

    def _carry_out(self, effects: list[ClientEffect]) -> None:
        for effect in effects:
            match effect:
                case Send(message):
                    self._wire.send(message)
                case Connected() | Received() if self._channel:
                    self._channel.unread.append(effect)
                case PairingClosed() if self._channel:
                    self._channel.unread.append(Dismissed())
                case AlreadyBegun():
                    sentence = "Your match has begun, but its secrets are not in this data folder."
                    self._fail(Failure(sentence, _ASK_FOR_A_REPLAY))
                case Admitted():
                    self._shown = None  # the log may have gone back
                    self._take_place()
                case NotAdmitted():
                    self._removed = effect.objection is Objection.REMOVED
                    self._fail(_failure_of(effect, self._participant.name))

    def _take_place(self) -> None:
        tournament, player = self._client.tournament, self._client.player
        link, address = self._wire.link.secret, self._wire.address()
        assert player
        assert link
        assert address
        if self._place is None:
            self._place = Place(self._machine.store, place_stem(tournament.id, player.key))
            self._held.callback(self._place.close)
            self._file = read_place(self._place.path)
        organiser, pairing = tournament.founded.name, self._file.pairing if self._file else None
        self._save(
            PlaceFile(tournament.id, organiser, player.name, player.key, link, address, pairing)
        )

    def _save(self, file: PlaceFile) -> None:
        assert self._place
        if file != self._file:
            self._place.save(file)
            self._file = file

    def _show(self) -> None:
        status, player, news = self._wire.status(), self._client.player, self._client.take_news()
        if player and (news or not self._shown or status.contact is not self._shown.contact):
            self._shown = status
            tournament = self._client.tournament
            self._participant.view.show(BetweenMatches(tournament, player, news, status))

    def _to_play(self) -> Pairing | None:
        """First the last one begun, which may have ended while this player was away."""
        client, file = self._client, self._file
        if not (client.admitted and self._place and file):
            return None
        begun = client.tournament.pairing_with_id(file.pairing) if file.pairing else None
        if begun and begun.result and self._place.match_of(begun.id):
            return begun
        return client.due

    async def _play(self, pairing: Pairing) -> None:
        """Until the organiser closes it, or the player leaves."""
        client, place = self._client, self._place
        assert place
        assert self._file
        assert client.player
        hosts = pairing.seat_of(client.player) is Seat.HOST
        tournament = InTournament(client.tournament.founded.name, place.stem)
        self._save(amended(self._file, pairing=pairing.id))
        participant = replace(
            self._participant,
            controls=self._controls,
            rematches=False,
            lobby_timeout=None,
            match_timeout=None,
        )
        with ExitStack() as opened:
            start: Terms | Resumption | None = pairing.terms if hosts else None
            if stem := place.match_of(pairing.id):
                journal = opened.enter_context(closing(self._machine.store.journal(stem)))
                try:
                    start = Resumption(journal, await self._driver.aside(journal.load))
                except NeverBegan:
                    journal.forget()
                except Failure as failure:
                    if pairing.result is None:
                        raise Failure(failure.sentence, _ASK_FOR_A_REPLAY) from failure
                    self._save(amended(self._file, pairing=None))
                    return
            self._channel = channel = _PairingChannel(
                self._wire, self._read, lambda message: self._carry_out(client.relay(message))
            )
            self._carry_out(client.sit(pairing, resumed=isinstance(start, Resumption)))
            runner = Runner(self._machine, participant, channel, start, tournament=tournament)
            outcome = await runner.run()
        closed, client.seated, self._channel = client.seated is None, None, None
        self._controls.pending.clear()
        self._outcome = replace(self._outcome, state=outcome.state or self._outcome.state)
        if outcome.failure:
            raise outcome.failure
        if closed:
            self._save(amended(self._file, pairing=None))

    async def _say_goodbye(self) -> None:
        self._carry_out(self._client.leave())
        until = min(self._machine.now() + GOODBYE_WAIT, self._wire.heard_at() + TROUBLE_AFTER)
        await self._wire.flush()
        while not self._wire.delivered() and self._machine.now() < until:
            await self._driver.flush_and_wait(until)
            self._wire.events()
        await self._wire.flush()
