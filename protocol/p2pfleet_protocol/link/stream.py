"""Ordered, reliable messages over packets that may be lost, repeated or reordered.

Messages are laid end to end, each after its length, and the bytes are cut into numbered chunks.
Every segment says exactly which chunks its sender has, so only those that were lost go again.
"""

from collections import deque
from dataclasses import dataclass

from p2pfleet_protocol.encoding import Fields, Natural

MAX_MESSAGE = 2**18  # room for the largest entry, the proof of twenty ships on 26×26
CHUNK = 990  # with all headers, a packet stays within MAX_DATAGRAM
WINDOW = 64  # chunks on their way at once, and so the most that are kept out of order
_LENGTH_SIZE = 3
_PROBE = 4  # chunks resent on a timeout; the peer may only be busy, and its reply tells the rest

HEARTBEAT = 0.6  # seconds; under two datagrams a second
QUIET = 2.0  # three heartbeats missed: the peer counts as not heard
SLOWEST_RESEND = 0.5  # also while the peer is not heard, so that play goes on soon after an outage
_FIRST_RESEND = 0.2  # before a round trip has been measured
_RESEND_MARGIN = 0.015  # the peer syncs its disk before it acknowledges


class Segment(Fields, frozen=True):
    """Times are in microseconds, each on the clock of the side that first wrote it."""

    stamp: Natural  # greater in every segment
    echo: Natural | None  # the latest stamp received
    held: Natural  # how long ago that came
    losing: bool  # packets have gone missing on their way to the sender
    ack: Natural  # the first chunk that the sender lacks
    early: Natural  # bit n: it has chunk `ack + n`
    number: Natural  # of the chunk in `data`, if there is one
    data: bytes


@dataclass(slots=True)
class _Chunk:
    data: bytes
    end: int  # its place in the stream
    stamp: int = -1  # of the segment that last carried it
    lost: bool = True  # or not sent yet
    arrived: bool = False


class Outbox:
    """The sending half: messages in, chunks out, each kept until the peer has it."""

    def __init__(self) -> None:
        self.unconfirmed: deque[tuple[int, bytes]] = deque()  # each with the place of its end
        self.chunks: dict[int, _Chunk] = {}  # by number, in order
        self._uncut = bytearray()
        self._numbered = self._length = self._confirmed = 0

    def add(self, message: bytes) -> None:
        if len(message) > MAX_MESSAGE:
            raise ValueError(f"a message has at most {MAX_MESSAGE} bytes")
        self._uncut += len(message).to_bytes(_LENGTH_SIZE) + message
        self._length += _LENGTH_SIZE + len(message)
        self.unconfirmed.append((self._length, message))

    def backlog(self) -> int:
        return self._length - self._confirmed

    def ready(self, window: int) -> list[int]:
        """The numbers of the chunks to send now."""
        while self._uncut and len(self.chunks) < window:
            data = bytes(self._uncut[:CHUNK])
            del self._uncut[:CHUNK]
            self.chunks[self._numbered] = _Chunk(data, self._length - len(self._uncut))
            self._numbered += 1
        return [number for number, chunk in self.chunks.items() if chunk.lost]

    def missing(self) -> list[_Chunk]:
        return [chunk for chunk in self.chunks.values() if not chunk.arrived]

    def acknowledge(self, segment: Segment) -> None:
        """A chunk that was overtaken by a later segment counts as lost."""
        for number, chunk in list(self.chunks.items()):
            if number < segment.ack:
                self._confirmed = self.chunks.pop(number).end
            elif segment.early >> (number - segment.ack) & 1:
                chunk.arrived, chunk.lost = True, False
            elif not chunk.arrived and chunk.stamp < (segment.echo or 0):
                chunk.lost = True
        while self.unconfirmed and self.unconfirmed[0][0] <= self._confirmed:
            self.unconfirmed.popleft()


class Inbox:
    """The receiving half. It holds at most a window of chunks and one message."""

    def __init__(self, longest: int) -> None:
        self.lacking = 0  # the number of the first chunk that has not come
        self._longest = longest
        self._early: dict[int, bytes] = {}
        self._bytes = bytearray()
        self._skipping = 0  # what is left of a message that is too long

    def early(self) -> int:
        return sum(1 << (number - self.lacking) for number in self._early)

    def add(self, number: int, data: bytes) -> list[bytes]:
        """The messages that this chunk completes."""
        if 0 <= number - self.lacking < WINDOW:
            self._early[number] = data
        while self.lacking in self._early:
            self._bytes += self._early.pop(self.lacking)
            self.lacking += 1
        messages: list[bytes] = []
        while True:
            skipped = min(self._skipping, len(self._bytes))
            del self._bytes[:skipped]
            self._skipping -= skipped
            if len(self._bytes) < _LENGTH_SIZE:
                return messages
            end = _LENGTH_SIZE + int.from_bytes(self._bytes[:_LENGTH_SIZE])
            if end > _LENGTH_SIZE + self._longest:
                self._skipping = end
            elif end <= len(self._bytes):
                messages.append(bytes(self._bytes[_LENGTH_SIZE:end]))
                del self._bytes[:end]
            else:
                return messages


class Stream:
    """Both halves, and the timing. A message from the peer longer than `longest` is skipped."""

    def __init__(self, now: float, *, longest: int = MAX_MESSAGE, window: int = WINDOW) -> None:
        self.heard_at = now
        self.reached_at = now  # when the latest packet that the peer is known to have was sent
        self.round_trip: float | None = None
        self._began = now
        self._jitter = 0.0
        self._stamp = 0
        self._echo: int | None = None
        self._echo_at = now

        self._outbox, self._inbox = Outbox(), Inbox(longest)
        self._window = window
        self._sent_at = now - 2 * HEARTBEAT  # the first poll announces the connection
        self._waiting_since = now
        self._ack_owed = False

    def send(self, message: bytes) -> None:
        self._outbox.add(message)

    def unconfirmed(self) -> list[bytes]:
        return [message for _, message in self._outbox.unconfirmed]

    def backlog(self) -> int:
        """How many bytes the peer is not known to have."""
        return self._outbox.backlog()

    def receive(self, segment: Segment, now: float) -> list[bytes]:
        """The messages that this segment completes."""
        self.heard_at = now
        self._measure(segment, now)
        self._outbox.acknowledge(segment)
        if not segment.data:
            return []
        self._ack_owed = True
        return self._inbox.add(segment.number, segment.data)

    def due(self) -> float:
        """When `poll` next has something to send, if nothing is sent or received before."""
        beat = self._sent_at + HEARTBEAT
        return min(beat, self._resend_at()) if self._outbox.chunks else beat

    def poll(self, now: float, losing: bool) -> list[Segment]:
        """The segments to send now."""
        heard = now - self.heard_at < QUIET
        if self._outbox.chunks and now >= self._resend_at():
            self._waiting_since = now
            for chunk in self._outbox.missing()[: _PROBE if heard else 1]:
                chunk.lost = True
        segments = []
        for number in self._outbox.ready(self._window if heard else 1):
            chunk = self._outbox.chunks[number]
            segments.append(self._segment(now, losing, number, chunk.data))
            chunk.stamp, chunk.lost, self._waiting_since = self._stamp, False, now
        if not segments and (self._ack_owed or now >= self._sent_at + HEARTBEAT):
            segments.append(self._segment(now, losing, 0, b""))
        return segments

    def _segment(self, now: float, losing: bool, number: int, data: bytes) -> Segment:
        self._sent_at, self._ack_owed = now, False
        self._stamp = max(self._stamp + 1, _micros(now - self._began))
        held, inbox = _micros(now - self._echo_at), self._inbox
        return Segment(
            self._stamp, self._echo, held, losing, inbox.lacking, inbox.early(), number, data
        )

    def _resend_at(self) -> float:
        """There is no back-off while the peer is heard: on a LAN, loss is not congestion."""
        if self._waiting_since - self.heard_at >= QUIET:
            wait = SLOWEST_RESEND
        elif self.round_trip is None:
            wait = _FIRST_RESEND
        else:
            wait = self.round_trip + max(4 * self._jitter, _RESEND_MARGIN)
        return self._waiting_since + min(wait, SLOWEST_RESEND)

    def _measure(self, segment: Segment, now: float) -> None:
        """Smooth the round trip as RFC 6298 does. Stamps make resent packets usable samples."""
        if self._echo is None or segment.stamp > self._echo:
            self._echo, self._echo_at = segment.stamp, now
        if segment.echo is None:
            return
        sent_at = min(self._began + segment.echo / 1e6, now)
        self.reached_at = max(self.reached_at, sent_at)
        sample = max(now - sent_at - segment.held / 1e6, 0.0)
        if self.round_trip is None:
            self.round_trip, self._jitter = sample, sample / 4
        else:
            self._jitter += (abs(sample - self.round_trip) - self._jitter) / 4
            self.round_trip += (sample - self.round_trip) / 8


def _micros(seconds: float) -> int:
    return round(seconds * 1e6)
