"""The guest's end of the link: it pairs once, then connects again whenever the host goes quiet."""

from collections.abc import Iterable
from math import inf

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link import noise
from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.endpoint import Endpoint, Obstacle, Refused
from p2pfleet_protocol.link.packets import (
    PADDING_SIZE,
    TICKET_SIZE,
    VERSION,
    Address,
    Cookie,
    Datagram,
    Hello,
    Knock,
    Packet,
    Pair,
    Paired,
    Refusal,
    Step,
    Transport,
    Welcome,
)
from p2pfleet_protocol.link.pairing import OPEN_CODE, Entropy, Exchange, handshake_key, prologue
from p2pfleet_protocol.link.stream import QUIET, SLOWEST_RESEND

MAX_EXCHANGES = 3  # each one lets a false host test one guess at the code
HINT_GRACE = 1.0  # seconds for a valid reply to overtake a refusal, which anyone could have sent
_PAIRING_RESEND = 0.125
_MAX_ADDRESSES = 8

_STEPS = {Hello: Step.HELLO, Pair: Step.PAIR, Knock: Step.KNOCK}


class GuestLink(Endpoint):
    """Give `secret` to return to a host. Otherwise it pairs: by `code`, or with an open game."""

    def __init__(
        self,
        entropy: Entropy,
        addresses: Iterable[Address],
        *,
        code: str | None = None,
        secret: bytes | None = None,
    ) -> None:
        super().__init__(entropy, secret)
        self.addresses = list(addresses)[:_MAX_ADDRESSES]
        self.turned_away = False  # a host answers there, but says that it is not ours
        self._code = code or OPEN_CODE
        self._exchanges = 0
        self._exchange: Exchange | None = None
        self._handshake: tuple[bytes, noise.Initiator] | None = None
        self._request: Hello | Pair | Knock | None = None  # repeated until it is answered
        self._request_at = -inf
        self._hint: tuple[float, Refused] | None = None
        if secret is None:
            self._greet()

    def also_try(self, addresses: Iterable[Address]) -> None:
        """Where the host may have moved. A stranger's word, so the last good address stays."""
        last = [self.connection.peer] if self.connection else self.addresses[:1]
        self.addresses = list(dict.fromkeys([*last, *addresses]))[:_MAX_ADDRESSES]

    def poll(self, now: float) -> list[Datagram]:
        if self._hint and now >= self._hint[0]:
            self._believe(self._hint[1])
        if self.connection and now < self.connection.stream.heard_at + QUIET:
            self._request, self.turned_away = None, False
            return self.connection.poll(now)
        if self.secret and not self._request:
            self.also_try(self.addresses)
            self._knock(self.secret, self._entropy(TICKET_SIZE))
        if not self._request or now < self._request_at:
            return []
        self._request_at = now + (SLOWEST_RESEND if self.secret else _PAIRING_RESEND)
        return [(encode(self._request), address) for address in self.addresses]

    def due(self) -> float:
        if self._request:
            return min(self._request_at, self._hint[0] if self._hint else inf)
        if self.connection:
            return min(self.connection.stream.due(), self.connection.stream.heard_at + QUIET)
        return -inf if self.secret else inf

    def _handle(self, packet: Packet, source: Address, now: float) -> None:
        if isinstance(packet, Transport):
            self._deliver(packet, source, now)
        elif self._request and packet.ticket == self._request.ticket:
            match self._request, packet:
                case Hello() | Pair(), Cookie():
                    self._pair(packet, source, now)
                case Pair(), Paired():
                    self._finish_exchange(packet)
                case Knock(), Welcome():
                    self._connect(packet, source, now)
                case request, Refusal() if packet.step is _STEPS[type(request)]:
                    self._doubt(Obstacle[packet.reason.name], now, packet.version)

    def _ask(self, request: Hello | Pair | Knock | None) -> None:
        self._request, self._request_at, self._hint = request, -inf, None

    def _greet(self) -> None:
        self._exchange = None
        self._ask(Hello(self._entropy(TICKET_SIZE), VERSION, bytes(PADDING_SIZE)))

    def _pair(self, cookie: Cookie, source: Address, now: float) -> None:
        if cookie.open != (self._code == OPEN_CODE):
            if cookie.open:
                self._doubt(Obstacle.NO_CODE_NEEDED, now)
            else:
                self._believe(Refused(Obstacle.CODE_NEEDED, VERSION))  # asking does no harm
        elif self._exchange is None:
            self._exchange = Exchange(self._code, self._entropy, guest=True)
            self._exchanges += 1
            self.addresses = [source]
            self._ask(Pair(cookie.ticket, cookie.cookie, self._exchange.message))
        elif source in self.addresses:
            self._request = Pair(cookie.ticket, cookie.cookie, self._exchange.message)

    def _finish_exchange(self, paired: Paired) -> None:
        assert self._exchange
        if secret := self._exchange.finish(paired.spake):
            self._knock(secret, paired.ticket)
        else:
            self._believe(Refused(Obstacle.UNKNOWN, VERSION))

    def _knock(self, secret: bytes, ticket: bytes) -> None:
        ephemeral = self._entropy(noise.KEY_SIZE)
        initiator = noise.Initiator(handshake_key(secret), prologue(ticket), ephemeral)
        self._handshake = secret, initiator
        self._ask(Knock(ticket, initiator.message))

    def _connect(self, welcome: Welcome, source: Address, now: float) -> None:
        assert self._handshake
        secret, initiator = self._handshake
        if keys := initiator.finish(welcome.noise):
            self.secret = secret
            self._ask(None)
            self._adopt(Connection(welcome.ticket, keys, source, now))

    def _doubt(self, obstacle: Obstacle, now: float, version: int = VERSION) -> None:
        if self.secret:
            self.turned_away = True  # but nothing unauthenticated ends a match
        elif self._hint is None:
            self._hint = now + HINT_GRACE, Refused(obstacle, version)

    def _believe(self, refused: Refused) -> None:
        if refused.obstacle is Obstacle.UNKNOWN and self._exchanges < MAX_EXCHANGES:
            self._greet()
        else:
            self._ask(None)
            self._events.append(refused)
