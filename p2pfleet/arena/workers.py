"""Playing a contest's series in several processes, none of which outlives this one."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing import get_context
from multiprocessing.connection import wait
from typing import Any

from p2pfleet.arena.contest import Contest, Played, play_series
from p2pfleet.bots.process import Children
from p2pfleet.failure import Failure
from p2pfleet.system.pool import deaf_to_ctrl_c, keep_to_one_core

_Pipe = Any  # an end of a `multiprocessing.Pipe`, whose class differs between systems

MOST_JOBS = 60  # Windows cannot wait on more pipes
_GLANCE = 0.1  # seconds between looks at whether to stop
_STOPS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


def play_contest(contest: Contest, jobs: int) -> Generator[Played]:
    """Each game as it ends, until all are played or a signal such as Ctrl-C says to stop.

    However the generator ends, no bot is left running.
    """
    stop = threading.Event()
    with _handling_stops(lambda *_: stop.set()):
        yield from _play(contest, jobs, stop.is_set)


@contextmanager
def _handling_stops(handler: Callable[..., object]) -> Iterator[None]:
    heeded = [number for number in _STOPS if signal.getsignal(number) != signal.SIG_IGN]  # nohup
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


def _play(contest: Contest, jobs: int, stopped: Callable[[], bool]) -> Iterator[Played]:
    context = get_context("spawn")  # Windows cannot fork
    # Nothing is sent on this. Workers see it close, however this process ends.
    lifeline, our_end = context.Pipe(duplex=False)
    waiting, workers, busy = contest.series(), [], []
    try:
        for series in islice(waiting, jobs):
            pipe, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(contest, theirs, lifeline))
            with deaf_to_ctrl_c():
                worker.start()
            workers.append(worker)
            theirs.close()
            pipe.send(series)
            busy.append(pipe)
        while busy and not stopped():
            ready: list[_Pipe] = wait(busy, _GLANCE)
            for pipe in ready:
                try:
                    news = pipe.recv()
                except (EOFError, OSError):
                    if stopped():
                        return
                    raise Failure("One of the arena's own processes was ended.") from None
                if isinstance(news, Exception):
                    raise news
                if news:
                    yield news
                elif following := next(waiting, None):
                    pipe.send(following)
                else:
                    busy.remove(pipe)
    finally:
        our_end.close()
        for worker in workers:
            worker.join()


def _work(contest: Contest, pipe: _Pipe, lifeline: _Pipe) -> None:
    """Sends each game that it plays, and None after each series."""
    for number in _STOPS:
        signal.signal(number, lambda *_: None)  # not ignored, since bots would inherit that
    keep_to_one_core()
    children = Children()

    def end_with_the_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        children.kill()
        os._exit(0)

    ending = threading.Thread(target=end_with_the_parent)
    ending.start()
    with suppress(EOFError, OSError):
        try:
            while True:
                for played in play_series(contest, pipe.recv(), children):
                    pipe.send(played)
                pipe.send(None)
        except Exception as error:
            pipe.send(error)
    ending.join()
