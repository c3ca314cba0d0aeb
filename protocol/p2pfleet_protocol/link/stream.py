"""Ordered, reliable messages over packets that may be lost, repeated or reordered.

Messages are laid end to end, each after its length, and the bytes are acknowledged cumulatively.
"""

from collections import deque

from p2pfleet_protocol.encoding import Fields, Natural

MAX_MESSAGE = 2**16 - 1
CHUNK = 1000  # with all headers, a packet stays within MAX_DATAGRAM
WINDOW = 16 * CHUNK
_MAX_EARLY = 64  # chunks kept while an earlier one is missing

HEARTBEAT = 0.6  # seconds; under two datagrams a second
QUIET = 2.0  # three heartbeats missed: the peer counts as not heard
SLOWEST_RESEND = 0.5  # also while the peer is not heard, so that play goes on soon after an outage
_FIRST_RESEND = 0.2  # before a round trip has been measured
_RESEND_MARGIN = 0.015  # the peer syncs its disk before it acknowledges


class Segment(Fields, frozen=True):
    """Times are in microseconds, each on the clock of the side that first wrote it."""

    stamp: Natural
    echo: Natural | None  # the latest stamp received
    held: Natural  # how long ago that came
    losing: bool  # packets have gone missing on their way to the sender
    ack: Natural
    offset: Natural
    data: bytes


class Stream:
    def __init__(self, now: float) -> None:
        self.heard_at = now
        self.reached_at = now  # when the latest packet that the peer is known to have was sent
        self.round_trip: float | None = None
        self._began = now
        self._jitter = 0.0
        self._echo: int | None = None
        self._echo_at = now

        self._outgoing = bytearray()  # from offset `_acked` on
        self._acked = 0
        self._sent = 0
        self._unconfirmed: deque[tuple[int, bytes]] = deque()  # each with the offset of its end
        self._sent_at = now - 2 * HEARTBEAT  # the first poll announces the connection
        self._waiting_since = now
        self._ack_owed = False

        self._incoming = bytearray()  # up to offset `_received`
        self._received = 0
        self._early: dict[int, bytes] = {}

    def send(self, message: bytes) -> None:
        if len(message) > MAX_MESSAGE:
            raise ValueError(f"a message has at most {MAX_MESSAGE} bytes")
        self._outgoing += len(message).to_bytes(2) + message
        self._unconfirmed.append((self._acked + len(self._outgoing), message))

    def unconfirmed(self) -> list[bytes]:
        return [message for _, message in self._unconfirmed]

    def receive(self, segment: Segment, now: float) -> list[bytes]:
        """The messages that this segment completes."""
        self.heard_at = now
        self._measure(segment, now)
        self._acknowledged(segment.ack, now)
        if not segment.data:
            return []
        self._ack_owed = True
        self._assemble(segment.offset, segment.data)
        messages = []
        while len(self._incoming) >= (end := 2 + int.from_bytes(self._incoming[:2])):
            messages.append(bytes(self._incoming[2:end]))
            del self._incoming[:end]
        return messages

    def due(self) -> float:
        """When `poll` next has something to send, if nothing is sent or received before."""
        beat = self._sent_at + HEARTBEAT
        return min(beat, self._resend_at()) if self._outgoing else beat

    def poll(self, now: float, losing: bool) -> list[Segment]:
        """The segments to send now."""
        if self._sent > self._acked and now >= self._resend_at():
            self._sent = self._acked
        if self._sent == self._acked:
            self._waiting_since = now
        window = WINDOW if now - self.heard_at < QUIET else CHUNK
        starts = range(self._sent - self._acked, min(len(self._outgoing), window), CHUNK)
        chunks = [(self._acked + at, bytes(self._outgoing[at : at + CHUNK])) for at in starts]
        if chunks:
            self._sent = chunks[-1][0] + len(chunks[-1][1])
        elif self._ack_owed or now >= self._sent_at + HEARTBEAT:
            chunks = [(self._sent, b"")]
        else:
            return []
        self._sent_at, self._ack_owed = now, False
        stamp, held = _micros(now - self._began), _micros(now - self._echo_at)
        return [
            Segment(stamp, self._echo, held, losing, self._received, offset, data)
            for offset, data in chunks
        ]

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

    def _acknowledged(self, ack: int, now: float) -> None:
        if not self._acked < ack <= self._acked + len(self._outgoing):
            return
        del self._outgoing[: ack - self._acked]
        self._acked, self._sent, self._waiting_since = ack, max(self._sent, ack), now
        while self._unconfirmed and self._unconfirmed[0][0] <= ack:
            self._unconfirmed.popleft()

    def _assemble(self, offset: int, data: bytes) -> None:
        if offset > self._received and len(self._early) >= _MAX_EARLY:
            return
        self._early[offset] = data
        for start in sorted(self._early):
            if start > self._received:
                break
            fresh = self._early.pop(start)[self._received - start :]
            self._incoming += fresh
            self._received += len(fresh)


def _micros(seconds: float) -> int:
    return round(seconds * 1e6)
