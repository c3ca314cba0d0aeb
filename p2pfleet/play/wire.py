"""The channel that crosses a network: one end of a link, run on a socket."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from math import inf

from p2pfleet.net.lan import Network
from p2pfleet.net.udp import Socket
from p2pfleet.play.channel import TROUBLE_AFTER
from p2pfleet.play.events import Contact, LinkStatus, Notice, View
from p2pfleet.play.participant import Machine
from p2pfleet_protocol.link.caller import Caller
from p2pfleet_protocol.link.endpoint import KeptWaiting, LinkEvent, OtherVersion
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.intake import Intake
from p2pfleet_protocol.link.packets import VERSION, Address

_LOOK_EVERY, _LOOK_AT_LEAST_EVERY = 1.0, 10.0
_LONGEST_QUEUE = 300.0  # seconds that a guest believes "wait your turn", which anyone could say


class Wire:
    """`view` is told why connecting takes long, where the link knows."""

    def __init__(
        self, machine: Machine, socket: Socket, link: HostLink | Caller, view: View | None = None
    ) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.link = link
        self.port = socket.port
        self.gallery = link.gallery if isinstance(link, HostLink) else None
        self.send_error: OSError | None = None  # of the latest datagram to the likeliest address
        self._now = machine.now
        self._socket = socket
        self._view = view
        self._began = machine.now()
        self._intake = Intake(link)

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
        """Never waits on anything but the socket, so that a flood cannot fill its buffer."""
        while True:
            if self._intake.add(*await self._socket.receive()):
                self.wake()

    def events(self) -> list[LinkEvent]:
        """Stops at the first datagram that has news, so the runner acts on it before the next."""
        self.read_ahead()
        for event in (events := self.link.events()):
            if self._view and (notice := self._notice(event)):
                self._view.show(notice)
        return events

    def read_ahead(self) -> None:
        """Give the link what has come, and leave its news for `events`."""
        now = self._now()
        while not self.link.has_events() and (datagram := self._intake.take(now)):
            self.link.receive(*datagram, self._now())

    def _notice(self, event: LinkEvent) -> Notice | None:
        match event:
            case KeptWaiting() if isinstance(self.link, GuestLink):
                return Notice("The host is busy checking other guests' codes. Waiting for a turn.")
            case KeptWaiting():
                return Notice("Waiting for the match to begin.")
            case OtherVersion(version):
                return Notice(
                    f"The other machine speaks protocol version {version}, and this program "
                    f"{VERSION}. Install the same release of p2pfleet on both machines.",
                    warning=True,
                )
        return None

    def send(self, message: bytes) -> None:
        self.link.send(message)

    async def flush(self) -> None:
        """The opponent's datagrams leave before any watcher's are even sealed."""
        link = self.link
        for datagram, address in link.poll(self._now()):
            error = await self._socket.send(datagram, address)
            if isinstance(link, Caller) and address == link.addresses[0]:
                self.send_error = error
        for datagram, address in self.gallery.poll(self._now()) if self.gallery else ():
            await self._socket.send(datagram, address)

    def due(self) -> float:
        if self.link.has_events():
            return -inf
        return min(self.link.due(), self._intake.due(), self.gallery.due() if self.gallery else inf)

    def delivered(self) -> bool:
        return not self.link.connection or not self.link.connection.stream.backlog()

    def heard_at(self) -> float:
        link = self.link
        if link.connection:
            return link.connection.stream.heard_at
        if not isinstance(link, Caller):
            return self._began
        limit = self._began + _LONGEST_QUEUE if isinstance(link, GuestLink) else inf
        return max(self._began, min(link.told_to_wait_at, limit))

    @property
    def kept_waiting(self) -> bool:
        link = self.link
        return isinstance(link, Caller) and self._now() - link.told_to_wait_at < TROUBLE_AFTER

    def status(self) -> LinkStatus:
        connection, silence = self.link.connection, self._now() - self.heard_at()
        if isinstance(self.link, Caller) and self.link.turned_away and silence > TROUBLE_AFTER:
            return LinkStatus(Contact.TURNED_AWAY)
        if connection is None:
            return LinkStatus(Contact.WAITING)
        if silence > TROUBLE_AFTER:
            return LinkStatus(Contact.SILENT, int(silence))
        stream = connection.stream
        if (unheard := stream.heard_at - stream.reached_at) > 2 * TROUBLE_AFTER:
            return LinkStatus(Contact.UNHEARD, int(unheard))
        return LinkStatus(Contact.CONNECTED)

    def address(self) -> Address | None:
        if isinstance(self.link, HostLink):
            return "", self.port
        return self.link.connection.peer if self.link.connection else None

    def seat_taken(self) -> None:
        if isinstance(self.link, HostLink):
            self.link.close_gate()

    async def follow_host(self, network: Network) -> None:
        """A guest's or watcher's job: when the host is silent, ask the network where it went."""
        link = self.link
        assert isinstance(link, Caller)
        while True:
            silence = self._now() - self.heard_at()
            await asyncio.sleep(min(max(_LOOK_EVERY, silence / 10), _LOOK_AT_LEAST_EVERY))
            lost = link.connection is None or self._now() - self.heard_at() > TROUBLE_AFTER
            if lost and (game := link.announced_as()):
                with suppress(OSError):
                    if found := await network.locate(game):
                        link.also_try(found)
