"""A host's end that keeps many guests behind one code, each on a connection of its own.

To a guest it is an ordinary host. The application feeds it with `receive` and `send_to`, takes
`hub_events`, and sends what `poll` returns.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from math import inf

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.gate import keep_newest
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import (
    HUB_VERSION,
    STEPS,
    VERSION,
    Address,
    Datagram,
    Hello,
    Knock,
    Packet,
    Reason,
    Refusal,
    Transport,
    Welcome,
    transport_ticket,
)
from p2pfleet_protocol.link.pairing import Entropy, marked_ticket

SILENCE = 6.0  # seconds after which a connection is closed; its guest can always knock again
_MAX_NEWCOMERS = 128  # guests that have proved the code, and are not in `known_secrets`
_MAX_BACKLOG = 2**22  # bytes for a guest that does not read; twice the largest record
_PACKETS_PER_SECOND = 1000  # and messages, from one guest; the largest entry takes 180
_WELCOME_EVERY = 0.25  # seconds between handshakes with one guest
_RETURN_AFTER = 1.0  # seconds between one guest's connections, each of which costs a catching up
_TURNED_AWAY_FOR = 15.0  # seconds; after that the same guest may have been upgraded


@dataclass(frozen=True, slots=True)
class ConnectionOpened:
    """A new, empty stream. A guest that connects again has the same secret and a new number."""

    number: int
    secret: bytes
    nearby: bool = False  # the guest runs on the hub's own machine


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
    nearby: bool
    due: float = -inf
    spent_until: float = -inf  # each packet and message uses up a share of a second

    def over_limit(self, now: float) -> bool:
        return self.spent_until >= now + 1

    def spend(self, shares: int, now: float) -> None:
        self.spent_until = max(self.spent_until, now) + shares / _PACKETS_PER_SECOND


class Hub(HostLink):
    """A host that keeps a connection to each of many guests.

    `game` is the id that it is always listed under, and `known` are earlier guests' secrets.
    `is_own` says whether an address belongs to the machine that the hub runs on.
    """

    def __init__(
        self,
        entropy: Entropy,
        code: str,
        game: bytes,
        known: Iterable[bytes],
        is_own: Callable[[Address], bool] = lambda address: False,
    ) -> None:
        super().__init__(entropy, code=code, game=game)
        self.known_secrets = set(known)  # these can always return; others until crowded out
        self.heard_elsewhere_at = -inf  # when a guest on another machine was last heard
        self._hub, self._is_own = game, is_own
        self._turned_away: dict[bytes, float] = {}  # until when, by secret
        self._newcomers: dict[bytes, None] = {}
        self._welcomed_at: dict[bytes, float] = {}  # by secret, of those that just were
        self._numbers = count(1)
        self._guests: dict[int, _Guest] = {}
        self._by_ticket: dict[bytes, _Guest] = {}
        self._addresses: Counter[Address] = Counter()  # a guest can claim that of another
        self._hub_events: list[HubEvent] = []

    def hub_events(self) -> list[HubEvent]:
        events, self._hub_events = self._hub_events, []
        return events

    def send_to(self, number: int, message: bytes) -> None:
        """Send a message to one guest. It is dropped if that connection has closed."""
        if found := self._guests.get(number):
            found.connection.stream.send(message)
            found.due = -inf
            if found.connection.stream.backlog() > _MAX_BACKLOG:
                self._close(found)

    def turn_away(self, number: int, now: float) -> None:
        """Close a guest's connection, and answer its next knocks that it has to upgrade."""
        if found := self._guests.get(number):
            self._turned_away[found.secret] = now + _TURNED_AWAY_FOR
            keep_newest(self._turned_away, _MAX_NEWCOMERS)
            self._close(found)

    def knows(self, source: Address) -> bool:
        return source in self._addresses

    def rations(self, datagram: bytes, source: Address) -> bool:
        """Whether this datagram counts against one guest's own ration.

        It does if it has that guest's ticket and comes from that guest's address. The application
        must ration all other datagrams, as it does those of strangers.
        """
        guest = self._guest_named_in(datagram)
        return guest is not None and guest.connection.peer == source

    def receive(self, datagram: bytes, source: Address, now: float) -> None:
        """Read a datagram, unless its ticket is that of a guest who has used up their ration."""
        if guest := self._guest_named_in(datagram):
            if guest.over_limit(now):
                return
            if guest.connection.peer == source:
                guest.spend(1, now)  # junk and replays cost as much to read as anything else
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

    def _guest_named_in(self, datagram: bytes) -> _Guest | None:
        return self._by_ticket.get(transport_ticket(datagram) or b"")

    def _handle(self, packet: Packet, source: Address, now: float) -> None:
        if self._is_outdated(packet, now):
            refusal = Refusal(packet.ticket, STEPS[type(packet)], Reason.VERSION, HUB_VERSION)
            self._replies.append((encode(refusal), source))
        else:
            super()._handle(packet, source, now)

    def _is_outdated(self, packet: Packet, now: float) -> bool:
        if isinstance(packet, Hello):
            return packet.version == VERSION and packet.hub_version < HUB_VERSION
        if isinstance(packet, Knock) and self._turned_away:
            return now < self._turned_away.get(self._secret_for(packet.ticket) or b"", -inf)
        return False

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
        """Answer few of one guest's knocks, so that they push out no other pending connection."""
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
        guest = _Guest(next(self._numbers), secret, connection, now, self._is_own(source))
        self._guests[guest.number] = self._by_ticket[packet.ticket] = guest
        self._addresses[source] += 1
        self._hub_events.append(ConnectionOpened(guest.number, secret, guest.nearby))
        self._heard(guest, messages, now)

    def _deliver(self, packet: Transport, source: Address, now: float) -> None:
        if (guest := self._by_ticket.get(packet.ticket)) is None:
            return
        was_at = guest.connection.peer
        if (messages := guest.connection.receive(packet, source, now)) is None:
            return
        if guest.connection.peer != was_at:
            self._addresses += Counter([source])
            self._addresses -= Counter([was_at])
        self._heard(guest, messages, now)

    def _heard(self, guest: _Guest, messages: list[bytes], now: float) -> None:
        guest.due = -inf
        guest.spend(len(messages), now)
        if not guest.nearby:
            self.heard_elsewhere_at = now
        self._hub_events += (MessageArrived(guest.number, message, now) for message in messages)

    def _close(self, guest: _Guest) -> None:
        del self._guests[guest.number], self._by_ticket[guest.connection.ticket]
        self._addresses -= Counter([guest.connection.peer])
        self._hub_events.append(ConnectionClosed(guest.number))
