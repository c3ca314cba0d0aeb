"""The matches of a tournament at its organiser: each seat's messages reach the right relay."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, read_entry
from p2pfleet_protocol.fairplay.record import split_entries
from p2pfleet_protocol.fairplay.referee import SlowWork
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.messages import Message, Signed, Stored, Sync
from p2pfleet_protocol.tournament.messages import PairingClosed, Relayed
from p2pfleet_protocol.tournament.relay import Relay, RelayEffect
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament
from p2pfleet_protocol.tournament.switchboard import Client, Switchboard

_MOST_SYNCS = 4  # for one pairing on one connection; each can be answered with a whole record


class Matches:
    """Holds a relay for each pairing that is under way.

    `record` gives a pairing's stored record, if it has one. Times are the stopwatch's.
    """

    def __init__(
        self,
        tournament: Tournament,
        switchboard: Switchboard,
        record: Callable[[int], bytes | None],
        emit: Callable[[RelayEffect], None],
    ) -> None:
        self.relays: dict[int, Relay] = {}  # by pairing, of those under way
        self._tournament, self._switchboard = tournament, switchboard
        self._record, self._emit = record, emit

    def open(self, time: float) -> None:
        """Give a relay to each pairing that is under way and has none."""
        for pairing in self._tournament.under_way():
            if pairing.number not in self.relays:
                record, send = self._record(pairing.number), partial(self._send, pairing)
                self.relays[pairing.number] = Relay(pairing, record, time, self._emit, send)

    def close(self, number: int) -> None:
        """Tell the seats of a pairing that has just been decided that nothing more will come."""
        if relay := self.relays.pop(number, None):
            for seat in filter(relay.is_attached, Seat):
                self._dismiss(relay.pairing, seat, relay.head)

    def seats_of(self, player: Competitor) -> list[tuple[Relay, Seat]]:
        seats = ((relay, relay.pairing.seat_of(player)) for relay in self.relays.values())
        return [(relay, seat) for relay, seat in seats if seat]

    def slow_work(self, client: Client, relayed: Relayed) -> SlowWork | None:
        attached = self._attached(client, relayed.pairing)
        return attached and attached[0].slow_work(relayed.message)

    def receive(self, client: Client, relayed: Relayed, arrived_at: float, time: float) -> None:
        """Give a seat's message to the relay of its pairing. Raises `Malformed`."""
        message: Message = decode(relayed.message, Message)
        if isinstance(message, Sync):
            self._on_sync(client, relayed.pairing, message, time)
        elif attached := self._attached(client, relayed.pairing):
            relay, seat = attached
            relay.receive(seat, message, arrived_at, time)

    def _attached(self, client: Client, number: int) -> tuple[Relay, Seat] | None:
        """Return where this client's messages for that pairing go, once it has synced."""
        relay = self.relays.get(number)
        seat = relay.pairing.seat_of(client.player) if relay and client.player else None
        return (relay, seat) if relay and seat and relay.is_attached(seat) else None

    def _on_sync(self, client: Client, number: int, sync: Sync, time: float) -> None:
        if not client.player or number >= len(self._tournament.pairings):
            return
        if not self._switchboard.is_current(client):
            return
        pairing = self._tournament.pairings[number]
        seat = pairing.seat_of(client.player)
        if not seat or client.syncs[number] >= _MOST_SYNCS:
            return
        client.syncs[number] += 1
        if relay := self.relays.get(number):
            relay.attach(seat, sync, time)
        elif pairing.result:
            self._send_the_rest(pairing, seat, sync)

    def _send_the_rest(self, pairing: Pairing, seat: Seat, peer: Sync) -> None:
        """Send a seat the end of a match that it missed. The record is not judged again."""
        entries, head = [], NO_ENTRY
        with suppress(Unsound):
            for raw in split_entries(self._record(pairing.number) or b""):
                head = read_entry(raw).hash
                entries.append(raw)
        self._send(pairing, seat, Sync(len(entries), head))
        for raw in entries[peer.count :]:
            self._send(pairing, seat, Signed(raw))
        self._dismiss(pairing, seat, head)

    def _dismiss(self, pairing: Pairing, seat: Seat, head: bytes) -> None:
        self._send(pairing, seat, Stored(head))
        self._switchboard.send(pairing.players[seat], PairingClosed(pairing.number))

    def _send(self, pairing: Pairing, seat: Seat, message: Message) -> None:
        self._switchboard.send(pairing.players[seat], Relayed(pairing.number, encode(message)))
