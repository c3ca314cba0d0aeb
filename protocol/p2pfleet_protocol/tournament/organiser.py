"""The organiser's side of a tournament, with no I/O: messages, rulings and time in, effects out.

Carry each list of effects out in order, and stop if a store fails: nothing is sent or shown before
it is stored.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.referee import SlowWork
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.hub import ConnectionClosed, ConnectionOpened, HubEvent, MessageArrived
from p2pfleet_protocol.tournament.admission import NamePolicy
from p2pfleet_protocol.tournament.attendance import Attendance
from p2pfleet_protocol.tournament.countdown import Countdown, countdown_in
from p2pfleet_protocol.tournament.intermission import Intermission
from p2pfleet_protocol.tournament.log import (
    LOG_FORMAT,
    Basis,
    Concluded,
    Decided,
    Entered,
    Fact,
    Format,
    Removed,
    Replayed,
    Round,
    sign_fact,
)
from p2pfleet_protocol.tournament.matches import Matches
from p2pfleet_protocol.tournament.messages import (
    MAX_AWAITED,
    Attention,
    Enter,
    FromPlayer,
    Greeting,
    Leave,
    Logged,
    Relayed,
    Waiting,
)
from p2pfleet_protocol.tournament.relay import Holdup, RelayEffect
from p2pfleet_protocol.tournament.schedule import next_step
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament
from p2pfleet_protocol.tournament.stopwatch import Stopwatch
from p2pfleet_protocol.tournament.switchboard import Client, Switchboard, SwitchboardEffect


@dataclass(frozen=True, slots=True)
class ExtendLog:
    entry: bytes
    fact: Fact


@dataclass(frozen=True, slots=True)
class ReplaceLog:
    """Write the log anew, in one step. It has moved to a later format, so its header changes."""

    log: bytes


OrganiserEffect = ExtendLog | ReplaceLog | SwitchboardEffect | RelayEffect


class NotAllowed(ValueError):
    """The organiser asked for something that cannot be done now. The message is a sentence."""


class Organiser:
    """Runs a tournament from wherever its log stands.

    `links` and `nearby` are what `SaveLinks` last stored, and `record` gives a pairing's stored
    record if it has one. With `start_at`, the tournament begins once that many are here.

    `now` must be a clock that stands still while the program does not run. On that clock,
    `heard_at` gives when another machine was last heard, and no time counts before `paused_until`,
    which allows for the network to come back after a sleep.
    """

    def __init__(
        self,
        key: Ed25519PrivateKey,
        tournament: Tournament,
        links: Mapping[bytes, bytes],
        nearby: Iterable[bytes] = (),
        *,
        record: Callable[[int], bytes | None],
        heard_at: Callable[[], float],
        names: NamePolicy = NamePolicy(),  # noqa: B008 - it is frozen
        start_at: int | None = None,
        paused_until: Callable[[], float] = lambda: -inf,
    ) -> None:
        self.tournament, self.start_at = tournament, start_at
        self.phones: set[bytes] = set()  # add a key before it enters, and the log marks its player
        self.countdown: Countdown | None = None
        self._key, self._heard_at = key, heard_at
        self._effects: list[OrganiserEffect] = []
        emit = self._effects.append
        self._stopwatch = Stopwatch(paused_until)
        self._attendance = Attendance(tournament, nearby)
        self._switchboard = Switchboard(
            tournament, self._attendance, links, names, emit, self._enrol
        )
        self._matches = Matches(tournament, self._switchboard, record, emit)
        self._intermission: Intermission | None = None
        self._announced = Waiting()  # the countdown, as the players last heard of it
        self._matches.open(self._stopwatch.time)

    # What the organiser's screen shows

    @property
    def present(self) -> list[Competitor]:
        """The players who are connected, and are neither idle nor removed."""
        return self._attendance.present

    @property
    def idle(self) -> list[Competitor]:
        """The players who left three turns to the clock, and have not said that they are back."""
        return list(filter(self._attendance.is_idle, self.tournament.roster))

    @property
    def nearby(self) -> frozenset[bytes]:
        """The keys of the players whose programs run on the organiser's machine."""
        return frozenset(self._attendance.nearby)

    @property
    def time_stands_still(self) -> bool:
        """Whether the tournament has begun, but cannot go on because no player is heard."""
        running = self.tournament.rounds and not self.tournament.champion
        return bool(running) and not self._stopwatch.running

    @property
    def unaware_of_the_end(self) -> list[Competitor]:
        """Once there is a champion, the players whose programs may still ask for the result."""
        return [one for one in self.tournament.roster if one.key in self._switchboard.links]

    @property
    def has_told_everyone(self) -> bool:
        """Whether nobody is connected, and nobody who lacks the result is expected back."""
        awaited = set(self._attendance.missing).intersection(self.unaware_of_the_end)
        return not (self._attendance.connections or awaited)

    def holdups(self) -> list[Holdup]:
        """Return who each match under way is waiting for, the longest wait first."""
        waits = (relay.holdup(self._stopwatch.time) for relay in self._matches.relays.values())
        return sorted(filter(None, waits), key=lambda holdup: -holdup.waited)

    # What comes from the network and the clock

    def count_as_distant(self, keys: Iterable[bytes]) -> None:
        """Name the players who need the network though their programs run here, as phones do."""
        self._attendance.distant = set(keys)

    def slow_work(self, event: HubEvent) -> SlowWork | None:
        """Return what may be done in another thread beforehand, so that `handle` is quick."""
        clients = self._switchboard.clients
        if isinstance(event, MessageArrived) and (client := clients.get(event.number)):
            with suppress(Malformed):
                return self._matches.slow_work(client, decode(event.message, Relayed))
        return None

    def handle(self, event: HubEvent, now: float) -> list[OrganiserEffect]:
        """Take an event from the hub, ignoring a message that is malformed or out of place."""
        self._read_stopwatch(now)
        clients = self._switchboard.clients
        match event:
            case ConnectionOpened(number, secret, nearby):
                clients[number] = Client(number, secret, nearby)
            case MessageArrived(number, message, at) if client := clients.get(number):
                with suppress(Malformed):
                    self._on_message(client, decode(message, FromPlayer), at, now)
            case ConnectionClosed(number) if client := clients.pop(number, None):
                if player := self._unseat(client):
                    self._attendance.lose(player, self._stopwatch.time)
        return self._taken_effects()

    def tick(self, now: float) -> list[OrganiserEffect]:
        """Decide what is out of time, and begin what is due.

        Give it the time up to which all messages have been handled.
        """
        self._read_stopwatch(now)
        self._answer_entries(now)
        time = self._stopwatch.safely_past(now)
        for relay in [relay for relay in self._matches.relays.values() if time >= relay.due()]:
            self._decide(relay.result())
        if step := self._due_step(self._stopwatch.time):
            self._take_step(step)
        self._announce_countdown(now)
        return self._taken_effects()

    # What the organiser decides. Each of these raises `NotAllowed`, changing nothing.

    def start(self) -> list[OrganiserEffect]:
        if self.tournament.rounds:
            raise NotAllowed("The tournament has already begun.")
        if len(self.present) < 2 or (step := self._first_round()) is None:
            raise NotAllowed("A tournament needs at least two players.")
        self._take_step(step)
        return self._taken_effects()

    def hold_countdown(self, held: bool = True) -> list[OrganiserEffect]:
        """Stop the countdown where it is, or let it run on."""
        if not (self._intermission and self._intermission.awaited):
            raise NotAllowed("There is no countdown.")
        self._intermission.held = held
        return []

    def skip_wait(self) -> list[OrganiserEffect]:
        """Go on at once, without those who are absent. This ends a countdown or a break."""
        if self._intermission is None:
            raise NotAllowed("The tournament is not waiting between rounds.")
        if next_step(self.tournament, self.present) is None:
            raise NotAllowed("Nobody is here to play the next round.")
        self._intermission.skip()
        return []

    def remove(self, player: Competitor) -> list[OrganiserEffect]:
        """Put a player out for good. Their results stand, and they lose any match in hand."""
        self.check_removal(player)
        was_over = self.tournament.champion is not None
        for pairing in self.tournament.pairings:
            if pairing.result is None and (seat := pairing.seat_of(player)):
                self._rule(pairing, seat.other)
        self._write(Removed(player.number))
        return self._after_a_ruling(was_over)

    def award(self, pairing: Pairing, winner: Seat | None) -> list[OrganiserEffect]:
        """Give a pairing to one seat. With no winner, make it void."""
        self.check_award(pairing)
        was_over = self.tournament.champion is not None
        self._rule(pairing, winner)
        return self._after_a_ruling(was_over)

    def replay(self, pairing: Pairing) -> list[OrganiserEffect]:
        """Make a pairing void and have it played again. This reopens a finished tournament."""
        self.check_replay(pairing)
        self._rule(pairing, None)
        self._write(Replayed(pairing.number))
        self._attendance.expect(pairing.players.values())
        return self._taken_effects()

    def check_removal(self, player: Competitor) -> None:
        """Raise `NotAllowed` if `remove` would."""
        if player.removed:
            raise NotAllowed(f"{player.name} has already been removed.")
        if self.tournament.rounds and len(self.tournament.roster) == 1:
            raise NotAllowed(f"{player.name} is the only player left.")

    def check_award(self, pairing: Pairing) -> None:
        """Raise `NotAllowed` if `award` would."""
        if pairing.replayed:
            raise NotAllowed("That pairing has been replayed, so only its replay counts.")

    def check_replay(self, pairing: Pairing) -> None:
        """Raise `NotAllowed` if `replay` would."""
        self.check_award(pairing)
        if gone := [player for player in pairing.players.values() if player.removed]:
            raise NotAllowed(f"{gone[0].name} has been removed.")
        if idle := list(filter(self._attendance.is_idle, pairing.players.values())):
            raise NotAllowed(f"{idle[0].name} counts as away. Wait until they are back.")

    def _rule(self, pairing: Pairing, winner: Seat | None) -> None:
        """Write a ruling, after any result that the record proves, so that the log shows both."""
        basis = Basis.AWARD if winner else Basis.VOID
        if relay := self._matches.relays.get(pairing.number):
            if proved := relay.proved_result():
                self._decide(proved)
            self._decide(relay.ruling(winner, basis))
        else:
            record = pairing.result.record if pairing.result else None
            self._decide(Decided(pairing.number, winner, basis, record))

    def _after_a_ruling(self, was_over: bool) -> list[OrganiserEffect]:
        """Return a ruling's effects, after naming the champion again if the tournament was over.

        The players have gone by then, so the table decides.
        """
        if was_over and (step := next_step(self.tournament, present=())):
            self._take_step(step)
        return self._taken_effects()

    # The log

    def _taken_effects(self) -> list[OrganiserEffect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def _write(self, fact: Fact) -> None:
        tournament, upgrades = self.tournament, isinstance(fact, Format)
        if tournament.format < LOG_FORMAT and not upgrades:
            self._write(Format(LOG_FORMAT))
        entry = sign_fact(self._key, tournament.head, fact)
        tournament.take(entry)
        self._effects.append(ReplaceLog(tournament.log) if upgrades else ExtendLog(entry, fact))
        self._switchboard.broadcast(Logged(len(tournament.entries) - 1, entry))
        self._matches.open(self._stopwatch.time)
        if tournament.champion:  # nobody can say that they are back, but a replay may need them
            self._attendance.forget_idleness()
        self._wait_for_no_idle_player()

    def _decide(self, result: Decided) -> None:
        self._write(result)
        self._matches.close(result.pairing)

    def _enrol(self, entry: Enter) -> Competitor:
        self._write(Entered(entry.name, entry.key, entry.key in self.phones))
        return self.tournament.players[-1]

    # The players

    def _read_stopwatch(self, now: float) -> None:
        """Bring the stopwatch up to date.

        A seat on this machine is no sign that the network works, unless nobody else needs it.
        """
        if self._attendance.needs_the_network:
            self._stopwatch.read(now, self._heard_at())
        else:
            self._stopwatch.read(now, now if self._attendance.connections else -inf)

    def _on_message(self, client: Client, message: FromPlayer, at: float, now: float) -> None:
        match message:
            case Greeting(log_format):
                client.log_format = log_format
            case Attention(idle):
                client.idle = idle
                self._note_attention(client)
            case Enter() if client.entry is None:
                self._switchboard.take_entry(client, message, now)
                self._answer_entries(now)
            case Relayed():
                stopwatch = self._stopwatch
                self._matches.receive(client, message, stopwatch.at(at), stopwatch.time)
            case Leave() if player := self._unseat(client):
                self._attendance.leave(player)
                if self.tournament.champion:
                    self._switchboard.forget_link(player)

    def _answer_entries(self, now: float) -> None:
        for client in self._switchboard.answer_entries(now, self._stopwatch.time):
            self._note_attention(client)
            if client.player and self.countdown:
                seconds = math.ceil(self.countdown.seconds_left(now))
                self._switchboard.send(client.player, replace(self._announced, seconds=seconds))

    def _note_attention(self, client: Client) -> None:
        if client.player:
            self._attendance.set_idle(client.player, client.idle)
            self._wait_for_no_idle_player()

    def _wait_for_no_idle_player(self) -> None:
        for player in self.idle:
            for relay, seat in self._matches.seats_of(player):
                relay.forfeit(seat)

    def _unseat(self, client: Client) -> Competitor | None:
        """Take a client out of its match. Returns its player, unless they connected again."""
        player = client.player if self._switchboard.is_current(client) else None
        client.player = client.waits_until = None
        if player is None:
            return None
        for relay, seat in self._matches.seats_of(player):
            relay.detach(seat, self._stopwatch.time)
        return player

    # The rounds

    def _first_round(self) -> Round | Concluded | None:
        return next_step(self.tournament, self.present, self._attendance.missing)

    def _due_step(self, time: float) -> Round | Concluded | None:
        if not self.tournament.rounds:
            enough = self.start_at and len(self.present) >= max(self.start_at, 2)
            return self._first_round() if enough else None
        if self._matches.relays or self.tournament.champion:
            self._intermission = None
            return None
        if self._intermission is None:
            self._intermission = Intermission(self.tournament, self._attendance, time)
        return self._intermission.due_step(time, rest=self._switchboard.has_people)

    def _take_step(self, step: Round | Concluded) -> None:
        """Begin a round, in which whoever is absent loses by walkover, or name the champion."""
        self._write(step)
        present, playing = self.present, False
        for pairing in self.tournament.under_way():
            came = [seat for seat, player in pairing.players.items() if player in present]
            if len(came) == len(Seat):
                playing = True
            else:
                self._decide(Decided(pairing.number, next(iter(came), None), Basis.WALKOVER, None))
        if playing or self.tournament.champion:  # after mere walkovers, the same wait goes on
            self._intermission = None

    def _announce_countdown(self, now: float) -> None:
        """Tell everyone when the countdown begins, ends, stops or goes on."""
        wait, message = self._intermission, Waiting()
        if wait and wait.awaited:
            players = tuple(player.number for player in wait.awaited[:MAX_AWAITED])
            running = self._stopwatch.running and not wait.held
            message = Waiting(players, math.ceil(wait.seconds_left), wait.held, running)
        if replace(message, seconds=0) != replace(self._announced, seconds=0):
            self._announced, self.countdown = message, countdown_in(message, self.tournament, now)
            self._switchboard.broadcast(message)
