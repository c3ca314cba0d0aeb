"""A clock that stands still while the program does not run, and the event loop that keeps it.

Nobody is to blame for the time that a lid was closed or a program was stopped. The monotonic clock
will not do: it counts a stop everywhere, and on Windows also sleep.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from math import inf

TICK = 0.5  # seconds; whatever waits by the clock must read it this often
_LONGEST_STEP = 3 * TICK  # between two readings; a longer one is a gap in which nothing ran


class AwakeClock:
    def __init__(
        self, steady: Callable[[], float] = time.monotonic, date: Callable[[], float] = time.time
    ) -> None:
        self.woke_at = -inf  # when the program last ran again after a gap, by this clock
        self._steady, self._date = steady, date
        self._read_at, self._read_on = steady(), date()
        self._skipped = 0.0
        self._lock = threading.RLock()

    def now(self) -> float:
        """Return the time in seconds, not counting any period when the program did not run.

        A sleep or a stop counts as one `TICK`, however long it was.
        """
        with self._lock:
            steady, date = self._steady(), self._date()
            step = steady - self._read_at
            if step > _LONGEST_STEP:
                self._skipped += step - TICK
            # Where the steady clock stops during sleep, only the date shows that there was one.
            if max(step, date - self._read_on) > _LONGEST_STEP:
                self.woke_at = steady - self._skipped
            self._read_at, self._read_on = steady, date
            return steady - self._skipped

    def keep_reading(self, loop: asyncio.AbstractEventLoop) -> None:
        """Read the clock regularly for as long as the loop runs.

        Otherwise an idle program would be taken for a stopped one.
        """
        self.now()
        loop.call_later(TICK, self.keep_reading, loop)


class AwakeLoop(asyncio.SelectorEventLoop):
    """Its `time`, and so every asyncio timer and timeout, goes by an `AwakeClock`.

    It is the selector loop, since Windows' default one stops reading UDP after one error.
    """

    def __init__(self) -> None:
        self.clock = AwakeClock()
        super().__init__()
        self.call_soon(self.clock.keep_reading, self)

    def time(self) -> float:
        return self.clock.now()


def now() -> float:
    return asyncio.get_running_loop().time()


def woke_at() -> float:
    loop = asyncio.get_running_loop()
    return loop.clock.woke_at if isinstance(loop, AwakeLoop) else -inf


def staying_awake() -> AbstractContextManager[object]:
    """Keep the machine and its screen from sleeping, where the system allows that."""
    from wakepy import keep  # slow to load, and only needed when others depend on this machine

    return keep.presenting(on_fail="pass")
