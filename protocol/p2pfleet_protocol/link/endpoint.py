"""What the two ends of a link have in common, and what they tell the application.

The application feeds an endpoint with `receive` and `send`. After either, and again when `due`,
it takes `events` and sends what `poll` returns.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.packets import Address, Datagram, Packet, Transport, read_packet
from p2pfleet_protocol.link.pairing import Entropy


@dataclass(frozen=True, slots=True)
class Connected:
    """A new, empty stream. `unconfirmed` went to the old one, or none, and may not have arrived."""

    secret: bytes
    unconfirmed: tuple[bytes, ...]


@dataclass(frozen=True, slots=True)
class Received:
    message: bytes


@dataclass(frozen=True, slots=True)
class GuessFailed:
    total: int


@dataclass(frozen=True, slots=True)
class KeptWaiting:
    """The host has been saying "wait" for long enough that a person would wonder."""


@dataclass(frozen=True, slots=True)
class OtherVersion:
    """The other end of a resumed match seems to run another release. The link goes on trying."""

    version: int


class Obstacle(Enum):
    VERSION = auto()
    FULL = auto()
    WRONG_CODE = auto()
    CODE_NEEDED = auto()
    NO_CODE_NEEDED = auto()  # a guest who typed a code never falls back to the public one
    UNKNOWN = auto()
    OTHER_GAME = auto()  # at every address of the one that was chosen
    NO_WATCHERS = auto()


@dataclass(frozen=True, slots=True)
class Refused:
    """Pairing has stopped. This is the other machine's unauthenticated word."""

    obstacle: Obstacle
    version: int


LinkEvent = Connected | Received | GuessFailed | KeptWaiting | OtherVersion | Refused


class Endpoint(ABC):
    def __init__(self, entropy: Entropy, secret: bytes | None) -> None:
        self.secret = secret
        self.connection: Connection | None = None
        self._entropy = entropy
        self._events: list[LinkEvent] = []
        self._unsent: list[bytes] = []

    def send(self, message: bytes) -> None:
        if self.connection:
            self.connection.stream.send(message)
        else:
            self._unsent.append(message)

    def receive(self, datagram: bytes, source: Address, now: float) -> None:
        """Nothing can be sent to port 0, so it must never become the peer's."""
        if source[1] and (packet := read_packet(datagram)):
            self._handle(packet, source, now)

    def knows(self, source: Address) -> bool:
        """Whether that address has a connection here."""
        return bool(self.connection and source == self.connection.peer)

    def has_events(self) -> bool:
        return bool(self._events)

    def events(self) -> list[LinkEvent]:
        events, self._events = self._events, []
        return events

    @abstractmethod
    def poll(self, now: float) -> list[Datagram]: ...

    @abstractmethod
    def due(self) -> float: ...

    @abstractmethod
    def _handle(self, packet: Packet, source: Address, now: float) -> None: ...

    def _adopt(self, connection: Connection) -> None:
        assert self.secret
        old = self.connection.stream.unconfirmed() if self.connection else self._unsent
        self._events.append(Connected(self.secret, tuple(old)))
        self.connection, self._unsent = connection, []

    def _deliver(self, packet: Transport, source: Address, now: float) -> None:
        if self.connection and packet.ticket == self.connection.ticket:
            self._events += map(Received, self.connection.receive(packet, source, now) or ())
