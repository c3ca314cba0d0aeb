"""Keeps a channel going for its driver: while that sleeps, and while it does slow work."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from typing import TypeVar

from p2pfleet.play.channel import Channel
from p2pfleet.play.context import Machine
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.link.endpoint import LinkEvent

_SHORTEST_SLEEP = 0.001
_MOST_UNREAD = 32  # events; an honest peer sends a handful while it waits
_LONGEST_WITHOUT_PROOF = 1000  # bytes in any other message before the toss

T = TypeVar("T")


def holds_a_fleet_proof(audit: Audit | None, message: bytes) -> bool:
    """Checking one can take seconds, and so belongs in `Pump.aside`."""
    return bool(audit and audit.phase is Phase.COMMIT and len(message) > _LONGEST_WITHOUT_PROOF)


class Pump:
    def __init__(self, machine: Machine, channel: Channel, woken: asyncio.Event) -> None:
        self._machine, self._channel, self._woken = machine, channel, woken
        self._unread: deque[LinkEvent] = deque()
        channel.wake = woken.set

    def events(self) -> Iterator[LinkEvent]:
        """Only those that are here now, so that a flood cannot keep the driver from all else."""
        if not self._unread:
            self._unread += self._channel.events()
        for _ in range(len(self._unread)):
            yield self._unread.popleft()

    async def rest(self, until: float) -> None:
        """Send what is ready, then sleep until then, until the channel is due, or until woken."""
        await self._channel.flush()
        delay = min(until, self._channel.due()) - self._machine.now()
        if delay <= 0 or self._woken.is_set():
            await asyncio.sleep(0)  # the screen and the socket get their turn even in a flood
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(None if delay == inf else max(delay, _SHORTEST_SLEEP)):
                    await self._woken.wait()
        self._woken.clear()

    async def aside(self, slow: Callable[[], T]) -> T:
        """Work in another thread, so that the link does not fall silent. Events wait till after."""
        job: asyncio.Future[T] = self._machine.aside(slow)
        job.add_done_callback(lambda _: self._woken.set())
        while not job.done():
            if len(self._unread) < _MOST_UNREAD:
                self._unread += self._channel.events()
            await self.rest(inf)
        self._woken.set()  # for those events, and whatever else woke the driver meanwhile
        return job.result()
