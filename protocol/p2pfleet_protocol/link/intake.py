"""Datagrams that wait to be read. The opponent's go first; all others share a small ration.

Reading a datagram costs many times what dropping it does, so a flood is dropped here, unread.
"""

from collections import deque
from math import inf

from p2pfleet_protocol.link.endpoint import Endpoint
from p2pfleet_protocol.link.packets import MAX_DATAGRAM, Address, Datagram

_RATION, _RATION_EVERY = 10, 0.01  # enough for a full gallery's acknowledgements
_MAX_FIRST = 256  # two copies of a whole window, twice over
_MAX_IN_LANE, _MAX_OWN_LANES, _MAX_LANES = 4, 64, 256


class Intake:
    """Each source has a lane, and lanes take turns, so a flood crowds out only its sender."""

    def __init__(self, link: Endpoint) -> None:
        self._link = link
        self._first: deque[Datagram] = deque()
        self._lanes: dict[Address | str, deque[Datagram]] = {}
        self._left, self._renewed_at = 0, -inf

    def add(self, datagram: bytes, source: Address) -> bool:
        """Whether this brings `due` forward."""
        datagram = datagram[: MAX_DATAGRAM + 1]  # enough to be refused for its size
        connection, lanes = self._link.connection, self._lanes
        if connection and source == connection.peer:
            if len(self._first) < _MAX_FIRST:
                self._first.append((datagram, source))
            return True
        was_empty = not lanes
        if (lane := lanes.get(source)) is None:
            if len(lanes) < _MAX_OWN_LANES or self._link.knows(source):
                lane = lanes[source] = deque(maxlen=_MAX_IN_LANE)
            elif source[0] in lanes or len(lanes) < _MAX_LANES:  # ports cost a flooder nothing
                lane = lanes.setdefault(source[0], deque(maxlen=_MAX_IN_LANE))
        if lane is not None:
            lane.append((datagram, source))  # the newest acknowledgement says the most
        return was_empty

    def due(self) -> float:
        if self._first or (self._lanes and self._left):
            return -inf
        return self._renewed_at + _RATION_EVERY if self._lanes else inf

    def take(self, now: float) -> Datagram | None:
        if self._first:
            return self._first.popleft()
        if now < self.due():
            return None
        if now >= self._renewed_at + _RATION_EVERY:
            self._left, self._renewed_at = _RATION, now
        self._left -= 1
        key = next(iter(self._lanes))
        lane = self._lanes.pop(key)
        datagram = lane.popleft()
        if lane:
            self._lanes[key] = lane
        return datagram
