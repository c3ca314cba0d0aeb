"""Runs a player's side of a tournament: it waits between rounds, and gives each pairing to an
ordinary `Runner`, on a channel that leads through the organiser."""

from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf

from msgspec.structs import replace as amended

from p2pfleet.failure import Failure
from p2pfleet.play.channel import TROUBLE_AFTER, ChannelDriver, Dismissed
from p2pfleet.play.events import BetweenMatches, LinkStatus, OrganiserMissing
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.pairing_seat import Observer, PairingChannel
from p2pfleet.play.participant import Controls, Machine, Participant, Say, Wish
from p2pfleet.play.runner import GOODBYE_WAIT, InTournament, Outcome, Runner
from p2pfleet.play.tournament_witness import Witness
from p2pfleet.play.wire import Wire
from p2pfleet.store.journal import NeverBegan
from p2pfleet.store.notes import OrganisersWord
from p2pfleet.store.tournament_copies import Owner, PlayerCopy
from p2pfleet.store.tournaments import Place, PlaceFile, has_place, place_stem, read_place
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.endpoint import Connected, Received, Refused
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.tournament.client import (
    AlreadyBegun,
    ClientEffect,
    NotInTheLog,
    TournamentClient,
    UnsoundEntry,
)
from p2pfleet_protocol.tournament.countdown import Countdown, countdown_in
from p2pfleet_protocol.tournament.evidence import contradicts, proof_in
from p2pfleet_protocol.tournament.log import MAX_PLAYERS, Basis, Decided
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    NotAdmitted,
    Objection,
    PairingClosed,
    Waiting,
)
from p2pfleet_protocol.tournament.state import Pairing

_ADMISSION_WAIT = 30.0  # seconds from connecting; a second copy of a key is held for ten
_MISSING_AFTER = 10.0  # seconds that a resumed player looks for the organiser before being told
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


class TournamentRunner:
    """Takes one player through a tournament.

    A player who resumes brings their `place`. One who joins gets a place on being admitted.
    """

    def __init__(
        self, machine: Machine, participant: Participant, wire: Wire, place: Place | None = None
    ) -> None:
        assert isinstance(wire.link, GuestLink)
        assert wire.link.hub
        self._machine, self._participant, self._wire = machine, participant, wire
        self._link, self._id = wire.link, wire.link.hub
        key = participant.key or machine.store.identity()
        owner = Owner(participant.name, key.public_key().public_bytes_raw())
        self._client = TournamentClient(participant.name, key, person=participant.attended)
        self._witness = Witness(PlayerCopy.of(machine.store, self._id, owner.key), owner)
        self._driver = ChannelDriver(machine, wire, participant.controls.woken)
        self._held = ExitStack()
        self._stem = place_stem(self._id, owner.key)
        self._place, self._file = place, read_place(place.path) if place else None
        self._entered_before = has_place(machine.store, self._stem)
        self._channel: PairingChannel | None = None  # these two while a runner plays
        self._observer: Observer | None = None
        self._controls = Controls()  # the runner's
        self._controls.woken = participant.controls.woken
        self._controls.in_hand = lambda: participant.controls.in_hand()
        self._countdown: Countdown | None = None
        self._noted: dict[bytes, Decided] = {}  # by the pairing's id
        self._noted_at = b""  # the log's head when those were last brought up to date
        self._shown: LinkStatus | None = None  # None when the view has to be told again
        self._connected_at = inf
        self._missing_at = machine.now() + _MISSING_AFTER if self._file else inf
        self._outcome = Outcome(None)
        self._leaving = self._giving_up_the_place = False

    async def run(self) -> Outcome:
        """Play each pairing as it comes, until there is a champion or the player leaves."""
        with self._held:
            try:
                await self._take_part()
            except Failure as failure:
                self._fail(failure)
            if self._place and (self._giving_up_the_place or self._is_over()):
                self._place.forget()
            await self._say_goodbye()
        player = self._client.player
        if player and player.removed:
            self._fail(_failure_of(NotAdmitted(Objection.REMOVED), player.name))
        return replace(
            self._outcome,
            tournament=self._client.tournament if player else None,
            place=self._place.stem if self._place and self._place.path.exists() else None,
            discrepancies=tuple(self._witness.found),
        )

    async def _take_part(self) -> None:
        while True:
            self._read()
            self._note_results()
            self._show()
            if not self._leaving and (pairing := self._to_play()):
                await self._play(pairing)
                self._shown = None
            elif self._leaving or self._is_over():
                return
            else:
                await self._driver.flush_and_wait(min(self._give_up_at(), self._missing_at))

    def _is_over(self) -> bool:
        player = self._client.player
        return bool(player and (player.removed or self._client.tournament.champion))

    def _fail(self, failure: Failure) -> None:
        self._outcome = replace(self._outcome, failure=self._outcome.failure or failure)
        self._stop()

    def _stop(self) -> None:
        if self._channel and not self._leaving:
            self._controls.send(Wish.LEAVE)
        self._leaving = True

    def _give_up_at(self) -> float:
        """Return when to stop waiting for the organiser.

        Whoever has a place waits as long as they would for an opponent.
        """
        deadline, heard_at = self._machine.deadline, self._wire.heard_at()
        if self._is_over():
            return deadline(heard_at, TROUBLE_AFTER)
        if self._file or self._entered_before:
            return deadline(heard_at, self._participant.match_timeout)
        admitted_by = deadline(self._connected_at, _ADMISSION_WAIT)
        return min(deadline(heard_at, self._participant.lobby_timeout), admitted_by)

    # What comes from the organiser and from the player

    def _read(self) -> None:
        """Take what has come from the link and from the player."""
        client = self._client
        for event in self._driver.events():
            match event:
                case Connected(secret, unconfirmed):
                    self._connected_at = min(self._connected_at, self._machine.now())
                    self._countdown = None
                    self._carry_out(client.connect(secret, unconfirmed))
                case Received(message):
                    self._carry_out(client.receive(message))
                case Refused():
                    self._outcome = replace(self._outcome, refused=event)
                    self._stop()
        if client.admitted and self._place and client.tournament.id == self._id:
            self._witness.follow(client.tournament)
        if self._is_wronged():
            self._carry_out(client.stand_up())
        while self._participant.controls.pending:
            self._on_intention(self._participant.controls.pending.popleft())
        if self._machine.now() >= self._give_up_at():
            self._outcome = replace(self._outcome, timed_out=not self._is_over())
            self._stop()

    def _is_wronged(self) -> bool:
        """Whether the match in hand has a winner, and the log says something else."""
        seated, state = self._client.seated, self._observer and self._observer.state
        if not (seated and seated.first_result and state):
            return False
        return bool(proof := proof_in(state.audit)) and contradicts(seated.first_result, proof)

    def _on_intention(self, intention: Wish | Say) -> None:
        match intention:
            case Wish.LEAVE | Wish.DISCARD_PLACE:
                self._giving_up_the_place |= intention is Wish.DISCARD_PLACE
                self._stop()
            case Wish.BACK:
                self._carry_out(self._client.player_acted())
                self._shown = None
            case Wish.REMATCH | Wish.STOP_WAITING:
                pass  # the organiser decides both
            case _ if self._channel:
                self._controls.send(intention)

    def _carry_out(self, effects: list[ClientEffect]) -> None:
        tournament = self._client.tournament
        for effect in effects:
            match effect:
                case Send(message):
                    self._wire.send(message)
                case Connected() | Received() if self._channel:
                    self._channel.unread.append(effect)
                case PairingClosed() if self._channel:
                    self._channel.unread.append(Dismissed())
                case Waiting():
                    self._countdown = countdown_in(effect, tournament, self._machine.now())
                    self._shown = None
                case AlreadyBegun():
                    sentence = "Your match has begun, but its secrets are not in this data folder."
                    self._fail(Failure(sentence, _ASK_FOR_A_REPLAY))
                case Admitted() if tournament.id == self._id:
                    self._shown, self._missing_at = None, inf  # the log may have gone back
                    self._take_place()
                case Admitted() | NotInTheLog() | UnsoundEntry():
                    self._fail(self._bad_log(effect))
                case NotAdmitted():
                    self._giving_up_the_place |= effect.objection is Objection.REMOVED
                    self._fail(_failure_of(effect, self._participant.name))

    def _bad_log(self, effect: Admitted | NotInTheLog | UnsoundEntry) -> Failure:
        """Keep the evidence of a log that the player cannot go on with, and say what is wrong."""
        tournament, name = self._client.tournament, self._participant.name
        copy = self._witness.copy.path
        hint = f"To show it, give `p2pfleet standings` the organiser's folder and {copy}"
        is_the_same = bool(tournament.entries) and tournament.id == self._id
        if isinstance(effect, UnsoundEntry):
            if is_the_same:
                self._witness.keep_unsound(tournament, effect.entry)
            number = len(tournament.entries) + 1
            return Failure(f"The organiser's log is damaged: entry {number} {effect.fault}.", hint)
        if is_the_same:
            self._witness.follow(tournament)
        if isinstance(effect, NotInTheLog):
            return Failure(f"The organiser's log does not have {name} under your key.", hint)
        return Failure("The organiser has sent the log of another tournament.", hint)

    # The player's place

    def _take_place(self) -> None:
        tournament, player = self._client.tournament, self._client.player
        link, address = self._link.secret, self._wire.address()
        assert player
        assert link
        assert address
        if self._place is None:
            self._place = Place(self._machine.store, self._stem)
            self._held.callback(self._place.close)
            self._file = read_place(self._place.path)
        organiser, pairing = tournament.founded.name, self._file.pairing if self._file else None
        self._save(
            PlaceFile(tournament.id, organiser, player.name, player.key, link, address, pairing)
        )
        self._link.admitted = True

    def _save(self, file: PlaceFile) -> None:
        assert self._place
        if file != self._file:
            self._place.save(file)
            self._file = file

    def _note_results(self) -> None:
        """Let the history know how the organiser decided matches whose records give no result."""
        player, place = self._client.player, self._place
        tournament = self._client.tournament
        if not (player and place and self._client.admitted) or tournament.head == self._noted_at:
            return
        self._noted_at = tournament.head
        for pairing in tournament.pairings:
            result = pairing.result if pairing.seat_of(player) else None
            if result and not result.basis.proved and self._noted.get(pairing.id) != result:
                self._noted[pairing.id] = result
                word = OrganisersWord(result.winner, void=result.basis is Basis.VOID)
                place.note_result(pairing.id, word)

    def _show(self) -> None:
        client, status, show = self._client, self._wire.status(), self._participant.view.show
        player, news = client.player, client.take_news()
        if player and (news or not self._shown or status.contact is not self._shown.contact):
            self._shown, found = status, tuple(self._witness.found)
            show(
                BetweenMatches(
                    client.tournament, player, news, status, client.idle, self._countdown, found
                )
            )
        if self._file and self._machine.now() >= self._missing_at:
            self._missing_at = inf
            show(OrganiserMissing(self._file.organiser))

    # The player's matches

    def _to_play(self) -> Pairing | None:
        """Return the pairing to take a seat in. The last one begun may have ended meanwhile."""
        client, file = self._client, self._file
        if not (client.admitted and self._place and file):
            return None
        begun = client.tournament.pairing_with_id(file.pairing) if file.pairing else None
        if begun and begun.result and self._place.match_of(begun.id):
            return begun
        return client.due

    async def _play(self, pairing: Pairing) -> None:
        """Play a pairing until the organiser closes it, or the player leaves."""
        client, place = self._client, self._place
        assert place
        assert self._file
        assert client.player
        hosts = pairing.seat_of(client.player) is Seat.HOST
        self._save(amended(self._file, pairing=pairing.id))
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
            runner = self._seat(pairing, start, place)
            outcome = await runner.run()
        closed, client.seated = client.seated is None, None
        self._channel = self._observer = None
        self._controls.pending.clear()
        self._outcome = replace(self._outcome, state=outcome.state or self._outcome.state)
        if outcome.failure:
            raise outcome.failure
        if outcome.state:
            self._witness.keep_record(pairing, outcome.state.audit)
        if closed:
            if not self._leaving and (decided := client.tournament.pairing_with_id(pairing.id)):
                self._witness.check(decided, outcome.state.audit if outcome.state else None)
            self._save(amended(self._file, pairing=None))

    def _clock_fired(self) -> None:
        """Count a turn that the clock fired.

        After three, a program loses the match as anyone does. It is back at once, since nobody is
        there to say so.
        """
        self._carry_out(self._client.clock_fired())
        if self._client.idle and self._participant.is_program:
            self._carry_out(self._client.player_acted())

    def _seat(self, pairing: Pairing, start: Terms | Resumption | None, place: Place) -> Runner:
        """Return a runner for the pairing, on a channel that leads through the organiser."""
        client = self._client
        self._observer = observer = Observer(
            self._participant,
            acted=lambda: self._carry_out(client.player_acted()),
            clock_fired=self._clock_fired,
        )
        participant = replace(
            self._participant,
            player=observer,
            view=observer,
            controls=self._controls,
            rematches=False,
            lobby_timeout=None,
            match_timeout=None,
        )
        self._channel = channel = PairingChannel(
            self._wire, self._read, lambda message: self._carry_out(client.relay(message))
        )
        self._carry_out(client.sit(pairing, resumed=isinstance(start, Resumption)))
        tournament = InTournament(client.tournament.founded.name, place.stem)
        return Runner(self._machine, participant, channel, start, tournament=tournament)

    async def _say_goodbye(self) -> None:
        self._carry_out(self._client.leave())
        until = min(self._machine.now() + GOODBYE_WAIT, self._wire.heard_at() + TROUBLE_AFTER)
        await self._wire.flush()
        while not self._wire.delivered() and self._machine.now() < until:
            await self._driver.flush_and_wait(until)
            self._wire.events()
        await self._wire.flush()
