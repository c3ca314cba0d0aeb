"""The channel that crosses a network: a link run on a socket, with discovery beside it."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from math import inf

from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.net.udp import Socket
from p2pfleet.play.channel import TROUBLE_AFTER
from p2pfleet.play.context import Machine
from p2pfleet.play.events import Contact, LinkStatus, Notice, View
from p2pfleet_protocol.link.endpoint import LinkEvent
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import MAX_DATAGRAM, Address, Datagram
from p2pfleet_protocol.link.pairing import discovery_tag

_MAX_UNREAD = 256
_RETRY_MULTICAST = 5.0
_LOOK_EVERY, _LOOK_AT_LEAST_EVERY = 1.0, 10.0


class Wire:
    def __init__(self, machine: Machine, socket: Socket, link: HostLink | GuestLink) -> None:
        self.wake: Callable[[], None] = lambda: None
        self._now = machine.now
        self._socket = socket
        self._link = link
        self._began = machine.now()
        self._unread: deque[Datagram] = deque()
        self._started = asyncio.Event()

    @asynccontextmanager
    async def running(self, *beside: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        tasks = [asyncio.ensure_future(job()) for job in (self._read, *beside)]
        try:
            yield
        finally:
            self._socket.close()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _read(self) -> None:
        """Never waits on anything but the socket, whose own queue has no bound."""
        while True:
            datagram = await self._socket.receive()
            if len(datagram[0]) <= MAX_DATAGRAM and len(self._unread) < _MAX_UNREAD:
                self._unread.append(datagram)
                self.wake()

    def events(self) -> list[LinkEvent]:
        """Stops at the first datagram that has news, so the runner acts on it before the next."""
        while not (events := self._link.events()) and self._unread:
            self._link.receive(*self._unread.popleft(), self._now())
        return events

    def send(self, message: bytes) -> None:
        self._link.send(message)

    async def flush(self) -> None:
        for datagram, address in self._link.poll(self._now()):
            await self._socket.send(datagram, address)

    def due(self) -> float:
        return -inf if self._unread or self._link.has_events() else self._link.due()

    def delivered(self) -> bool:
        return not self._link.connection or not self._link.connection.stream.unconfirmed()

    def heard_at(self) -> float:
        connection = self._link.connection
        return connection.stream.heard_at if connection else self._began

    def status(self) -> LinkStatus:
        connection, silence = self._link.connection, self._now() - self.heard_at()
        if isinstance(self._link, GuestLink) and self._link.turned_away and silence > TROUBLE_AFTER:
            return LinkStatus(Contact.TURNED_AWAY)
        if connection is None:
            return LinkStatus(Contact.WAITING)
        if silence > TROUBLE_AFTER:
            return LinkStatus(Contact.SILENT, int(silence))
        stream = connection.stream
        if (unheard := stream.heard_at - stream.reached_at) > 2 * TROUBLE_AFTER:
            return LinkStatus(Contact.UNHEARD, int(unheard))
        trip = stream.round_trip
        return LinkStatus(Contact.CONNECTED, 0, None if trip is None else round(trip * 1000))

    def address(self) -> Address | None:
        if isinstance(self._link, HostLink):
            return "", self._socket.port
        return self._link.connection.peer if self._link.connection else None

    def seat_taken(self) -> None:
        self._started.set()
        if isinstance(self._link, HostLink):
            self._link.close_gate()

    async def advertise(
        self, network: Network, view: View, instance: str, listing: Listing
    ) -> None:
        """A host's job: be on the list until the match starts, then be findable by its guest."""
        listed = asyncio.create_task(self._announce(network, view, instance, listing))
        try:
            await self._started.wait()
        finally:
            listed.cancel()
            await asyncio.wait([listed])
        await self.stay_findable(network)

    async def stay_findable(self, network: Network) -> None:
        assert self._link.secret
        await self._announce(network, None, discovery_tag(self._link.secret), None)

    async def _announce(
        self, network: Network, view: View | None, instance: str, listing: Listing | None
    ) -> None:
        while True:
            with suppress(OSError):
                await network.announce(self._socket.port, instance, listing)
            if view:
                view.show(Notice("This game cannot be announced here; joining by address works."))
                view = None
            await asyncio.sleep(_RETRY_MULTICAST)

    async def follow_host(self, network: Network) -> None:
        """A guest's job: whenever the host is silent, ask the network where it went."""
        link = self._link
        assert isinstance(link, GuestLink)
        while True:
            silence = self._now() - self.heard_at()
            await asyncio.sleep(min(max(_LOOK_EVERY, silence / 10), _LOOK_AT_LEAST_EVERY))
            lost = link.connection is None or self._now() - self.heard_at() > TROUBLE_AFTER
            if link.secret and lost:
                with suppress(OSError):
                    if found := await network.locate(discovery_tag(link.secret)):
                        link.also_try(found)
