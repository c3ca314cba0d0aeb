"""One encrypted connection: the keys of one handshake, a replay window and a stream."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.link import noise
from p2pfleet_protocol.link.noise import Keys, nonce
from p2pfleet_protocol.link.packets import (
    Address,
    Datagram,
    Knock,
    Transport,
    Watch,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy, handshake_key, prologue
from p2pfleet_protocol.link.stream import QUIET, Segment, Stream

_REPLAY_WINDOW = 128
_LOSSY_FOR = 30.0  # seconds that one missing packet marks the path


class Connection:
    def __init__(self, ticket: bytes, keys: Keys, peer: Address, now: float) -> None:
        self.ticket = ticket
        self.peer = peer
        self.stream = Stream(now)
        self._sealer = ChaCha20Poly1305(keys.sending)
        self._opener = ChaCha20Poly1305(keys.receiving)
        self._counter = 0
        self._newest = -1
        self._seen = 0  # bit n: the packet n before the newest has come
        self._losing_until = now
        self._peer_losing = False

    def receive(self, packet: Transport, source: Address, now: float) -> list[bytes] | None:
        """The messages that a packet completes. None, changing nothing, if forged or replayed."""
        age = self._newest - packet.counter
        if age >= _REPLAY_WINDOW or (age >= 0 and self._seen >> age & 1):
            return None
        try:
            plain = self._opener.decrypt(nonce(packet.counter), packet.sealed, None)
            segment: Segment = decode(plain, Segment)
        except (InvalidTag, Malformed):
            return None
        if age < 0:
            self._seen = (self._seen << min(-age, _REPLAY_WINDOW) | 1) % 2**_REPLAY_WINDOW
            self._newest = packet.counter
            self.peer = source  # only the newest packet moves it: a delayed one could be anyone's
            self._peer_losing = segment.losing
            if age < -1:
                self._losing_until = now + _LOSSY_FOR
        else:
            self._seen |= 1 << age
        return self.stream.receive(segment, now)

    def poll(self, now: float) -> list[Datagram]:
        losing = now < self._losing_until
        # A second copy turns a loss of one in three into one in nine, for the price of a packet.
        twice = (losing or self._peer_losing) and now - self.stream.heard_at < QUIET
        datagrams = []
        for segment in self.stream.poll(now, losing):
            sealed = self._sealer.encrypt(nonce(self._counter), encode(segment), None)
            datagram = encode(Transport(self.ticket, self._counter, sealed)), self.peer
            self._counter += 1
            datagrams += [datagram, datagram] if twice and segment.data else [datagram]
        return datagrams


def respond(
    secret: bytes,
    request: Knock | Watch,
    entropy: Entropy,
    source: Address,
    now: float,
) -> tuple[Welcome, Connection] | None:
    """The host's half of a handshake. None if the request was not made with this secret."""
    ticket, ephemeral = request.ticket, entropy(noise.KEY_SIZE)
    made = noise.respond(handshake_key(secret), prologue(ticket), ephemeral, request.noise)
    return made and (Welcome(ticket, made[0]), Connection(ticket, made[1], source, now))
