"""Plays a contest in several processes at once, and collects the games in small batches.

A series must stay in one process, because its players remember earlier games. So each worker is a
pool of one process. It plays in a second thread, which leaves the first free to hand over the
finished games even while a bot hangs.
"""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from p2pfleet.arena.contest import Contest, Played, SetAside, play_series, try_out
from p2pfleet.arena.entrants import Entrant
from p2pfleet.arena.files import saving
from p2pfleet.bots.process import Children
from p2pfleet.system.pool import MOST_PROCESSES, Submit, process_pool

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[T, Children], Iterable[R]]

_BATCH_TIME = 0.1  # seconds; short enough for a progress bar, and for Ctrl-C to seem immediate
_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


class _Batch(NamedTuple):
    values: list[Any]
    is_last: bool


class Workers:
    """Up to `size` processes, each started when there is work for it."""

    def __init__(self, size: int, on_leaving: ExitStack) -> None:
        self.stopped = False
        self._size, self._on_leaving = size, on_leaving
        self._idle: list[Submit] = []

    def stop(self) -> None:
        self.stopped = True

    def run(self, work: Work[T, R], items: Iterable[T]) -> Iterator[R]:
        """Yield all that `work` yields for each item, or after `stop`, all that it had by then."""
        waiting = iter(items)
        asked: dict[Future[_Batch], Submit] = {}
        while not self.stopped:
            for item in islice(waiting, self._size - len(asked)):
                submit = self._idle.pop() if self._idle else self._start_one()
                asked[submit(_begin, work, item)] = submit
            if not asked:
                return
            for future in wait(asked, return_when=FIRST_COMPLETED).done:
                submit, batch = asked.pop(future), future.result()
                yield from batch.values
                if batch.is_last:
                    self._idle.append(submit)
                else:
                    asked[submit(_next_batch)] = submit
        # A batch that was asked for before the stop may also have been closed before it.
        for future in [*asked, *(submit(_next_batch, 0) for submit in asked.values())]:
            yield from future.result().values

    def _start_one(self) -> Submit:
        submit = self._on_leaving.enter_context(process_pool(1))
        # Closing the pool would cancel this last task, unless it is waited for.
        self._on_leaving.callback(lambda: wait([submit(_end)]))
        return submit


@contextmanager
def start_workers(size: int) -> Iterator[Workers]:
    """Start the worker processes, and end them at once when the block is left.

    Meanwhile Ctrl-C, `kill` and the like only tell them to stop, and raise nothing.
    """
    with ExitStack() as stack:
        workers = Workers(min(size, MOST_PROCESSES), stack)
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
                before = signal.signal(number, lambda *_: workers.stop())
                stack.callback(signal.signal, number, before)
        yield workers


def try_all(workers: Workers, contest: Contest) -> Iterator[SetAside | None]:
    """Yield one value for each entrant as its trial ends, which is None if it can play."""
    return workers.run(partial(_try, contest), contest.entrants)


def play_all(workers: Workers, contest: Contest) -> Iterator[Played]:
    """Yield each game of the contest soon after it ends."""
    return workers.run(partial(play_series, contest), contest.series())


# The rest runs in the workers' own processes.


def _try(contest: Contest, entrant: Entrant, children: Children) -> Iterator[SetAside | None]:
    yield try_out(contest, entrant, children)


class _Worker:
    job: Future[None]

    def __init__(self) -> None:
        self.children = Children()
        self.thread = ThreadPoolExecutor(1)
        self.values: SimpleQueue[object] = SimpleQueue()
        for number in _STOP_SIGNALS:  # the parent gets them too, and still wants the last batch
            signal.signal(number, lambda *_: None)


_this_worker = cache(_Worker)


def _begin(work: Work[T, object], item: T) -> _Batch:
    """Start the work on an item, and return its first batch."""
    worker = _this_worker()

    def job() -> None:
        for value in work(item, worker.children):
            worker.values.put(value)

    worker.job = worker.thread.submit(job)
    return _next_batch()


def _next_batch(seconds: float = _BATCH_TIME) -> _Batch:
    """Return what the work has yielded since the last batch. An error comes after all of that."""
    worker = _this_worker()
    ended = bool(wait([worker.job], seconds).done)
    values = [worker.values.get() for _ in range(worker.values.qsize())]
    error = worker.job.exception() if ended else None
    if error and not values:
        raise error
    return _Batch(values, is_last=ended and not error)


def _end() -> None:
    """End this process and its bots, without waiting for the game that is in play."""
    saving.acquire()
    _this_worker().children.kill()
    os._exit(0)
