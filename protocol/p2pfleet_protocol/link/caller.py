"""What a guest and a watcher share: they repeat a request until the host answers, and ask for a
new connection whenever it goes quiet."""

from abc import abstractmethod
from collections.abc import Iterable
from math import inf

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link import noise
from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.endpoint import Endpoint, KeptWaiting, Obstacle, OtherVersion, Refused
from p2pfleet_protocol.link.packets import (
    ANY_GAME,
    KNOWN_VERSIONS,
    STEPS,
    VERSION,
    Address,
    Datagram,
    Packet,
    Reason,
    Refusal,
    Request,
    Transport,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy, handshake_key, prologue
from p2pfleet_protocol.link.stream import QUIET, SLOWEST_RESEND

HINT_GRACE = 1.0  # seconds for a valid reply to overtake a refusal, which anyone could have sent
MAX_ADDRESSES = 16
_FIRST_RESEND = 0.125
_WORTH_A_WORD = 1.5  # seconds of being told to wait; one exchange in the way takes less


class Caller(Endpoint):
    """The end of a link that calls a host.

    With `game`, no other game's answer counts. Once it has a `secret`, it never gives up.
    """

    def __init__(
        self, entropy: Entropy, addresses: Iterable[Address], game: bytes, secret: bytes | None
    ) -> None:
        super().__init__(entropy, secret)
        self.addresses = list(addresses)[:MAX_ADDRESSES]
        self.turned_away = False  # a host answers there, but says that it is not ours
        self.told_to_wait_at = -inf
        self._game = game
        self._handshake: tuple[bytes, noise.Initiator] | None = None
        self._request: Request | None = None  # repeated until it is answered
        self._request_at = -inf
        self._hint: tuple[float, Refused] | None = None
        self._other_games: set[Address] = set()
        self._waiting_since = inf

    @abstractmethod
    def announced_as(self) -> bytes | None:
        """The id under which to look for a host that has moved, once there is one to return to."""

    @abstractmethod
    def _call_again(self) -> None:
        """Make the first request for a new connection."""

    @abstractmethod
    def _answered(self, reply: Packet, source: Address, now: float) -> None: ...

    def also_try(self, addresses: Iterable[Address]) -> None:
        """Try these addresses too, since the host may have moved there.

        They are a stranger's word, so the last good address stays first.
        """
        last = [self.connection.peer] if self.connection else self.addresses[:1]
        self.addresses = list(dict.fromkeys([*last, *addresses]))[:MAX_ADDRESSES]

    def poll(self, now: float) -> list[Datagram]:
        if self._hint and now >= self._hint[0]:
            self._believe(self._hint[1])
        if self.connection and now < self.connection.stream.heard_at + QUIET:
            self._request, self.turned_away = None, False
            return self.connection.poll(now)
        if self.secret and not self._request:
            self.also_try(self.addresses)
            self._call_again()
        if not self._request or now < self._request_at:
            return []
        self._request_at = now + (SLOWEST_RESEND if self.secret else _FIRST_RESEND)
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
        elif not self._request or packet.ticket != self._request.ticket:
            return
        elif not isinstance(packet, Refusal):
            self._answered(packet, source, now)
        elif packet.step is STEPS[type(self._request)]:
            self._refused(packet, source, now)

    def _ask(self, request: Request | None) -> None:
        self._request, self._request_at, self._hint = request, -inf, None

    def _begin_handshake(self, secret: bytes, ticket: bytes) -> bytes:
        ephemeral = self._entropy(noise.KEY_SIZE)
        initiator = noise.Initiator(handshake_key(secret), prologue(ticket), ephemeral)
        self._handshake = secret, initiator
        return initiator.message

    def _connect(self, welcome: Welcome, source: Address, now: float) -> None:
        assert self._handshake
        secret, initiator = self._handshake
        if keys := initiator.finish(welcome.noise):
            self.secret = secret
            self._ask(None)
            self._adopt(Connection(welcome.ticket, keys, source, now))

    def _refused(self, refusal: Refusal, source: Address, now: float) -> None:
        # A game is chosen only if it announces this version, so one with another is not that game.
        outdated = refusal.version not in KNOWN_VERSIONS
        if self.secret:
            if outdated and not self.turned_away:
                self._events.append(OtherVersion(refusal.version))
            self.turned_away = True  # but nothing unauthenticated ends a match
        elif refusal.reason is Reason.OTHER_GAME or (outdated and self._game != ANY_GAME):
            self._other_games |= {source} & {*self.addresses}
            if self._other_games.issuperset(self.addresses):
                self._doubt(Obstacle.OTHER_GAME, now)
        elif refusal.reason is Reason.WAIT:
            self._waiting_since = min(self._waiting_since, now)
            if self.told_to_wait_at < self._waiting_since + _WORTH_A_WORD <= now:
                self._events.append(KeptWaiting())
            self.told_to_wait_at, self._hint = now, None
        else:
            self._doubt(Obstacle[refusal.reason.name], now, refusal.version)

    def _doubt(self, obstacle: Obstacle, now: float, version: int = VERSION) -> None:
        if self._hint is None:
            self._hint = now + HINT_GRACE, Refused(obstacle, version)

    def _believe(self, refused: Refused) -> None:
        self._ask(None)
        self._events.append(refused)
