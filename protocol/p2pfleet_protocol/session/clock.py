"""The turn clock. Time cannot be proved, so each seat keeps its own and the referee none."""

from dataclasses import dataclass

from p2pfleet_protocol.game.battle import Seat

MIN_CLOCK, MAX_CLOCK = 5, 600  # seconds for a turn


@dataclass(frozen=True, slots=True)
class Reading:
    seat: Seat  # who is being waited for
    spent: float  # seconds, not counting pauses
    limit: float | None  # None without a clock
    running: bool  # False while the link is down
    overdue: bool  # it is the opponent, and they are so late that waiting may stop
