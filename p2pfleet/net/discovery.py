"""Announcing and finding games by DNS-SD, on zeroconf's responder and browser.

Each function raises `OSError` where multicast cannot be used at all.
"""

import asyncio
import logging
import re
import socket
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from ipaddress import ip_address
from typing import Any, TypeVar

from zeroconf import (
    BadTypeInNameException,
    DNSQuestionType,
    ServiceInfo,
    ServiceStateChange,
    Zeroconf,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from p2pfleet.net.addresses import IP, needs_scope
from p2pfleet.net.interfaces import (
    Interface,
    announced_addresses,
    interfaces,
    is_neighbour,
    on_our_networks,
)
from p2pfleet.net.listing import FoundGame, GameList, Listing, keys_of, listing_in
from p2pfleet_protocol.link.caller import MAX_ADDRESSES
from p2pfleet_protocol.link.packets import ANY_GAME, Address

SERVICE = "_p2pfleet._udp.local."
_INSTANCE = re.compile(rf"([0-9a-f]{{16}})\.{re.escape(SERVICE)}")
_PORT, _GROUPS = 5353, {4: "224.0.0.251", 6: "ff02::fb"}
_NO_KEYS = b"\0"  # RFC 6763, section 6.1: a TXT record is never empty
_NO_QUESTIONS = bytes(12)  # a DNS query that is only a header
_TTL = 120  # seconds for which other browsers may list a host that crashed
_CHECK_INTERFACES_EVERY = 2.0
_SEARCH, _SEARCH_PER_GAME = 4.5, 0.1  # seconds; a full room is asked less often
LOOKUP_MS = 1500  # how long a game that was heard of has to give its details

Z = TypeVar("Z", bound=Zeroconf)

# zeroconf logs each packet that it cannot read or send, which would print over the game.
logging.getLogger("zeroconf").setLevel(logging.CRITICAL)


def instance_of(game: bytes) -> str:
    return f"{game.hex()}.{SERVICE}"


async def announce(
    bind: IP | None, port: int, game: bytes, listing: Listing | None, on_ready: Callable[[], None]
) -> None:
    """Announce a game on the local network until cancelled.

    Without a listing, it tells only where the game with that id is.
    """

    def service(adapter: list[Interface]) -> ServiceInfo:
        return ServiceInfo(
            SERVICE,
            instance_of(game),
            port,
            properties=keys_of(listing) if listing else _NO_KEYS,
            server=f"{game.hex()}.local.",  # not the machine's name, which is nobody's business
            other_ttl=_TTL,
            parsed_addresses=[str(one.ip) for one in adapter[:MAX_ADDRESSES]],
        )

    while True:
        ours = announced_addresses(interfaces(bind))
        async with _opened(
            partial(_Responder, adapter, addresses[0])
            for adapter in _by_adapter(ours)
            for addresses in _by_version(adapter)
        ) as responders:
            announcements = []
            try:
                for responder in responders:
                    # The id is random, so the 1.7 s of probing for a clash can be skipped.
                    announcing = await responder.async_register_service(
                        service(responder.adapter), cooperating_responders=True
                    )
                    announcements.append(asyncio.ensure_future(announcing))
                on_ready()
                while announced_addresses(interfaces(bind)) == ours:
                    await asyncio.sleep(_CHECK_INTERFACES_EVERY)
            finally:
                for announcement in announcements:
                    announcement.cancel()
                for responder in responders:
                    responder.say_goodbye()


class _Responder(Zeroconf):
    """For one IP version on one adapter, since a responder gives all its addresses to everyone."""

    def __init__(self, adapter: list[Interface], source: Interface) -> None:
        self.adapter = adapter
        self._version = source.ip.version
        super().__init__([_interface_choice(source)])

    def async_send(
        self,
        out: Any,
        addr: str | None = None,
        port: int = _PORT,
        v6_flow_scope: tuple[()] | tuple[int, int] = (),
        transport: Any = None,
    ) -> None:
        """Send a packet, unless it is a direct reply to someone outside this adapter's network.

        RFC 6762 asks for that, in section 5.5. Linux hands every responder the questions from all
        adapters, so without this a VPN's responder would tell its address to the local network.
        """
        if addr is not None:
            asker, scope = ip_address(addr), v6_flow_scope[1] if v6_flow_scope else 0
            if asker.version != self._version or not is_neighbour(asker, scope, self.adapter):
                return
        super().async_send(out, addr, port, v6_flow_scope, transport)

    def say_goodbye(self) -> None:
        """Tell the network once that this game is gone.

        Closing would say it three times, and hold up the next announcement for 0.25 s.
        """
        if goodbye := self.generate_unregister_all_services():
            self.async_send(goodbye)


async def browse(
    bind: IP | None,
    on_change: Callable[[list[FoundGame]], None],
    on_asked: Callable[[OSError | None], None],
) -> None:
    """Report the games whenever they change, and whether questions can be sent, until cancelled.

    One browser would list a crashed host for 19 minutes, and soon ask too seldom to find a host
    whose announcement was lost. So this is a series of short searches, each with an empty cache.
    """
    games = GameList(on_change)

    def changed(zeroconf: Zeroconf, name: str, state_change: ServiceStateChange, **_: str) -> None:
        match = _INSTANCE.fullmatch(name.lower())
        if not match or (game := bytes.fromhex(match[1])) == ANY_GAME:
            return
        if state_change is ServiceStateChange.Removed:
            games.remove(game)
            return
        info = ServiceInfo(SERVICE, instance_of(game))
        if info.load_from_cache(zeroconf) and info.port and (listed := listing_in(info.properties)):
            games.add(game, listed, _ips_in(info), info.port)

    while True:
        games.begin_search(ours := interfaces(bind))
        on_asked(_send_error(ours[0]) if ours else None)
        async with _queriers(ours) as queriers:
            browsers = [
                # Responders ignore a question that they have just heard, unless it is a QU one.
                AsyncServiceBrowser(
                    querier,
                    SERVICE,
                    [changed],
                    question_type=DNSQuestionType.QU if querier.unicast else None,
                )
                for querier in queriers
            ]
            try:
                await asyncio.sleep(_SEARCH)
                await asyncio.sleep(_SEARCH_PER_GAME * len(games))
            finally:
                for browser in browsers:
                    await browser.async_cancel()


async def locate(bind: IP | None, game: bytes) -> list[Address]:
    """Return the addresses at which a started game is now.

    Each call searches afresh, so that nothing stale is believed.
    """
    return await _look_up(bind, lambda: ServiceInfo(SERVICE, instance_of(game)))


async def resolve(bind: IP | None, machine: str, port: int) -> list[Address]:
    """Return the addresses of a machine such as `den.local.`, for systems that have no mDNS."""
    try:
        # With its port and text already known, a service lacks only its server's addresses.
        return await _look_up(
            bind, lambda: ServiceInfo(machine, machine, port, properties=b"", server=machine)
        )
    except BadTypeInNameException:
        return []


async def _look_up(bind: IP | None, wanted: Callable[[], ServiceInfo]) -> list[Address]:
    ours = interfaces(bind)

    async def ask(querier: Zeroconf, info: ServiceInfo) -> list[Address]:
        await info.async_request(querier, LOOKUP_MS)
        return [(ip, info.port) for ip in on_our_networks(_ips_in(info), ours) if info.port]

    async with _queriers(ours) as queriers:
        requests = [asyncio.create_task(ask(querier, wanted())) for querier in queriers]
        try:
            for request in asyncio.as_completed(requests):
                if found := await request:
                    return found
        finally:
            for task in requests:
                task.cancel()
            await asyncio.gather(*requests, return_exceptions=True)
    return []


def _ips_in(info: ServiceInfo) -> list[IP]:
    return list(map(ip_address, info.parsed_scoped_addresses()))


def _queriers(ours: list[Interface]) -> AbstractAsyncContextManager[list[Zeroconf]]:
    """Open the zeroconf instances that search for games, two for each IP version.

    macOS cannot multicast both versions through one socket. One has a port of its own, so it is
    answered at once, and no other program on this machine can take its answers. But a firewall may
    drop those. The other is on the mDNS port, where it also hears announcements and goodbyes.
    """
    openers = []
    for addresses in _by_version(ours):
        adapters = _by_adapter(addresses)
        # A socket with its own port is tied to an IPv6 adapter only by a link-local address.
        direct = [str(max(each, key=lambda one: needs_scope(one.ip)).ip) for each in adapters]
        openers.append(partial(Zeroconf, direct, unicast=True))
        openers.append(partial(Zeroconf, [_interface_choice(each[0]) for each in adapters]))
    return _opened(openers)


@asynccontextmanager
async def _opened(openers: Iterable[Callable[[], Z]]) -> AsyncIterator[list[Z]]:
    """Open as many of these zeroconf instances as will open, and close them afterwards.

    Another program may keep the port to itself, or an adapter may have gone.
    """
    opened = []
    for open_one in openers:
        with suppress(OSError, RuntimeError):
            opened.append(open_one())
    if not opened:
        raise OSError("no interface can multicast")
    try:
        for one in opened:
            await one.async_wait_for_start()
        yield opened
    finally:
        closes = (AsyncZeroconf(zc=one).async_close() for one in opened)
        closing = asyncio.gather(*closes, return_exceptions=True)  # nobody may be left to read one
        await asyncio.shield(closing)  # being cancelled just now must leave no socket open


def _interface_choice(one: Interface) -> str | int:
    """Return what names this interface to zeroconf, which is its address or else its index.

    A link-local address will not do, since two adapters can have the same one.
    """
    return one.index if needs_scope(one.ip) else str(one.ip)


def _by_adapter(ours: list[Interface]) -> list[list[Interface]]:
    indexes = dict.fromkeys(one.index for one in ours)
    return [[one for one in ours if one.index == index] for index in indexes]


def _by_version(ours: list[Interface]) -> list[list[Interface]]:
    """Group the interfaces by IP version. IPv6 loopback cannot multicast, so it is left out."""
    ipv4 = [one for one in ours if one.ip.version == 4]
    ipv6 = [one for one in ours if one.ip.version == 6 and not one.ip.is_loopback]
    return [addresses for addresses in (ipv4, ipv6) if addresses]


def _send_error(one: Interface) -> OSError | None:
    """Try to multicast on an interface, and return the error if that fails.

    zeroconf reports such an error only in its log.
    """
    family = socket.AF_INET if one.ip.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as sock:
            if one.ip.version == 4:
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, one.ip.packed)
            else:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, one.index)
            sock.sendto(_NO_QUESTIONS, (_GROUPS[one.ip.version], _PORT))
    except OSError as error:
        return error
    return None
