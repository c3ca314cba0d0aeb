"""Long work spread over all of the machine's cores."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.pool import Pool

T = TypeVar("T")
R = TypeVar("R")

_TRIAL = 0.25  # seconds of work done here first, to see how long the rest would take
_WORTH = 1.0  # seconds; for less, starting the processes takes as long as they save
_MOST = 32  # processes; Windows cannot wait on more than 61


def on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. If the work proves long, other processes do the rest, so all must pickle."""
    start, cores = time.monotonic(), _cores()
    for done, item in enumerate(items):
        spent, left = time.monotonic() - start, len(items) - done
        long = spent > _TRIAL and spent * left > _WORTH * done > 0
        if long and min(cores, left) > 1:
            if pool := _pool(min(cores, left)):
                with pool:
                    yield from pool.imap(work, items[done:])
                return
            cores = 1
        yield work(item)


def apart(work: Callable[[], R]) -> R:
    """In a process of its own, so that what the work loads does not stay in this one's memory."""
    if pool := _pool(1):
        with pool:
            return pool.apply(work)
    return work()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST)


def _pool(size: int) -> "Pool | None":
    """Spawned everywhere: Windows cannot fork, and elsewhere a fork is unsafe beside threads."""
    from multiprocessing import get_context

    try:
        with redirect_stderr(sys.__stderr__):  # the full screen's stand-in cannot be inherited
            return get_context("spawn").Pool(size, _prepare)
    except (ImportError, OSError):  # no semaphores, as on Android, or no more processes
        return None


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends the pool
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[threads] = "1"  # each process has one core, so NumPy's threads would only queue
