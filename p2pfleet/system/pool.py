"""Long work spread over all of the machine's cores, in processes that end when this one does."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from p2pfleet.failure import Failure

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")
Submit = Callable[..., "Future[Any]"]

MOST_PROCESSES = 60  # Windows cannot wait on more than 61
_POLL_INTERVAL = 0.1  # seconds between looks at whether to stop
_MOST_UNREAD = 4096  # values; more than a pipe holds
_STOPS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]

before_exit: list[Callable[[], object]] = []
"""What a process of the pool does, in order and in a second thread, when it is ended early."""
_send: Callable[[object], None]  # in a process of a stream: to the parent


def on_all_cores(work: Callable[[T], R], items: Iterable[T], *, long: bool) -> Iterator[R]:
    """Like `map`. Other processes do work that is `long`, over a second, so all must pickle."""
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


class WorkerStream:
    """Runs generators in other processes, and gives each value as soon as it is made."""

    def __init__(self, submit: Submit, size: int, news: Any, stop: threading.Event) -> None:
        self._submit, self._size, self._news, self._stop = submit, size, news, stop

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def run(self, work: Callable[[T], Iterable[R]], items: Iterable[T]) -> Generator[R]:
        """All that `work` yields for each item, until that is done or a signal says to stop."""
        waiting = enumerate(items)
        running: dict[int, Future[None]] = {}
        while not self.stopped:
            for number, item in islice(waiting, self._size - len(running)):
                running[number] = self._submit(_send_all, work, item, number)
            if not running:
                return
            if self._has_news(_POLL_INTERVAL):
                finished, value = self._news.recv()
                if finished:
                    running.pop(value).result()
                else:
                    yield value
            for future in running.values():
                if future.done() and not self.stopped and not self._has_news():
                    future.result()  # a process that died has sent nothing to say so
        if running:
            yield from [value for finished, value in self._unread() if not finished]

    def _has_news(self, within: float = 0) -> bool:
        try:
            return bool(self._news.poll(within))
        except InterruptedError:  # on Windows, Ctrl-C ends the wait
            return False

    def _unread(self) -> Iterator[tuple[bool, Any]]:
        """What was sent before the stop. The processes go on sending, so there is a limit."""
        for _ in range(_MOST_UNREAD):
            if not self._has_news():
                return
            yield self._news.recv()


@contextmanager
def streaming(size: int) -> Iterator[WorkerStream]:
    """Meanwhile Ctrl-C, `kill` and the like only stop the stream. Leaving ends all work at once."""
    from multiprocessing import get_context

    context, stop, size = get_context("spawn"), threading.Event(), min(size, MOST_PROCESSES)
    with ExitStack() as stack:
        for number in _STOPS:
            if signal.getsignal(number) != signal.SIG_IGN:  # nohup
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        news, sender = map(stack.enter_context, context.Pipe(duplex=False))
        stop_pipe, our_end = map(stack.enter_context, context.Pipe(duplex=False))
        with _starting_processes():
            prepare = partial(_prepare_to_stream, sender, context.Lock(), stop_pipe)
        with process_pool(size, prepare) as submit, our_end:
            yield WorkerStream(submit, size, news, stop)


@contextmanager
def process_pool(size: int, prepare: Callable[[], None] | None = None) -> Iterator[Submit]:
    """Gives a function like `Executor.submit`. Raises `Failure` if one of the processes dies."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    def submit(work: Callable[..., R], *arguments: Any) -> "Future[R]":
        with _starting_processes():
            return pool.submit(work, *arguments)

    with _starting_processes():  # Windows cannot fork, and elsewhere it is unsafe beside threads
        pool = ProcessPoolExecutor(size, get_context("spawn"), prepare or _prepare)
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
    """For a process with one core, where NumPy's threads would only queue. Call before it loads."""
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[threads] = "1"


@contextmanager
def _starting_processes() -> Iterator[None]:
    """The full screen's stand-in for standard error cannot be inherited."""
    with redirect_stderr(sys.__stderr__), _ctrl_c_blocked():
        yield


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """New processes inherit this, so Ctrl-C brings no traceback from one that is still starting."""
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


def _prepare(stop_pipe: Any = None) -> None:
    """Nothing is sent on `stop_pipe`. It closes when the parent says so, or ends in any way."""
    from multiprocessing import parent_process

    def end_with_the_parent() -> None:
        with suppress(EOFError, OSError):
            if stop_pipe:
                stop_pipe.recv()
            elif parent := parent_process():
                parent.join()
        for step in before_exit:
            step()
        os._exit(0)

    # Ctrl-C is for the parent. It is handled here, since a program started here would inherit
    # its being ignored or blocked.
    signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT, signal.SIGHUP])
    keep_to_one_core()
    threading.Thread(target=end_with_the_parent, daemon=True).start()


def _prepare_to_stream(sender: Any, lock: Any, stop_pipe: Any) -> None:
    global _send

    def send(news: object) -> None:
        with lock:
            sender.send(news)

    _send = send
    for number in _STOPS:
        signal.signal(number, lambda *_: None)
    _prepare(stop_pipe)


def _send_all(work: Callable[[T], Iterable[object]], item: T, number: int) -> None:
    try:
        for value in work(item):
            _send((False, value))
    finally:
        _send((True, number))
