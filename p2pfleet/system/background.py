"""Blocking work that must hold up neither the event loop nor the program's exit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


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


def a_few_at_a_time(
    aside: Callable[[Callable[[], T]], asyncio.Future[T]], most: int
) -> Callable[[Callable[[], T]], asyncio.Future[T]]:
    """Return a function like `aside`, whose work waits its turn while `most` others are running."""
    free = asyncio.Semaphore(most)

    async def in_turn(work: Callable[[], T]) -> T:
        async with free:
            return await aside(work)

    return lambda work: asyncio.ensure_future(in_turn(work))
