"""A host's end that keeps many guests behind one code, each on a connection of its own.

To a guest it is an ordinary host. The application feeds it with `receive` and `send_to`, takes
`news`, and sends what `poll` returns.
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
_MAX_NEWCOMERS = 128  # guests that have proved the code, and that the application has not kept
_MAX_BACKLOG = 2**22  # bytes for a guest that does not read; twice the largest record
_RATION = 1000  # packets and messages a second from one guest; the largest entry takes 180
_WELCOME_EVERY = 0.25  # seconds between handshakes with one guest
_RETURN_AFTER = 1.0  # seconds between one guest's connections, each of which costs a catching up


@dataclass(frozen=True, slots=True)
class LineOpened:
    """A new, empty stream. A guest that connects again has the same secret and a new line."""

    line: int
    secret: bytes


@dataclass(frozen=True, slots=True)
class LineMessage:
    line: int
    message: bytes


@dataclass(frozen=True, slots=True)
class LineClosed:
    line: int


HubEvent = LineOpened | LineMessage | LineClosed


@dataclass(slots=True)
class _Line:
    number: int
    secret: bytes
    connection: Connection
    since: float
    due: float = -inf
    spent_until: float = -inf  # each packet and message uses up a share of a second


class Hub(HostLink):
    """`game` is the id that it is always listed under. `kept` are the secrets of earlier guests."""

    def __init__(self, entropy: Entropy, code: str, game: bytes, kept: Iterable[bytes]) -> None:
        super().__init__(entropy, code=code, game=game)
        self.kept = set(kept)  # these guests can always return; others only until crowded out
        self._hub = game
        self._newcomers: dict[bytes, None] = {}
        self._knocked: dict[bytes, bytes] = {}  # the secret of each pending connection, by ticket
        self._welcomed_at: dict[bytes, float] = {}  # by secret, of those that just were
        self._numbers = count(1)
        self._lines: dict[int, _Line] = {}
        self._by_ticket: dict[bytes, _Line] = {}
        self._by_address: dict[Address, _Line] = {}
        self._news: list[HubEvent] = []

    def news(self) -> list[HubEvent]:
        news, self._news = self._news, []
        return news

    def send_to(self, line: int, message: bytes) -> None:
        """What is sent to a line that has closed is dropped."""
        if found := self._lines.get(line):
            found.connection.stream.send(message)
            found.due = -inf
            if found.connection.stream.backlog() > _MAX_BACKLOG:
                self._close(found)

    def knows(self, source: Address) -> bool:
        return source in self._by_address

    def receive(self, datagram: bytes, source: Address, now: float) -> None:
        """A guest that is over its ration is not read, and so holds up nobody else."""
        line = self._by_address.get(source)
        if line is None or line.spent_until < now + 1:
            super().receive(datagram, source, now)

    def poll(self, now: float) -> list[Datagram]:
        datagrams = super().poll(now)
        for line in [line for line in self._lines.values() if now >= line.due]:
            stream = line.connection.stream
            if now >= stream.heard_at + SILENCE:
                self._close(line)
            else:
                datagrams += line.connection.poll(now)
                line.due = stream.due()
        return datagrams

    def due(self) -> float:
        if self._replies:
            return -inf
        return min([super().due(), *(line.due for line in self._lines.values())])

    def _seat_is_free(self, now: float) -> bool:
        return True

    def _is_connected(self, ticket: bytes) -> bool:
        return ticket in self._by_ticket

    def _secret_for(self, ticket: bytes) -> bytes | None:
        known = (*self.kept, *self._newcomers)
        return next((secret for secret in known if marked_ticket(secret, ticket) == ticket), None)

    def _seat(self, secret: bytes, ticket: bytes, now: float) -> None:
        assert self._gate
        self._gate.refund(now)
        self._newcomers[secret] = None
        keep_newest(self._newcomers, _MAX_NEWCOMERS)
        for line in [line for line in self._lines.values() if not self._may_return(line.secret)]:
            self._close(line)

    def _may_return(self, secret: bytes) -> bool:
        return secret in self.kept or secret in self._newcomers

    def _welcome(self, secret: bytes, knock: Knock, source: Address, now: float) -> Welcome | None:
        """Rationed, so that one guest's knocks cannot push out another's pending connection."""
        if now < self._welcomed_at.get(secret, -inf) + _WELCOME_EVERY:
            return None
        if welcome := super()._welcome(secret, knock, source, now):
            self._welcomed_at = {
                s: at for s, at in self._welcomed_at.items() if now < at + _WELCOME_EVERY
            }
            self._welcomed_at[secret] = now
            self._knocked[knock.ticket] = secret
            self._knocked = {ticket: self._knocked[ticket] for ticket in self._pending}
        return welcome

    def _confirm(self, packet: Transport, source: Address, now: float) -> None:
        connection, secret = self._pending[packet.ticket][1], self._knocked[packet.ticket]
        earlier = [line for line in self._lines.values() if line.secret == secret]
        if not self._may_return(secret) or any(now < old.since + _RETURN_AFTER for old in earlier):
            return
        if (messages := connection.receive(packet, source, now)) is None:
            return
        del self._pending[packet.ticket]
        for old in earlier:
            self._close(old)
        line = _Line(next(self._numbers), secret, connection, now)
        self._lines[line.number] = self._by_ticket[packet.ticket] = self._by_address[source] = line
        self._news.append(LineOpened(line.number, secret))
        self._news += (LineMessage(line.number, message) for message in messages)

    def _deliver(self, packet: Transport, source: Address, now: float) -> None:
        if (line := self._by_ticket.get(packet.ticket)) is None or line.spent_until >= now + 1:
            return
        was_at = line.connection.peer
        if (messages := line.connection.receive(packet, source, now)) is None:
            return
        if line.connection.peer != was_at:
            self._by_address.pop(was_at, None)
            self._by_address[source] = line
        line.due = -inf
        line.spent_until = max(line.spent_until, now) + (1 + len(messages)) / _RATION
        self._news += (LineMessage(line.number, message) for message in messages)

    def _close(self, line: _Line) -> None:
        del self._lines[line.number], self._by_ticket[line.connection.ticket]
        if self._by_address.get(line.connection.peer) is line:
            del self._by_address[line.connection.peer]
        self._news.append(LineClosed(line.number))
