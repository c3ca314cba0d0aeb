"""Long work spread over all of the machine's cores."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.pool import Pool

T = TypeVar("T")
R = TypeVar("R")

_TRIAL = 0.25  # seconds of work done here first, to see how long the rest would take
_WORTH = 1.0  # seconds; for less, starting the processes takes as long as they save
_PULSE = 0.5  # seconds between looks at whether the processes still live
_MOST = 32  # processes; Windows cannot wait on more than 61


def on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. If the work proves long, other processes do the rest, so all must pickle."""
    start = time.monotonic()
    for done, item in enumerate(items):
        spent, left = time.monotonic() - start, len(items) - done
        long = done > 0 and spent > _TRIAL and spent / done * left > _WORTH
        if long and (processes := min(core_count(), left)) > 1:
            yield from in_processes(work, items[done:], processes)
            return
        yield work(item)


def in_processes(work: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    """Like `map`. What other processes cannot do, because one dies or none starts, is done here."""
    import multiprocessing

    done, others = 0, set(multiprocessing.active_children())
    if pool := _pool(processes):
        with pool:
            workers = set(multiprocessing.active_children()) - others
            results = pool.imap(work, items)
            while done < len(items) and len(workers) >= processes:
                try:
                    yield results.next(_PULSE)
                    done += 1
                except multiprocessing.TimeoutError:
                    workers = {worker for worker in workers if worker.is_alive()}
    yield from map(work, items[done:])


def core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST)


def keep_to_one_core() -> None:
    """For a process with one core, where NumPy's threads would only queue. Call before it loads."""
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[threads] = "1"


def _pool(size: int) -> "Pool | None":
    """Spawned everywhere: Windows cannot fork, and elsewhere a fork is unsafe beside threads."""
    from multiprocessing import get_context

    try:
        # The full screen's stand-in for standard error cannot be inherited.
        with redirect_stderr(sys.__stderr__), deaf_to_ctrl_c():
            return get_context("spawn").Pool(size, _prepare)
    except (ImportError, OSError):  # no semaphores, as on Android, or no more processes
        return None


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """New processes inherit this, so Ctrl-C brings no traceback from one that is still starting."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            restore.callback(signal.signal, signal.SIGINT, handler)
        if sys.platform == "win32":  # there it is the console's flag that is inherited
            import ctypes

            ignore = ctypes.WinDLL("kernel32").SetConsoleCtrlHandler
            ignore(None, True)
            restore.callback(ignore, None, False)
        yield


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends the pool
    keep_to_one_core()
