"""The network as the application sees it, so that a simulated one can stand in its place."""

import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Protocol

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, from_sockaddr, needs_scope, parse_ip
from p2pfleet.net.interfaces import interfaces, offered_addresses
from p2pfleet.net.listing import FoundGame, Listing
from p2pfleet.net.udp import Socket, UdpSocket
from p2pfleet.system.background import in_background
from p2pfleet_protocol.link.packets import Address


class NoSuchMachine(Failure):
    pass


class Network(Protocol):
    """The discovery methods raise `OSError` where multicast cannot be used."""

    send_error: OSError | None  # why the latest question of `browse` did not leave this machine

    async def open(self, port: int) -> Socket: ...

    async def resolve(self, address: Address) -> list[Address]: ...

    def own_addresses(self) -> list[str]: ...

    async def announce(
        self, port: int, game: bytes, listing: Listing | None, on_ready: Callable[[], None]
    ) -> None: ...

    async def locate(self, game: bytes) -> list[Address]: ...

    async def browse(self, on_change: Callable[[list[FoundGame]], None]) -> None:
        """Reports the games that wait, and those that may be watched, until cancelled."""


class Lan:
    """With `bind`, all traffic keeps to that address. zeroconf loads only when it is needed."""

    def __init__(self, bind: IP | None) -> None:
        self.send_error: OSError | None = None
        self._bind = bind

    async def open(self, port: int) -> Socket:
        return await UdpSocket.open(self._bind, port)

    async def resolve(self, address: Address) -> list[Address]:
        try:
            ip = ip_address(address[0].partition("%")[0])
        except ValueError:
            found = await self._by_name(*address)
        else:
            found = await self._with_scope(ip, address) if needs_scope(ip) else [address]
        if not (reachable := [one for one in found if self._reaches(parse_ip(one[0]))]):
            raise Failure(
                f"{address[0]} cannot be reached from {self._bind}.",
                "Change or remove --bind or P2PFLEET_BIND.",
            )
        return reachable

    async def _by_name(self, name: str, port: int) -> list[Address]:
        label = name.lower().rstrip(".")
        if label.endswith(".local"):
            found = await self._by_mdns(label, port) or await _by_system(name, port)
        else:
            found = await _by_system(name, port)
            if not found and "." not in label:
                found = await self._by_mdns(f"{label}.local", port)
        if not found:
            hint = "Check the spelling, or use the address that the host's screen shows."
            raise NoSuchMachine(f"No machine called {name} was found.", hint)
        # An address that both machines have, as on Docker's bridge, would lead to a game here.
        own = {str(one.ip) for one in interfaces(self._bind) if not one.ip.is_loopback}
        return [one for one in found if one[0] not in own] or found

    async def _by_mdns(self, name: str, port: int) -> list[Address]:
        from p2pfleet.net import discovery

        with suppress(OSError, UnicodeError):  # no machine has a name that a question cannot hold
            labels = name.encode().split(b".")
            if len(b".".join(labels)) <= 253 and all(0 < len(label) <= 63 for label in labels):
                return await discovery.resolve(self._bind, f"{name}.", port)
        return []

    async def _with_scope(self, ip: IP, address: Address) -> list[Address]:
        """A scope from the host's machine, or from before a restart, means nothing here."""
        ours = [one for one in interfaces(self._bind) if needs_scope(one.ip)]
        if not (anywhere := [(f"{ip}%{one.index}", address[1]) for one in ours]):
            hint = "Check the cable, and that IPv6 is turned on."
            raise Failure(f"This machine has no connection that could reach {ip}.", hint)
        given = await _by_system(*address) if "%" in address[0] else []
        return [one for one in given if one in anywhere] or anywhere

    def _reaches(self, ip: IP) -> bool:
        bind = self._bind
        return not bind or (bind.version == ip.version and (ip.is_loopback or not bind.is_loopback))

    def own_addresses(self) -> list[str]:
        return [str(ip) for ip in offered_addresses(interfaces(self._bind))] or ["127.0.0.1"]

    async def announce(
        self, port: int, game: bytes, listing: Listing | None, on_ready: Callable[[], None]
    ) -> None:
        from p2pfleet.net import discovery

        await discovery.announce(self._bind, port, game, listing, on_ready)

    async def locate(self, game: bytes) -> list[Address]:
        from p2pfleet.net import discovery

        return await discovery.locate(self._bind, game)

    async def browse(self, on_change: Callable[[list[FoundGame]], None]) -> None:
        from p2pfleet.net import discovery

        await discovery.browse(self._bind, on_change, self._asked)

    def _asked(self, error: OSError | None) -> None:
        self.send_error = error


async def _by_system(name: str, port: int) -> list[Address]:
    try:
        found = await in_background(lambda: socket.getaddrinfo(name, port, type=socket.SOCK_DGRAM))
    except (OSError, UnicodeError):
        return []
    sockaddrs: list[Any] = [entry[4] for entry in found]
    return list(dict.fromkeys(filter(None, map(from_sockaddr, sockaddrs))))
