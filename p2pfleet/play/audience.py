"""Feeds a host's watchers from its broadcast, as fast as each one's stream drains."""

from math import inf

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.link.gallery import ROOM, Asked, Gallery, Gone
from p2pfleet_protocol.session.broadcast import Broadcast

# Seconds. Between programs a whole match can pass before a waiting watcher next asks.
_LEAST_STAY, _LONGEST_FAREWELL = 2.5, 5.0


class Audience:
    def __init__(self, gallery: Gallery | None) -> None:
        self._gallery = gallery
        self._broadcast = Broadcast()
        self._opened_at: float | None = None
        self._behind: set[int] = set()  # so that a shot costs nothing for those who are not
        self._leave_by = -inf

    def stored(self, audit: Audit, now: float) -> None:
        if self._gallery and audit.watchers:
            self._opened_at = now if self._opened_at is None else self._opened_at
            if self._broadcast.stored(audit):
                self._behind.update(self._broadcast.watchers)

    def serve(self) -> None:
        if (gallery := self._gallery) is None or self._opened_at is None:
            return
        for event in gallery.events():
            if isinstance(event, Asked):
                self._broadcast.join(event.watcher, event.message)
                self._behind.add(event.watcher)
            elif isinstance(event, Gone):
                self._broadcast.part(event.watcher)
                self._behind.discard(event.watcher)
        for watcher in list(self._behind):
            while gallery.backlog(watcher) < ROOM:
                if (message := self._broadcast.next_for(watcher)) is None:
                    self._behind.remove(watcher)
                    break
                gallery.send(watcher, message)

    def close(self, now: float) -> None:
        self._broadcast.close()
        self._behind.update(self._broadcast.watchers)
        self._leave_by = now + _LONGEST_FAREWELL

    def stay_until(self) -> float:
        """After `close`: until when the host should go on serving, as things stand."""
        if self._gallery is None or self._opened_at is None:
            return -inf
        if self._behind or not self._gallery.delivered():
            return self._leave_by
        return self._opened_at + _LEAST_STAY
