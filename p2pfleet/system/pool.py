"""Long work spread over all of the machine's cores, in processes that end when this one does."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import TYPE_CHECKING, Any, TypeVar

from p2pfleet.failure import Failure

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")
Submit = Callable[..., "Future[Any]"]

MOST_PROCESSES = 60  # Windows cannot wait on more than 61


def on_all_cores(work: Callable[[T], R], items: Iterable[T], *, long: bool) -> Iterator[R]:
    """Yield the result of `work` for each item, in order, as `map` does.

    Work that is `long`, over a second, is spread over other processes, so all must pickle.
    """
    if not long or (cores := core_count()) == 1:
        yield from map(work, items)
        return
    with process_pool(cores) as submit:
        begun: deque[Future[R]] = deque()
        for item in items:
            begun.append(submit(work, item))
            if len(begun) > 2 * cores:  # leaving waits for all that has been handed out
                yield begun.popleft().result()
        yield from (future.result() for future in begun)


@contextmanager
def begun_on_all_cores(
    work: Callable[[T], R], items: Sequence[T], *, long: bool
) -> Iterator[Iterator[R]]:
    """Like `on_all_cores`, but the other cores begin at once, while the caller does something else.

    Once it asks for the results, this process joins in, and works backwards from the last item.
    """
    if not long or (cores := core_count()) == 1:
        yield map(work, items)
        return

    def results() -> Iterator[R]:
        done_here: list[R] = []
        while begun:
            if not begun[0].done() and begun[-1].cancel():
                begun.pop()
                done_here.append(work(items[-1 - len(done_here)]))
            else:
                yield begun.popleft().result()
        yield from reversed(done_here)

    with process_pool(cores - 1) as submit:
        begun: deque[Future[R]] = deque(submit(work, item) for item in items)
        yield results()


@contextmanager
def process_pool(size: int) -> Iterator[Submit]:
    """Start a pool of processes, and give a function that submits work to it.

    Raises `Failure` if one of the processes dies.
    """
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    def submit(work: Callable[..., R], *arguments: Any) -> "Future[R]":
        with _starting_processes():
            return pool.submit(work, *arguments)

    with _starting_processes():  # Windows cannot fork, and elsewhere it is unsafe beside threads
        pool = ProcessPoolExecutor(size, get_context("spawn"), _prepare)
    try:
        yield submit
    except BrokenProcessPool as error:
        hint = "The machine may be short of memory. Try again."
        raise Failure("One of p2pfleet's own processes was ended.", hint) from error
    finally:
        pool.shutdown(cancel_futures=True)


def core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MOST_PROCESSES)


def keep_to_one_core() -> None:
    """Keep NumPy to one thread in this process, which has one core. Call it before NumPy loads."""
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[threads] = "1"


@contextmanager
def _starting_processes() -> Iterator[None]:
    """Let the block start processes safely, with Ctrl-C blocked and the real standard error.

    The full screen's stand-in for standard error cannot be inherited.
    """
    with redirect_stderr(sys.__stderr__), _ctrl_c_blocked():
        yield


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C within the block, and so in any process that it starts.

    Ctrl-C then brings no traceback from a process that is still starting.
    """
    with ExitStack() as restore:
        if sys.platform == "win32":  # there it is the console's flag that is inherited
            import ctypes

            ignore = ctypes.WinDLL("kernel32").SetConsoleCtrlHandler
            ignore(None, True)
            restore.callback(ignore, None, False)
        else:
            # A hang-up would end multiprocessing's resource tracker, which brings tracebacks too.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _prepare() -> None:
    """Make a new process of the pool leave Ctrl-C to its parent, and end when the parent does."""
    from multiprocessing import parent_process

    def end_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(0)

    # Ctrl-C is for the parent. It is handled here, since a program started here would inherit
    # its being ignored or blocked.
    signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT, signal.SIGHUP])
    keep_to_one_core()
    threading.Thread(target=end_with_the_parent, daemon=True).start()
