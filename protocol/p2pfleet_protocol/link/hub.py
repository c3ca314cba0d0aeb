"""A host's end that keeps many guests behind one code, each on a connection of its own.

To a guest it is an ordinary host. The application feeds it with `receive` and `send_to`, takes
`hub_events`, and sends what `poll` returns.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from math import inf

from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.gate import keep_newest
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import Address, Datagram, Knock, Transport, Welcome
from p2pfleet_protocol.link.pairing import Entropy, marked_ticket

SILENCE = 6.0  # seconds after which a connection is closed; its guest can always knock again
_MAX_NEWCOMERS = 128  # guests that have proved the code, and are not in `known_secrets`
_MAX_BACKLOG = 2**22  # bytes for a guest that does not read; twice the largest record
_PACKETS_PER_SECOND = 1000  # and messages, from one guest; the largest entry takes 180
_WELCOME_EVERY = 0.25  # seconds between handshakes with one guest
_RETURN_AFTER = 1.0  # seconds between one guest's connections, each of which costs a catching up


@dataclass(frozen=True, slots=True)
class ConnectionOpened:
    """A new, empty stream. A guest that connects again has the same secret and a new number."""

    number: int
    secret: bytes


@dataclass(frozen=True, slots=True)
class MessageArrived:
    number: int  # of the connection
    message: bytes
    at: float


@dataclass(frozen=True, slots=True)
class ConnectionClosed:
    number: int


HubEvent = ConnectionOpened | MessageArrived | ConnectionClosed


@dataclass(slots=True)
class _Guest:
    number: int
    secret: bytes
    connection: Connection
    since: float
    due: float = -inf
    spent_until: float = -inf  # each packet and message uses up a share of a second

    def over_limit(self, now: float) -> bool:
        return self.spent_until >= now + 1


class Hub(HostLink):
    """`game` is the id that it is always listed under. `known` are earlier guests' secrets."""

    def __init__(self, entropy: Entropy, code: str, game: bytes, known: Iterable[bytes]) -> None:
        super().__init__(entropy, code=code, game=game)
        self.known_secrets = set(known)  # these can always return; others until crowded out
        self._hub = game
        self._newcomers: dict[bytes, None] = {}
        self._welcomed_at: dict[bytes, float] = {}  # by secret, of those that just were
        self._numbers = count(1)
        self._guests: dict[int, _Guest] = {}
        self._by_ticket: dict[bytes, _Guest] = {}
        self._by_address: dict[Address, _Guest] = {}
        self._hub_events: list[HubEvent] = []

    def hub_events(self) -> list[HubEvent]:
        events, self._hub_events = self._hub_events, []
        return events

    def send_to(self, number: int, message: bytes) -> None:
        """What is sent to a connection that has closed is dropped."""
        if found := self._guests.get(number):
            found.connection.stream.send(message)
            found.due = -inf
            if found.connection.stream.backlog() > _MAX_BACKLOG:
                self._close(found)

    def knows(self, source: Address) -> bool:
        return source in self._by_address

    def receive(self, datagram: bytes, source: Address, now: float) -> None:
        """A guest that is over its rate limit is not read, and so holds up nobody else."""
        guest = self._by_address.get(source)
        if guest is None or not guest.over_limit(now):
            super().receive(datagram, source, now)

    def poll(self, now: float) -> list[Datagram]:
        datagrams = super().poll(now)
        for guest in [guest for guest in self._guests.values() if now >= guest.due]:
            stream = guest.connection.stream
            if now >= stream.heard_at + SILENCE:
                self._close(guest)
            else:
                datagrams += guest.connection.poll(now)
                guest.due = stream.due()
        return datagrams

    def due(self) -> float:
        if self._replies:
            return -inf
        return min([super().due(), *(guest.due for guest in self._guests.values())])

    def _seat_is_free(self, now: float) -> bool:
        return True

    def _is_connected(self, ticket: bytes) -> bool:
        return ticket in self._by_ticket

    def _secret_for(self, ticket: bytes) -> bytes | None:
        known = (*self.known_secrets, *self._newcomers)
        return next((secret for secret in known if marked_ticket(secret, ticket) == ticket), None)

    def _seat(self, secret: bytes, ticket: bytes, now: float) -> None:
        assert self._gate
        self._gate.refund(now)
        self._newcomers[secret] = None
        keep_newest(self._newcomers, _MAX_NEWCOMERS)
        for guest in list(self._guests.values()):
            if not self._may_return(guest.secret):
                self._close(guest)

    def _may_return(self, secret: bytes) -> bool:
        return secret in self.known_secrets or secret in self._newcomers

    def _welcome(self, secret: bytes, knock: Knock, source: Address, now: float) -> Welcome | None:
        """Rate-limited, so that one guest's knocks cannot push out another's pending connection."""
        if now < self._welcomed_at.get(secret, -inf) + _WELCOME_EVERY:
            return None
        if welcome := super()._welcome(secret, knock, source, now):
            self._welcomed_at = {
                s: at for s, at in self._welcomed_at.items() if now < at + _WELCOME_EVERY
            }
            self._welcomed_at[secret] = now
        return welcome

    def _confirm(self, packet: Transport, source: Address, now: float) -> None:
        _, connection, secret = self._pending[packet.ticket]
        earlier = [guest for guest in self._guests.values() if guest.secret == secret]
        if not self._may_return(secret) or any(now < old.since + _RETURN_AFTER for old in earlier):
            return
        if (messages := connection.receive(packet, source, now)) is None:
            return
        del self._pending[packet.ticket]
        for old in earlier:
            self._close(old)
        guest = _Guest(next(self._numbers), secret, connection, now)
        self._guests[guest.number] = guest
        self._by_ticket[packet.ticket] = self._by_address[source] = guest
        self._hub_events.append(ConnectionOpened(guest.number, secret))
        self._hub_events += (MessageArrived(guest.number, message, now) for message in messages)

    def _deliver(self, packet: Transport, source: Address, now: float) -> None:
        if (guest := self._by_ticket.get(packet.ticket)) is None or guest.over_limit(now):
            return
        was_at = guest.connection.peer
        if (messages := guest.connection.receive(packet, source, now)) is None:
            return
        if guest.connection.peer != was_at:
            self._by_address.pop(was_at, None)
            self._by_address[source] = guest
        guest.due = -inf
        guest.spent_until = max(guest.spent_until, now) + (1 + len(messages)) / _PACKETS_PER_SECOND
        self._hub_events += (MessageArrived(guest.number, message, now) for message in messages)

    def _close(self, guest: _Guest) -> None:
        del self._guests[guest.number], self._by_ticket[guest.connection.ticket]
        if self._by_address.get(guest.connection.peer) is guest:
            del self._by_address[guest.connection.peer]
        self._hub_events.append(ConnectionClosed(guest.number))
