"""The host's end of the link. It only ever replies: the guest starts every connection."""

from math import inf

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link import noise
from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.endpoint import Endpoint, GuessFailed, Received
from p2pfleet_protocol.link.gate import Gate, keep_newest
from p2pfleet_protocol.link.packets import (
    VERSION,
    Address,
    Datagram,
    Hello,
    Knock,
    Packet,
    Pair,
    Reason,
    Refusal,
    Step,
    Transport,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy, handshake_key, prologue

# Until the game is closed, another guest with the code may take the seat of one that has been
# silent this long, or has sat this long. An honest guest accepts within a round trip.
SEAT_SILENCE, SEAT_PATIENCE = 3.0, 15.0
_MAX_PENDING = 256  # only replays of that many genuine knocks could push out a new one


class HostLink(Endpoint):
    """Give `code` to wait for a guest, or `secret` to take back one that paired before."""

    def __init__(
        self, entropy: Entropy, *, code: str | None = None, secret: bytes | None = None
    ) -> None:
        super().__init__(entropy, secret)
        self._gate = None if code is None else Gate(code, entropy)
        self._seated_at = -inf
        self._failures = 0
        self._pending: dict[bytes, tuple[Welcome, Connection]] = {}
        self._replies: list[Datagram] = []

    def close_gate(self) -> None:
        """Spend the code: the guest now seated keeps the seat."""
        self._gate = None

    def poll(self, now: float) -> list[Datagram]:
        datagrams, self._replies = self._replies, []
        if self._gate and (served := self._gate.serve(now)):
            datagrams.append((encode(served[0]), served[1]))
        return datagrams + (self.connection.poll(now) if self.connection else [])

    def due(self) -> float:
        return min(
            self._gate.due() if self._gate else inf,
            self.connection.stream.due() if self.connection else inf,
        )

    def _handle(self, packet: Packet, source: Address, now: float) -> None:
        reply: Packet | None = None
        gate = self._gate if self._seat_is_free(now) else None
        match packet:
            case Hello() if packet.version != VERSION:
                reply = Refusal(packet.ticket, Step.HELLO, Reason.VERSION)
            case Hello():
                full = Refusal(packet.ticket, Step.HELLO, Reason.FULL)
                reply = gate.cookie(packet.ticket, source, now) if gate else full
            case Pair():
                full = Refusal(packet.ticket, Step.PAIR, Reason.FULL)
                reply = gate.request(packet, source, now) if gate else full
            case Knock():
                reply = self._knock(gate, packet, source, now)
            case Transport() if packet.ticket in self._pending:
                self._confirm(packet, source, now)
            case Transport():
                self._deliver(packet, source, now)
        if reply:
            self._replies.append((encode(reply), source))

    def _seat_is_free(self, now: float) -> bool:
        heard_at = self.connection.stream.heard_at if self.connection else self._seated_at
        return now - heard_at > SEAT_SILENCE or now - self._seated_at > SEAT_PATIENCE

    def _knock(
        self, gate: Gate | None, knock: Knock, source: Address, now: float
    ) -> Welcome | Refusal | None:
        if self.connection and knock.ticket == self.connection.ticket:
            return None
        if knock.ticket in self._pending:
            return self._pending[knock.ticket][0]
        if self.secret and (welcome := self._welcome(self.secret, knock, source, now)):
            return welcome
        if gate is None:
            return Refusal(knock.ticket, Step.KNOCK, Reason.FULL)
        if (guess := gate.guesses.get(knock.ticket)) is None:
            return Refusal(knock.ticket, Step.KNOCK, Reason.UNKNOWN)
        if welcome := self._welcome(guess.secret, knock, source, now):
            del gate.guesses[knock.ticket]  # so that a replay cannot take the seat back
            self.secret, self._seated_at, self.connection = guess.secret, now, None
            self._pending = {knock.ticket: self._pending[knock.ticket]}
            return welcome
        if not guess.failed:
            guess.failed = True
            self._failures += 1
            self._events.append(GuessFailed(self._failures))
        return Refusal(knock.ticket, Step.KNOCK, Reason.WRONG_CODE)

    def _welcome(self, secret: bytes, knock: Knock, source: Address, now: float) -> Welcome | None:
        """A knock can be a replay, so the connection that it makes is only pending."""
        ephemeral = self._entropy(noise.KEY_SIZE)
        made = noise.respond(handshake_key(secret), prologue(knock.ticket), ephemeral, knock.noise)
        if made is None:
            return None
        welcome = Welcome(knock.ticket, made[0])
        self._pending[knock.ticket] = welcome, Connection(knock.ticket, made[1], source, now)
        keep_newest(self._pending, _MAX_PENDING)
        return welcome

    def _confirm(self, packet: Transport, source: Address, now: float) -> None:
        connection = self._pending[packet.ticket][1]
        if (messages := connection.receive(packet, source, now)) is not None:
            self._pending.clear()
            self._adopt(connection)
            self._events += map(Received, messages)
