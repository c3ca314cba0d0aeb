"""How long a match with a clock allows, in seconds."""

MIN_CLOCK, MAX_CLOCK = 5, 600  # for a turn

_PLACING_TURNS, _LEAST_PLACING = 3, 60


def placing_time(clock: int) -> int:
    return max(_PLACING_TURNS * clock, _LEAST_PLACING)
