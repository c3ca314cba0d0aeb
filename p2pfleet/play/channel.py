"""How messages reach the other seat: the interface, the kind in memory, and what drives one."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Protocol, TypeVar

from p2pfleet.play.events import Contact, LinkStatus
from p2pfleet.play.participant import Machine
from p2pfleet_protocol.link.endpoint import Connected, LinkEvent, Received
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.packets import Address

TROUBLE_AFTER = 4.0  # seconds; shorter gaps are ordinary on Wi-Fi and not worth a word


class Dismissed:
    """A tournament's organiser has decided the pairing, so nothing more will come."""


ChannelEvent = LinkEvent | Dismissed


class Channel(Protocol):
    """Its driver takes `events`, acts, calls `flush`, then sleeps until `due` or until woken."""

    wake: Callable[[], None]
    gallery: Gallery | None  # a host's watchers

    def events(self) -> Sequence[ChannelEvent]: ...

    def send(self, message: bytes) -> None: ...

    async def flush(self) -> None: ...

    def due(self) -> float: ...

    def delivered(self) -> bool:
        """Whether the other end has all that was sent."""

    def heard_at(self) -> float: ...

    def status(self) -> LinkStatus: ...

    def address(self) -> Address | None:
        """The other end's address, to be remembered for resuming."""

    def seat_taken(self) -> None:
        """Let nobody else join, now that a guest's accept has been stored."""


class LocalChannel:
    """One end of a pair, for two seats in one program. It loses nothing."""

    other: "LocalChannel"

    def __init__(self, secret: bytes) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.gallery: Gallery | None = None
        self._events: list[LinkEvent] = [Connected(secret, ())]

    @classmethod
    def pair(cls, secret: bytes) -> tuple["LocalChannel", "LocalChannel"]:
        one, other = cls(secret), cls(secret)
        one.other, other.other = other, one
        return one, other

    def events(self) -> list[LinkEvent]:
        events, self._events = self._events, []
        return events

    def send(self, message: bytes) -> None:
        self.other._events.append(Received(message))
        self.other.wake()

    async def flush(self) -> None:
        pass

    def due(self) -> float:
        return inf

    def delivered(self) -> bool:
        return True

    def heard_at(self) -> float:
        return inf

    def status(self) -> LinkStatus:
        return LinkStatus(Contact.CONNECTED)

    def address(self) -> None:
        return None

    def seat_taken(self) -> None:
        pass


_SHORTEST_SLEEP = 0.001
_MOST_UNREAD = 32  # events; an honest peer sends a handful while it waits
_FLUSH_EVERY = 0.1  # seconds, while no more can be read

T = TypeVar("T")


class ChannelDriver:
    def __init__(self, machine: Machine, channel: Channel, woken: asyncio.Event) -> None:
        self._machine, self._channel, self._woken = machine, channel, woken
        self._unread: deque[ChannelEvent] = deque()
        channel.wake = woken.set

    def events(self) -> Iterator[ChannelEvent]:
        """Yield the events that have arrived so far.

        Later ones wait for the next call, so that a flood cannot keep the driver from all else.
        """
        if not self._unread:
            self._unread += self._channel.events()
        for _ in range(len(self._unread)):
            yield self._unread.popleft()

    async def flush_and_wait(self, until: float) -> None:
        """Send what is ready, and sleep until the time `until`, or until there is work to do."""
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
        """Work in another thread, so that the link does not fall silent. Events wait till after.

        If this is cancelled, work that still waits for a thread is dropped.
        """
        job: asyncio.Future[T] = self._machine.aside(slow)
        job.add_done_callback(lambda _: self._woken.set())
        try:
            while not job.done():
                if len(self._unread) < _MOST_UNREAD:
                    self._unread += self._channel.events()
                    await self.flush_and_wait(inf)
                else:  # the channel stays due, and to spin on that would starve the other thread
                    await self._channel.flush()
                    await asyncio.wait([job], timeout=_FLUSH_EVERY)
        finally:
            job.cancel()
        self._woken.set()  # for those events, and whatever else woke the driver meanwhile
        return job.result()
