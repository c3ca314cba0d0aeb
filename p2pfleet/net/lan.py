"""The network as the application sees it, so that a simulated one can stand in its place."""

from collections.abc import Callable
from typing import Protocol

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, offered_addresses, parse_ip, resolve
from p2pfleet.net.listing import FoundGame, Listing
from p2pfleet.net.udp import Socket, UdpSocket
from p2pfleet_protocol.link.packets import Address


class Network(Protocol):
    """The discovery methods raise `OSError` where multicast cannot be used."""

    async def open(self, port: int) -> Socket: ...

    async def resolve(self, address: Address) -> list[Address]: ...

    def own_addresses(self) -> list[str]: ...

    async def announce(self, port: int, instance: str, listing: Listing | None) -> None: ...

    async def locate(self, instance: str) -> list[Address]: ...

    async def browse(self, on_change: Callable[[list[FoundGame]], None]) -> None: ...


class Lan:
    """With `bind`, all traffic keeps to that address. zeroconf loads only when it is needed."""

    def __init__(self, bind: IP | None) -> None:
        self._bind = bind

    async def open(self, port: int) -> Socket:
        return await UdpSocket.open(self._bind, port)

    async def resolve(self, address: Address) -> list[Address]:
        reachable = [found for found in await resolve(address) if self._reaches(parse_ip(found[0]))]
        if not reachable:
            raise Failure(
                f"{address[0]} cannot be reached from {self._bind}.",
                "Change or remove --bind or P2PFLEET_BIND.",
            )
        return reachable

    def _reaches(self, ip: IP) -> bool:
        bind = self._bind
        return not bind or (bind.version == ip.version and (ip.is_loopback or not bind.is_loopback))

    def own_addresses(self) -> list[str]:
        return [str(ip) for ip in offered_addresses(self._bind)]

    async def announce(self, port: int, instance: str, listing: Listing | None) -> None:
        from p2pfleet.net import discovery

        await discovery.announce(self._bind, port, instance, listing)

    async def locate(self, instance: str) -> list[Address]:
        from p2pfleet.net import discovery

        return await discovery.locate(self._bind, instance)

    async def browse(self, on_change: Callable[[list[FoundGame]], None]) -> None:
        from p2pfleet.net import discovery

        await discovery.browse(self._bind, on_change)
