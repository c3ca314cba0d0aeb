"""The host's end of the link. It only ever replies: a guest or watcher starts every connection."""

from math import inf
from typing import NamedTuple

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.connection import Connection, respond
from p2pfleet_protocol.link.cookies import Cookies
from p2pfleet_protocol.link.endpoint import Endpoint, GuessFailed, Received
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.gate import Gate, keep_newest
from p2pfleet_protocol.link.packets import (
    ANY_GAME,
    STEPS,
    VERSION,
    Address,
    Cookie,
    Datagram,
    Hello,
    Knock,
    Packet,
    Pair,
    Reason,
    Refusal,
    Transport,
    Watch,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy, game_id

# Until the game is closed, another guest with the code may take the seat of one that has been
# silent this long, or has sat this long. An honest guest accepts within a round trip.
SEAT_SILENCE, SEAT_PATIENCE = 3.0, 15.0
_MAX_PENDING = 256  # only replays of that many genuine knocks could push out a new one


class _Pending(NamedTuple):
    welcome: Welcome
    connection: Connection
    secret: bytes


class HostLink(Endpoint):
    """Give `code` to wait for a guest, or `secret` to take back one that paired before.

    `game` is the id that it is listed under while it waits. With `watchers`, those who come before
    `open_gallery` are told to wait rather than to go.
    """

    _hub = ANY_GAME  # a `Hub` tells its guests its id

    def __init__(
        self,
        entropy: Entropy,
        *,
        code: str | None = None,
        game: bytes = ANY_GAME,
        watchers: bool = False,
        secret: bytes | None = None,
    ) -> None:
        super().__init__(entropy, secret)
        self.gallery = Gallery(entropy)
        self._game, self._watchers = game, watchers
        self._cookies = Cookies(entropy)
        self._gate = None if code is None else Gate(code, entropy)
        self._seated_at = -inf
        self._failures = 0
        self._pending: dict[bytes, _Pending] = {}  # by ticket
        self._replies: list[Datagram] = []

    def close_gate(self) -> None:
        """Spend the code: the guest now seated keeps the seat."""
        self._gate = None

    def open_gallery(self) -> None:
        assert self.secret
        self.gallery.game = game_id(self.secret)

    def poll(self, now: float) -> list[Datagram]:
        """The gallery has its own `poll` and `due`, so that the guest's datagrams can go first."""
        datagrams, self._replies = self._replies, []
        if self._gate and (served := self._gate.serve(now)):
            datagrams.append((encode(served[0]), served[1]))
        return datagrams + (self.connection.poll(now) if self.connection else [])

    def due(self) -> float:
        return min(
            self._gate.due() if self._gate else inf,
            self.connection.stream.due() if self.connection else inf,
        )

    def knows(self, source: Address) -> bool:
        return source in self.gallery or super().knows(source)

    def _handle(self, packet: Packet, source: Address, now: float) -> None:
        reply: Packet | Reason | None = None
        gate = self._gate if self._seat_is_free(now) else None
        match packet:
            case Transport() if packet.ticket in self._pending:
                self._confirm(packet, source, now)
            case Transport():
                self._deliver(packet, source, now)
                self.gallery.receive(packet, source, now)
            case Hello() if packet.version != VERSION:
                reply = Reason.VERSION
            case Hello() | Pair() if packet.game not in (ANY_GAME, self._game, self.gallery.game):
                reply = Reason.OTHER_GAME
            case Hello(watching=True) | Watch():
                reply = self._watch(packet, source, now)
            case Hello() | Pair():
                reply = self._pair(gate, packet, source, now) if gate else Reason.FULL
            case Knock():
                reply = self._knock(gate, packet, source, now)
        if isinstance(reply, Reason):
            reply = Refusal(packet.ticket, STEPS[type(packet)], reply)
        if reply:
            self._replies.append((encode(reply), source))

    def _pair(
        self, gate: Gate, request: Hello | Pair, source: Address, now: float
    ) -> Packet | Reason | None:
        if isinstance(request, Pair) and self._cookies.proves(request.cookie, source, now):
            return gate.request(request, source, now)
        return Cookie(request.ticket, self._cookies.issue(source, now), gate.open, self._hub)

    def _watch(self, request: Hello | Watch, source: Address, now: float) -> Packet | Reason | None:
        if not self.gallery.game:
            return Reason.WAIT if self._watchers else Reason.NO_WATCHERS
        if isinstance(request, Watch) and self._cookies.proves(request.cookie, source, now):
            return self.gallery.admit(request, source, now)
        return Cookie(request.ticket, self._cookies.issue(source, now), True, self.gallery.game)

    def _seat_is_free(self, now: float) -> bool:
        heard_at = self.connection.stream.heard_at if self.connection else self._seated_at
        return now - heard_at > SEAT_SILENCE or now - self._seated_at > SEAT_PATIENCE

    def _knock(
        self, gate: Gate | None, knock: Knock, source: Address, now: float
    ) -> Welcome | Reason | None:
        if self._is_connected(knock.ticket):
            return None
        if knock.ticket in self._pending:
            return self._pending[knock.ticket].welcome
        secret = self._secret_for(knock.ticket)
        if secret and (welcome := self._welcome(secret, knock, source, now)):
            return welcome
        if gate is None:
            return Reason.FULL
        if (guess := gate.guesses.get(knock.ticket)) is None:
            return Reason.UNKNOWN
        if welcome := self._welcome(guess.secret, knock, source, now):
            del gate.guesses[knock.ticket]  # so that a replay cannot take the seat back
            self._seat(guess.secret, knock.ticket, now)
            return welcome
        if not guess.failed:
            guess.failed = True
            self._failures += 1
            self._events.append(GuessFailed(self._failures))
        return Reason.WRONG_CODE

    def _is_connected(self, ticket: bytes) -> bool:
        return bool(self.connection and ticket == self.connection.ticket)

    def _secret_for(self, ticket: bytes) -> bytes | None:
        """The pairing secret of the guest that this knock may come from."""
        return self.secret

    def _seat(self, secret: bytes, ticket: bytes, now: float) -> None:
        """A guest has proved the code."""
        self.secret, self._seated_at, self.connection = secret, now, None
        self._pending = {ticket: self._pending[ticket]}

    def _welcome(self, secret: bytes, knock: Knock, source: Address, now: float) -> Welcome | None:
        """A knock can be a replay, so the connection that it makes is only pending."""
        if not (made := respond(secret, knock, self._entropy, source, now)):
            return None
        self._pending[knock.ticket] = pending = _Pending(*made, secret)
        keep_newest(self._pending, _MAX_PENDING)
        return pending.welcome

    def _confirm(self, packet: Transport, source: Address, now: float) -> None:
        connection = self._pending[packet.ticket].connection
        if (messages := connection.receive(packet, source, now)) is not None:
            self._pending.clear()
            self._adopt(connection)
            self._events += map(Received, messages)
