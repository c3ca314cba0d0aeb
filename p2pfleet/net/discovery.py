"""Announcing and finding games by DNS-SD. Raises `OSError` where multicast is unusable."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from zeroconf import (
    BadTypeInNameException,
    DNSQuestionType,
    IPVersion,
    ServiceStateChange,
    Zeroconf,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from p2pfleet.net.addresses import IP, Interface, interfaces, offered_addresses
from p2pfleet.net.listing import FoundGame, Listing
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.packets import Address

SERVICE = "_p2pfleet._udp.local."
_WATCH_EVERY = 1.0  # seconds between looks at this machine's addresses
_LOOKUP_MS = 1500
_MAX_GAMES, _MAX_RULES_TEXT = 64, 60
# Several programs on one machine share the mDNS port, and only one would get a unicast reply.
_BY_MULTICAST = DNSQuestionType.QM

# zeroconf logs each interface that cannot send, which would print over the game.
logging.getLogger("zeroconf").setLevel(logging.CRITICAL)


@asynccontextmanager
async def _multicast(bind: IP | None, *, asking: bool = False) -> AsyncIterator[list[Zeroconf]]:
    """One responder for each IP version in use, on interfaces named one by one.

    Naming them works on a machine with no default route, and keeps to `bind`. For `asking`, each
    has a twin on a port of its own: hosts answer that at once, where they ration multicast answers.
    """
    versions = {ip.version for ip in offered_addresses(bind)}
    opened = []
    for version in sorted(versions):
        ips = [str(interface.ip) for interface in interfaces(bind) if interface.version == version]
        only = IPVersion.V4Only if version == 4 else IPVersion.V6Only
        with suppress(OSError, RuntimeError):  # the latter: an address went away meanwhile
            for unicast in (False, True) if asking else (False,):
                opened.append(AsyncZeroconf(interfaces=ips, unicast=unicast, ip_version=only))
    if not opened:
        raise OSError("no interface can multicast")
    try:
        for each in opened:
            await each.zeroconf.async_wait_for_start()
        yield [each.zeroconf for each in opened]
    finally:
        await asyncio.gather(*(each.async_close() for each in opened))


async def _until_addresses_change(bind: IP | None, known: list[Interface]) -> None:
    while interfaces(bind) == known:
        await asyncio.sleep(_WATCH_EVERY)


async def announce(bind: IP | None, port: int, instance: str, listing: Listing | None) -> None:
    """Until cancelled. Without a listing, only someone who knows `instance` learns anything."""
    properties = {}
    if listing:
        code = "yes" if listing.needs_code else "no"
        properties = {"name": listing.name, "rules": listing.rules, "code": code}
    while True:
        known = interfaces(bind)
        info = AsyncServiceInfo(
            SERVICE,
            f"{instance}.{SERVICE}",
            port=port,
            properties=properties,
            server=f"{instance}.local.",  # not the machine's name, which is nobody's business
            parsed_addresses=[str(ip) for ip in offered_addresses(bind)],
        )
        async with _multicast(bind) as responders:
            # The instance name is random, so the 1.7 s of probing for a clash can be skipped.
            repeats = [
                await zeroconf.async_register_service(info, cooperating_responders=True)
                for zeroconf in responders
            ]
            try:
                await _until_addresses_change(bind, known)
            finally:
                for repeat in repeats:
                    asyncio.ensure_future(repeat).cancel()  # or it might follow the goodbye


async def locate(bind: IP | None, instance: str) -> list[Address]:
    """Where a started game is now. Each call starts afresh, so that nothing stale is believed."""
    async with _multicast(bind) as responders:
        name = f"{instance}.{SERVICE}"
        found = await asyncio.gather(*(_look_up(zeroconf, name) for zeroconf in responders))
    return [address for info in found if info for address in _addresses(bind, info)]


async def browse(bind: IP | None, on_change: Callable[[list[FoundGame]], None]) -> None:
    """Report the waiting games whenever they change, until cancelled."""
    while True:
        known = interfaces(bind)
        async with _multicast(bind, asking=True) as responders:
            games = _Games(bind, on_change)
            browsers = [
                AsyncServiceBrowser(zeroconf, SERVICE, [games.changed], question_type=_BY_MULTICAST)
                for zeroconf in responders
            ]
            try:
                await _until_addresses_change(bind, known)
            finally:
                games.stop()
                await asyncio.gather(*(browser.async_cancel() for browser in browsers))
        on_change([])


class _Games:
    def __init__(self, bind: IP | None, on_change: Callable[[list[FoundGame]], None]) -> None:
        self._bind, self._on_change = bind, on_change
        self._games: dict[str, FoundGame] = {}
        self._lookups: dict[str, asyncio.Task[None]] = {}

    def changed(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if lookup := self._lookups.pop(name, None):
            lookup.cancel()
        if state_change is ServiceStateChange.Removed:
            if self._games.pop(name, None):
                self._on_change(list(self._games.values()))
        elif len(self._lookups) < _MAX_GAMES:
            self._lookups[name] = asyncio.create_task(self._add(zeroconf, name))

    def stop(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()

    async def _add(self, zeroconf: Zeroconf, name: str) -> None:
        info = await _look_up(zeroconf, name)
        del self._lookups[name]
        if len(self._games) >= _MAX_GAMES and name not in self._games:
            return
        if info and (listing := _listing(info)) and (addresses := _addresses(self._bind, info)):
            self._games[name] = FoundGame(name, listing, tuple(addresses))
            self._on_change(list(self._games.values()))


async def _look_up(zeroconf: Zeroconf, name: str) -> AsyncServiceInfo | None:
    try:
        info = AsyncServiceInfo(SERVICE, name)
    except BadTypeInNameException:
        return None
    found = await info.async_request(zeroconf, _LOOKUP_MS, question_type=_BY_MULTICAST)
    return info if found else None


def _listing(info: AsyncServiceInfo) -> Listing | None:
    def text(key: bytes, limit: int) -> str:
        return printable((info.properties.get(key) or b"").decode(errors="replace"))[:limit].strip()

    if not (name := text(b"name", MAX_NAME)):
        return None
    return Listing(name, text(b"rules", _MAX_RULES_TEXT), text(b"code", 3) != "no")


def _addresses(bind: IP | None, info: AsyncServiceInfo) -> list[Address]:
    """Only addresses on a network of ours: a stranger must not aim this program at the internet."""
    if not info.port:
        return []
    ours = interfaces(bind)
    near = [
        ip
        for ip in map(ip_address, info.parsed_addresses())
        if any(ip in interface.network for interface in ours)
    ]
    # Two machines often have the same address on a private bridge, such as Docker's.
    near.sort(key=lambda ip: (any(ip == interface.ip for interface in ours), ip.version))
    return [(str(ip), info.port) for ip in near]
