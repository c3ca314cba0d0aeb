"""Keeps a server where phones can reach it, while this machine's addresses come and go."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, needs_scope
from p2pfleet.net.interfaces import interfaces, offered_addresses
from p2pfleet.system.background import in_background
from p2pfleet.ui.browser.server import PageServer
from p2pfleet_protocol.link.packets import Address

PORT = 19311  # the same each time, so that a firewall's rule and the phone's mute last
LOOK_EVERY = 2.0  # seconds


class LanListener:
    """Listens on the likeliest address, and on each one `used` before that this machine still has.

    A page can only come back to the address that it was opened at.
    """

    def __init__(self, server: PageServer, bind: IP | None, used: Iterable[Address] = ()) -> None:
        self._server, self._bind = server, bind
        self._ports = dict(used)

    async def listen(self) -> None:
        """Listen on the addresses that there are now, which may be none. Raises `Failure`."""
        ips = await in_background(self._reachable)
        wanted = [ip for at, ip in enumerate(ips) if at == 0 or ip in self._ports]
        await self._server.listen_on([(ip, self._ports.get(ip, PORT)) for ip in wanted])
        self._ports.update(self._server.addresses)

    async def follow(self, moved: Callable[[], None]) -> None:
        """Keep up with the machine's addresses until cancelled. `moved` hears of each change."""
        while True:
            await asyncio.sleep(LOOK_EVERY)
            before = self._server.addresses
            with suppress(Failure):  # a new address may not be usable at once
                await self.listen()
            if self._server.addresses != before:
                moved()

    def _reachable(self) -> list[str]:
        """Return the addresses that a phone could open, the likeliest first."""
        offered = offered_addresses(interfaces(self._bind))
        return [
            str(ip) for ip in offered if not needs_scope(ip) and (self._bind or not ip.is_loopback)
        ]
