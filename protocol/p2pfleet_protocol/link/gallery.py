"""The host's side of watching: a stream for each watcher, served in short slices.

The application takes `events`, and sends a watcher more only while its `backlog` is under `ROOM`.
Nothing here touches the guest's connection.
"""

from dataclasses import dataclass
from itertools import count
from math import inf

from p2pfleet_protocol.link.connection import Connection, respond
from p2pfleet_protocol.link.packets import (
    Address,
    Datagram,
    Reason,
    Transport,
    Watch,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy
from p2pfleet_protocol.link.stream import CHUNK, Stream

MAX_WATCHERS = 32
MAX_ASKED = 256  # bytes in a watcher's one message
SILENCE = 6.0  # seconds before a watcher loses its place; it may be checking a large proof
_WINDOW = 16  # chunks
ROOM = 2 * _WINDOW * CHUNK

# A slice ends with the watcher that brings it to _SLICE datagrams, so it holds up a shot for well
# under a millisecond. Resting lets the entries of a fast match share datagrams.
_SLICE, _SLICE_EVERY, _REST = 8, 0.01, 0.05
_RETURN_AFTER = 1.0  # seconds between handshakes from one address: they are the costly part


@dataclass(frozen=True, slots=True)
class Arrived:
    """A new, empty stream. A watcher that connects again has a new number."""

    watcher: int


@dataclass(frozen=True, slots=True)
class WatcherCame:
    """A watcher's first message. Any later one is dropped."""

    watcher: int
    message: bytes


@dataclass(frozen=True, slots=True)
class Gone:
    watcher: int


GalleryEvent = Arrived | WatcherCame | Gone


@dataclass(slots=True)
class _Place:
    number: int
    welcome: Welcome
    connection: Connection
    taken_at: float
    arrived: bool = False  # its first transport packet has come
    asked: bool = False
    stirred: bool = False  # it has been sent something, or has sent something, since its last turn
    rests_until: float = -inf

    def due(self) -> float:
        stream = self.connection.stream
        if not self.arrived:
            return stream.heard_at + SILENCE
        return self.rests_until if self.stirred else max(self.rests_until, stream.due())


class Gallery:
    def __init__(self, entropy: Entropy) -> None:
        self.game: bytes | None = None  # its public id, once it is open
        self._entropy = entropy
        self._numbers = count(1)
        self._places: dict[Address, _Place] = {}  # the longest unserved first
        self._arrived: dict[int, _Place] = {}
        self._events: list[GalleryEvent] = []
        self._next_slice, self._due = -inf, inf

    def __contains__(self, source: Address) -> bool:
        return source in self._places

    def events(self) -> list[GalleryEvent]:
        events, self._events = self._events, []
        return events

    def send(self, watcher: int, message: bytes) -> None:
        if place := self._arrived.get(watcher):
            place.connection.stream.send(message)
            self._stir(place)

    def backlog(self, watcher: int) -> int:
        """How many bytes the watcher is not known to have. One that is gone has no room."""
        place = self._arrived.get(watcher)
        return place.connection.stream.backlog() if place else ROOM

    def delivered(self) -> bool:
        return not any(map(self.backlog, self._arrived))

    def admit(self, watch: Watch, source: Address, now: float) -> Welcome | Reason | None:
        """From a proved address, which gives up any place that it had."""
        assert self.game
        old = self._places.get(source)
        if old and old.welcome.ticket == watch.ticket:
            return old.welcome
        if old and now < old.taken_at + _RETURN_AFTER:
            return None
        if not old and len(self._places) >= MAX_WATCHERS:
            return Reason.FULL
        if not (made := respond(self.game, watch, self._entropy, source, now)):
            return Reason.OTHER_GAME
        welcome, connection = made
        connection.stream = Stream(now, longest=MAX_ASKED, window=_WINDOW)
        if old:
            self._drop(source)
        self._places[source] = _Place(next(self._numbers), welcome, connection, now)
        self._due = min(self._due, now + SILENCE)
        return welcome

    def receive(self, packet: Transport, source: Address, now: float) -> None:
        """A watcher cannot roam, or it could aim a whole record at someone else's address."""
        place = self._places.get(source)
        if not place or packet.ticket != place.welcome.ticket:
            return
        if (messages := place.connection.receive(packet, source, now)) is None:
            return
        if not place.arrived:
            place.arrived, self._arrived[place.number] = True, place
            self._events.append(Arrived(place.number))
        if messages and not place.asked:
            place.asked = True
            self._events.append(WatcherCame(place.number, messages[0]))
        self._stir(place)

    def due(self) -> float:
        return max(self._due, self._next_slice)

    def poll(self, now: float) -> list[Datagram]:
        if now < self._due or now < self._next_slice:
            return []
        datagrams: list[Datagram] = []
        for source, place in list(self._places.items()):
            if now >= place.connection.stream.heard_at + SILENCE:
                self._drop(source)
            elif len(datagrams) < _SLICE and now >= place.due():
                datagrams += place.connection.poll(now)
                place.stirred, place.rests_until = False, now + _REST
                self._places[source] = self._places.pop(source)
        self._next_slice = now + _SLICE_EVERY
        self._due = min((place.due() for place in self._places.values()), default=inf)
        return datagrams

    def _stir(self, place: _Place) -> None:
        place.stirred = True
        self._due = min(self._due, place.rests_until)

    def _drop(self, source: Address) -> None:
        if self._arrived.pop((place := self._places.pop(source)).number, None):
            self._events.append(Gone(place.number))
