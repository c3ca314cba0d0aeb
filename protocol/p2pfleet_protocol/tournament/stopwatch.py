"""A tournament's own time, which stands still whenever the fault may be the organiser's."""

from collections.abc import Callable
from math import inf

from p2pfleet_protocol.link.stream import QUIET


class Stopwatch:
    """A clock that runs only while the organiser hears the players, and not before `paused_until`.

    Its readings start from 0. All other times that it is given are on the program's clock.
    """

    def __init__(self, paused_until: Callable[[], float]) -> None:
        self.time = 0.0
        self.running = False
        self._paused_until = paused_until
        self._read_at = self._counted_until = self._heard_at = -inf

    def read(self, now: float, heard_at: float) -> None:
        """Bring `time` up to date. `heard_at` is when the network was last seen to work."""
        if now < self._read_at:
            return
        since, until = max(self._read_at, self._paused_until()), min(now, heard_at + QUIET)
        if since > -inf:
            self.time += max(until - since, 0)
        self.running = until == now >= self._paused_until()
        self._read_at, self._counted_until, self._heard_at = now, until, heard_at

    def at(self, moment: float) -> float:
        """Return what the stopwatch read at that moment, which must be a recent one."""
        return self.time - max(self._counted_until - moment, 0)

    def safely_past(self, handled_until: float) -> float:
        """Return the stopwatch's latest reading up to which a deadline can count as missed.

        A deadline counts as missed only if the network still worked after it, and all that arrived
        before it has been handled.
        """
        return self.at(min(handled_until, self._heard_at)) if self._heard_at > -inf else 0.0
