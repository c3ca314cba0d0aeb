"""Blocking work that must not hold up the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
Aside = Callable[[Callable[[], Any]], asyncio.Future[Any]]


def in_background(work: Callable[[], T]) -> asyncio.Future[T]:
    """Like `asyncio.to_thread`, but nothing waits for the thread when the program ends."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)


def queue_for_threads(count: int) -> Aside:
    """Return a function like `in_background`, whose work waits its turn for one of a few threads.

    The program's exit waits for all the work in the queue, so cancel what is no longer wanted.
    """
    threads = ThreadPoolExecutor(count)
    return lambda work: asyncio.wrap_future(threads.submit(work))
