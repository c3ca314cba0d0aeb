"""How messages reach the other seat: the interface, and the kind that stays in memory."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Protocol

from p2pfleet.play.events import Contact, LinkStatus
from p2pfleet_protocol.link.endpoint import Connected, LinkEvent, Received
from p2pfleet_protocol.link.packets import Address

TROUBLE_AFTER = 4.0  # seconds; shorter gaps are ordinary on Wi-Fi and not worth a word
_SHORTEST_SLEEP = 0.001


class Channel(Protocol):
    """Its driver takes `events`, acts on them, and then calls `rest`."""

    wake: Callable[[], None]

    def events(self) -> list[LinkEvent]: ...

    def send(self, message: bytes) -> None: ...

    async def flush(self) -> None: ...

    def due(self) -> float: ...

    def delivered(self) -> bool:
        """Whether the other end has all that was sent."""

    def heard_at(self) -> float: ...

    def status(self) -> LinkStatus: ...

    def address(self) -> Address | None:
        """What to remember for resuming."""

    def seat_taken(self) -> None:
        """An accept is stored: nobody else may join."""


async def rest(
    channel: Channel, woken: asyncio.Event, until: float, now: Callable[[], float]
) -> None:
    """Send what is ready, then sleep until then, until the channel is due, or until woken."""
    await channel.flush()
    delay = min(until, channel.due()) - now()
    if delay <= 0 or woken.is_set():
        await asyncio.sleep(0)  # the screen and the socket get their turn even in a flood
    else:
        with suppress(TimeoutError):
            async with asyncio.timeout(None if delay == inf else max(delay, _SHORTEST_SLEEP)):
                await woken.wait()
    woken.clear()


class LocalChannel:
    """One end of a pair, for two seats in one program. It loses nothing."""

    other: "LocalChannel"

    def __init__(self, secret: bytes) -> None:
        self.wake: Callable[[], None] = lambda: None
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
