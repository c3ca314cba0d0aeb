"""The organiser's side of a tournament, with no I/O: messages, rulings and time in, effects out.

Carry each list of effects out in order, and stop if a store fails: nothing is sent or shown before
it is stored.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, is_signed, public_key, read_entry
from p2pfleet_protocol.fairplay.record import split_entries
from p2pfleet_protocol.fairplay.referee import SlowWork
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.link.hub import (
    SILENCE,
    ConnectionClosed,
    ConnectionOpened,
    HubEvent,
    MessageArrived,
)
from p2pfleet_protocol.session.messages import Message, Signed, Stored, Sync
from p2pfleet_protocol.tournament.log import (
    MAX_PLAYERS,
    Basis,
    Decided,
    Entered,
    Fact,
    Removed,
    Replayed,
    Round,
    sign_fact,
)
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Enter,
    FromOrganiser,
    FromPlayer,
    Leave,
    Logged,
    NotAdmitted,
    Objection,
    PairingClosed,
    Relayed,
    entry_form,
)
from p2pfleet_protocol.tournament.relay import Relay, RelayEffect
from p2pfleet_protocol.tournament.schedule import next_step
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament

BREAK = 15.0  # seconds between rounds, if any player is a person
RETURN_WAIT = 30.0  # seconds that the next round waits for someone who has only just gone
LAST_WAIT = 180.0  # the same when only one player is left, so that the tournament would end
_RECONNECT_WINDOW = 2.0  # seconds; a player who is away for longer is not just reconnecting
_SECOND_COPY_WAIT = SILENCE + 2 * _RECONNECT_WINDOW  # enough to find that the first has crashed
_MOST_SYNCS = 4  # for one pairing on one connection; each can be answered with a whole record


@dataclass(frozen=True, slots=True)
class SaveLinks:
    """Each entrant's link secret, by their key. They are no part of what is shared."""

    links: dict[bytes, bytes]


@dataclass(frozen=True, slots=True)
class ExtendLog:
    entry: bytes
    fact: Fact


@dataclass(frozen=True, slots=True)
class SendTo:
    connection: int
    message: bytes


OrganiserEffect = SaveLinks | ExtendLog | SendTo | RelayEffect


class NotAllowed(ValueError):
    """The organiser asked for something that cannot be done now. The message is a sentence."""


@dataclass(slots=True)
class _Client:
    """The other end of one connection."""

    connection: int
    secret: bytes
    entry: Enter | None = None
    player: Competitor | None = None  # once admitted
    waits_until: float | None = None  # to take the place of an entrant with the same key
    syncs: Counter[int] = field(default_factory=Counter)


class Organiser:
    """Runs a tournament that has been founded, from wherever its log stands.

    `record` gives a pairing's stored record, if it has one. `admits` says whether players would
    accept an opponent of that name, and names that are `folded` alike are the same. With
    `start_at`, it begins once that many are here.

    `now` must be a clock that stands still while the program does not run. No time counts before
    `paused_until` either, which allows for the network to come back after a sleep. Deadlines are
    only judged by `tick`, which should be given the time up to which all messages are handled.
    """

    def __init__(
        self,
        key: Ed25519PrivateKey,
        tournament: Tournament,
        links: Mapping[bytes, bytes],
        *,
        record: Callable[[int], bytes | None],
        admits: Callable[[str], bool] = lambda _: True,
        folded: Callable[[str], str] = str.casefold,
        start_at: int | None = None,
        paused_until: Callable[[], float] = lambda: -inf,
    ) -> None:
        self.tournament = tournament
        self.start_at = start_at
        self._key, self._links, self._record = key, dict(links), record
        self._admits, self._folded, self._paused_until = admits, folded, paused_until
        self._effects: list[OrganiserEffect] = []
        self._clients: dict[int, _Client] = {}
        self._present: dict[Competitor, _Client] = {}
        self._relays: dict[int, Relay] = {}
        # With nobody connected, the fault may be this machine's, so the tournament's time stops.
        self._time, self._read_at = 0.0, -inf
        self._gone_at = dict.fromkeys(tournament.roster, 0.0)
        self._round_ended_at, self._break_until = 0.0, -inf
        self._open_relays()

    @property
    def present(self) -> list[Competitor]:
        return [player for player in self._present if not player.removed]

    @property
    def anyone_may_return(self) -> bool:
        """Whether anyone is here, or has so lately lost their link that they may be back."""
        return bool(self.present) or self._time < self._last_gone() + RETURN_WAIT

    def slow_work(self, event: HubEvent) -> SlowWork | None:
        """What may be done in another thread beforehand, so that `handle` is quick."""
        if isinstance(event, MessageArrived) and (client := self._clients.get(event.number)):
            with suppress(Malformed):
                relayed: Relayed = decode(event.message, Relayed)
                if attached := self._attached(client, relayed.pairing):
                    return attached[0].slow_work(relayed.message)
        return None

    def handle(self, event: HubEvent, now: float) -> list[OrganiserEffect]:
        """Whatever is malformed or out of place is ignored."""
        self._read_clock(now)
        match event:
            case ConnectionOpened(number, secret):
                self._clients[number] = _Client(number, secret)
            case MessageArrived(number, message, at) if client := self._clients.get(number):
                with suppress(Malformed):
                    self._on_message(client, decode(message, FromPlayer), self._time_at(at))
            case ConnectionClosed(number) if number in self._clients:
                self._disconnect(self._clients.pop(number), self._time)
        return self._taken_effects()

    def tick(self, now: float) -> list[OrganiserEffect]:
        """Decide what is out of time, and begin what is due."""
        self._read_clock(now)
        time = self._time_at(now)
        for client in list(self._clients.values()):
            if client.waits_until is not None:
                self._admit_or_refuse(client)
        for relay in [relay for relay in self._relays.values() if time >= relay.due()]:
            self._decide(relay.result())
        if time >= self._next_step_at():
            self._step()
        return self._taken_effects()

    def start(self) -> list[OrganiserEffect]:
        """This and the rulings raise `NotAllowed`, changing nothing."""
        if self.tournament.rounds:
            raise NotAllowed("The tournament has already begun.")
        if len(self.present) < 2:
            raise NotAllowed("A tournament needs at least two players.")
        self._step()
        return self._taken_effects()

    def remove(self, player: Competitor) -> list[OrganiserEffect]:
        """Their results stand, and whoever they have yet to finish with wins."""
        self._check_running()
        if player.removed:
            raise NotAllowed(f"{player.name} has already been removed.")
        if self.tournament.rounds and len(self.tournament.roster) == 1:
            raise NotAllowed(f"{player.name} is the only player left.")
        for pairing in self.tournament.pairings:
            if pairing.result is None and (seat := pairing.seat_of(player)):
                self._rule(pairing, seat.other)
        self._write(Removed(player.number))
        return self._taken_effects()

    def award(self, pairing: Pairing, winner: Seat | None) -> list[OrganiserEffect]:
        """With no winner, the pairing is void."""
        self._check_open_to_ruling(pairing)
        self._rule(pairing, winner)
        return self._taken_effects()

    def replay(self, pairing: Pairing) -> list[OrganiserEffect]:
        self._check_open_to_ruling(pairing)
        if gone := [player for player in pairing.players.values() if player.removed]:
            raise NotAllowed(f"{gone[0].name} has been removed.")
        self._rule(pairing, None)
        self._write(Replayed(pairing.number))
        return self._taken_effects()

    def _read_clock(self, now: float) -> None:
        if now > self._read_at:
            if self._present:
                self._time += max(now - max(self._read_at, self._paused_until()), 0)
            self._read_at = now

    def _time_at(self, moment: float) -> float:
        """The tournament's time at that moment, which may be before the clock's last reading."""
        return self._time - (self._read_at - moment)

    def _taken_effects(self) -> list[OrganiserEffect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def _send(self, client: _Client, message: FromOrganiser) -> None:
        self._effects.append(SendTo(client.connection, encode(message)))

    def _write(self, fact: Fact) -> None:
        tournament = self.tournament
        entry = sign_fact(self._key, tournament.head, fact)
        tournament.take(entry)
        self._effects.append(ExtendLog(entry, fact))
        message = encode(Logged(len(tournament.entries) - 1, entry))
        self._effects += (SendTo(client.connection, message) for client in self._present.values())
        self._open_relays()

    # Entrants

    def _on_message(self, client: _Client, message: FromPlayer, arrived_at: float) -> None:
        match message:
            case Enter(name, key, signature) if client.entry is None:
                client.entry = message
                if is_signed(public_key(key), signature, entry_form(client.secret, name)):
                    self._admit_or_refuse(client)
            case Relayed(number, inner):
                said: Message = decode(inner, Message)
                if isinstance(said, Sync):
                    self._on_sync(client, number, said)
                elif attached := self._attached(client, number):
                    relay, seat = attached
                    relay.receive(seat, said, arrived_at, self._time)
            case Leave():
                self._disconnect(client, -inf)

    def _admit_or_refuse(self, client: _Client) -> None:
        entry, players = client.entry, self.tournament.players
        assert entry
        player = next((player for player in players if player.key == entry.key), None)
        objection = self._objection(entry, player)
        if player and not objection and self._key_in_use_elsewhere(player, client.secret):
            if client.waits_until is None:
                client.waits_until = self._read_at + _SECOND_COPY_WAIT
            if self._read_at < client.waits_until:
                return
            objection = (
                NotAdmitted(Objection.KEY_TAKEN, player.name) if player in self._present else None
            )
        client.waits_until = None
        if objection:
            self._send(client, objection)
        else:
            self._admit(client, entry, player)

    def _objection(self, entry: Enter, player: Competitor | None) -> NotAdmitted | None:
        if player and player.removed:
            return NotAdmitted(Objection.REMOVED)
        if player:
            same = player.name == entry.name
            return None if same else NotAdmitted(Objection.KEY_TAKEN, player.name)
        roster = self.tournament.roster
        if self.tournament.champion:
            return NotAdmitted(Objection.OVER)
        if len(roster) >= MAX_PLAYERS:
            return NotAdmitted(Objection.FULL)
        try:
            check_name(entry.name)
        except GameError:
            return NotAdmitted(Objection.BAD_NAME)
        for other in roster:
            if self._folded(other.name) == self._folded(entry.name):
                return NotAdmitted(Objection.NAME_TAKEN, other.name)
        return None if self._admits(entry.name) else NotAdmitted(Objection.BAD_NAME)

    def _key_in_use_elsewhere(self, player: Competitor, secret: bytes) -> bool:
        """Whether another program with this player's key may still be playing."""
        if self._links.get(player.key) == secret:
            return False
        return player in self._present or self._time < self._gone_at[player] + _RECONNECT_WINDOW

    def _admit(self, client: _Client, entry: Enter, player: Competitor | None) -> None:
        tournament = self.tournament
        if self._links.get(entry.key) != client.secret:
            self._links[entry.key] = client.secret
            self._effects.append(SaveLinks(dict(self._links)))
        if player is None:
            self._write(Entered(entry.name, entry.key))
            player = tournament.players[-1]
        client.player, self._present[player] = player, client
        self._gone_at[player] = -inf
        known = tournament.hashes.index(entry.head) + 1 if entry.head in tournament.hashes else 0
        for position in range(known, len(tournament.entries)):
            self._send(client, Logged(position, tournament.entries[position]))
        self._send(client, Admitted())

    def _disconnect(self, client: _Client, gone_at: float) -> None:
        player, client.player, client.waits_until = client.player, None, None
        if player and self._present.get(player) is client:
            del self._present[player]
            self._gone_at[player] = gone_at
            for relay in self._relays.values():
                if seat := relay.pairing.seat_of(player):
                    relay.detach(seat, self._time)

    def _last_gone(self) -> float:
        return max((at for player, at in self._gone_at.items() if not player.removed), default=-inf)

    # Matches

    def _attached(self, client: _Client, number: int) -> tuple[Relay, Seat] | None:
        """Where this client's messages for that pairing go, once it has synced."""
        relay = self._relays.get(number)
        seat = relay.pairing.seat_of(client.player) if relay and client.player else None
        return (relay, seat) if relay and seat and relay.is_attached(seat) else None

    def _on_sync(self, client: _Client, number: int, sync: Sync) -> None:
        if not client.player or number >= len(self.tournament.pairings):
            return
        pairing = self.tournament.pairings[number]
        seat = pairing.seat_of(client.player)
        if not seat or client.syncs[number] >= _MOST_SYNCS:
            return
        client.syncs[number] += 1
        if relay := self._relays.get(number):
            relay.attach(seat, sync, self._time)
        elif pairing.result:
            self._send_the_rest(pairing, seat, sync)

    def _open_relays(self) -> None:
        for pairing in self.tournament.under_way():
            if pairing.number not in self._relays:
                record, send = self._record(pairing.number), partial(self._send_to_seat, pairing)
                relay = Relay(pairing, record, self._time, self._effects.append, send)
                self._relays[pairing.number] = relay

    def _send_to_seat(self, pairing: Pairing, seat: Seat, message: Message) -> None:
        self._send(self._present[pairing.players[seat]], Relayed(pairing.number, encode(message)))

    def _send_the_rest(self, pairing: Pairing, seat: Seat, peer: Sync) -> None:
        """To a seat that was away when its match ended. The record is not judged again."""
        entries, head = [], NO_ENTRY
        with suppress(Unsound):
            for raw in split_entries(self._record(pairing.number) or b""):
                head = read_entry(raw).hash
                entries.append(raw)
        self._send_to_seat(pairing, seat, Sync(len(entries), head))
        for raw in entries[peer.count :]:
            self._send_to_seat(pairing, seat, Signed(raw))
        self._close(pairing, seat, head)

    def _close(self, pairing: Pairing, seat: Seat, head: bytes) -> None:
        self._send_to_seat(pairing, seat, Stored(head))
        self._send(self._present[pairing.players[seat]], PairingClosed(pairing.number))

    def _decide(self, result: Decided) -> None:
        self._write(result)
        self._round_ended_at = self._time
        if relay := self._relays.pop(result.pairing, None):
            for seat in filter(relay.is_attached, Seat):
                self._close(relay.pairing, seat, relay.head)

    def _rule(self, pairing: Pairing, winner: Seat | None) -> None:
        basis = Basis.AWARD if winner else Basis.VOID
        if relay := self._relays.get(pairing.number):
            self._decide(relay.ruling(winner, basis))
        else:
            record = pairing.result.record if pairing.result else None
            self._decide(Decided(pairing.number, winner, basis, record))

    def _check_running(self) -> None:
        if self.tournament.champion:
            raise NotAllowed("The tournament is over.")

    def _check_open_to_ruling(self, pairing: Pairing) -> None:
        self._check_running()
        if pairing.replayed:
            raise NotAllowed("That pairing has been replayed, so only its replay counts.")

    # Rounds

    def _next_step_at(self) -> float:
        present = self.present
        if self._relays or self.tournament.champion or not present:
            return inf
        if not self.tournament.rounds:
            return -inf if self.start_at and len(present) >= max(self.start_at, 2) else inf
        returning = min(self._last_gone(), self._round_ended_at)
        returning += RETURN_WAIT if len(present) > 1 else LAST_WAIT
        return max(returning, self._break_until)

    def _step(self) -> None:
        """People get a break before another round, but not before the champion is named."""
        step = next_step(self.tournament, self.present)
        people = any(client.entry and client.entry.person for client in self._present.values())
        rested_at = self._round_ended_at + BREAK
        if people and self.tournament.rounds and isinstance(step, Round) and self._time < rested_at:
            self._break_until = rested_at
        else:
            self._write(step)
