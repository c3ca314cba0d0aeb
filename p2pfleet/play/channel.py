"""How messages reach the other seat: the interface, and the kind that stays in memory."""

from collections.abc import Callable
from math import inf
from typing import Protocol

from p2pfleet.play.events import Contact, LinkStatus
from p2pfleet_protocol.link.endpoint import Connected, LinkEvent, Received
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.packets import Address

TROUBLE_AFTER = 4.0  # seconds; shorter gaps are ordinary on Wi-Fi and not worth a word


class Channel(Protocol):
    """Its driver takes `events`, acts, calls `flush`, then sleeps until `due` or until woken."""

    wake: Callable[[], None]
    gallery: Gallery | None  # a host's watchers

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
