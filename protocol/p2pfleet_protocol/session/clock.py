"""The turn clock. Time cannot be proved, so each seat keeps its own and the referee none."""

from dataclasses import dataclass
from math import inf

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import placing_time

# Seconds past the limit after which the opponent is overdue. Their own program fires when their
# time is up, so this only has to allow for the network.
GRACE = 10
_OUTAGE_GRACE = 60  # with the link down, they may be restarting their program


@dataclass(frozen=True, slots=True)
class Reading:
    seat: Seat  # who is being waited for
    spent: float  # seconds, not counting pauses
    limit: float | None  # None without a clock
    running: bool  # False while the link is down
    overdue: bool  # it is the opponent, and they are so late that waiting may stop


class TurnClock:
    """One seat's timing of whatever is awaited. Call `follow` after every change."""

    def __init__(self, seat: Seat) -> None:
        self._waiting_since = inf  # for the opponent
        self._seat = seat
        self._awaited: Seat | None = None
        self._turn: bytes | None = None
        self._limit: int | None = None
        self._spent = self._paused = self._followed_at = 0.0
        self._running = False
        self._credit = 0.0  # for a restart, which begins their own clock afresh
        self._patient_until = -inf

    def follow(
        self, audit: Audit, now: float, *, deciding: bool, connected: bool, patient_until: float
    ) -> None:
        """`deciding`: this seat's player has a question. Otherwise the opponent is awaited, and is
        not overdue before `patient_until`.
        """
        self._patient_until = patient_until
        self._spent, self._paused = self._times(now)
        if connected and not self._running:
            self._credit = min(self._spent, self._limit or 0)  # so a staller gets at most double
        self._followed_at, self._running = now, connected
        awaited = None if audit.over else self._seat if deciding else self._seat.other
        # Both place at once, so all that comes before the first shot is one turn.
        turn = audit.entries[-1].hash if audit.battle else audit.match
        if (turn, awaited) != (self._turn, self._awaited):
            self._waiting_since = now if awaited is self._seat.other else inf
        if turn != self._turn:
            self._spent = self._paused = self._credit = 0.0
        self._turn, self._awaited = turn, awaited
        self._limit = audit.clock and (audit.clock if audit.battle else placing_time(audit.clock))

    @property
    def late_since(self) -> float:
        """Since when the opponent has kept this seat waiting, beyond any time that they have."""
        return self._waiting_since + (self._limit or 0)

    def read(self, now: float) -> Reading | None:
        if self._awaited is None:
            return None
        theirs, spent = self._awaited is not self._seat, self._times(now)[0]
        if theirs and self._limit and spent > self._limit:
            spent -= self._credit  # their program has not fired, so it did restart
        overdue = theirs and now >= self.due()
        return Reading(self._awaited, spent, self._limit, self._running, overdue)

    def due(self) -> float:
        """When this seat's own time is up, or the opponent is overdue, if nothing changes."""
        if self._awaited is None or self._limit is None:
            return inf
        if self._awaited is self._seat:
            return self._followed_at + self._limit - self._spent if self._running else inf
        left = self._limit + self._credit + GRACE - self._spent
        if not self._running and left > 0:
            left = self._limit + _OUTAGE_GRACE - self._paused
        return max(self._followed_at + left, self._patient_until)

    def _times(self, now: float) -> tuple[float, float]:
        since = now - self._followed_at
        if self._running:
            return self._spent + since, self._paused
        return self._spent, self._paused + (0 if self._awaited is self._seat else since)
