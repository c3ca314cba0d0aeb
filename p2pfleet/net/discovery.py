"""Announcing and finding games by DNS-SD. Raises `OSError` where multicast is unusable."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, repeat

from zeroconf.asyncio import AsyncServiceInfo

from p2pfleet.net.addresses import IP, needs_scope
from p2pfleet.net.interfaces import Interface, interfaces, offered_addresses
from p2pfleet.net.listing import MAX_GAMES, FoundGame, Listing, keys_of
from p2pfleet.net.mdns import AAAA, PTR, SRV, A, Answer, Mdns
from p2pfleet.net.sightings import (
    SERVICE,
    Sightings,
    goodbyes,
    instance_of,
    ips_of,
    listings,
    near,
    whereabouts,
)
from p2pfleet_protocol.link.packets import Address

_FIRST_PAUSES = 0.1, 0.3, 0.6  # seconds between the first questions, any of which may be lost
_PAUSE, _PAUSE_PER_GAME = 2.0, 0.1  # and later ones: a full room must not fill the air with answers
_LOOKUP_PAUSES = 0.1, 0.3, 0.5, 0.6
_OVERHEAR = 0.1  # seconds; hosts that start together hear each other, and need not ask
_TICK = 1.1  # seconds; hosts answer by multicast once a second


class _Company:
    """Whether other games are waiting, as one waiting host knows it.

    A guest cannot tell a slow host from none, however long it listens. But hosts have been
    listening for longer, so each says whether it is alone, and a guest hurries only if so.
    """

    _MOST_UNANSWERED, _LONGEST_QUIET = 3, 20  # questions; ticks

    def __init__(self, own: bytes) -> None:
        self.changed = asyncio.Event()
        self._own = own
        self._others: set[bytes] = set()
        self._quiet = self._unanswered = 0

    @property
    def alone(self) -> bool:
        return not self._others

    def hear(self, answer: Answer) -> None:
        was_alone = self.alone
        self._others.difference_update(goodbyes(answer))
        for game, listing in listings(answer):
            if listing.waiting and game != self._own and len(self._others) < MAX_GAMES:
                self._others.add(game)
                self._quiet = self._unanswered = 0
        if self.alone != was_alone:
            self.changed.set()

    def should_ask(self) -> bool:
        """Once a tick. Every host hears the answers to anyone's question, so few need to ask."""
        self._quiet += 1
        if self._unanswered >= self._MOST_UNANSWERED:
            self._others.clear()
            return False
        quiet = self.alone or self._quiet > min(1 + len(self._others) / 3, self._LONGEST_QUIET)
        self._unanswered += quiet
        return quiet


async def announce(
    bind: IP | None, port: int, game: bytes, listing: Listing | None, on_ready: Callable[[], None]
) -> None:
    """Until cancelled. Without a listing, it tells only where the game with that id is."""
    while True:
        await _announce_on(bind, interfaces(bind), port, game, listing, on_ready)


async def _announce_on(
    bind: IP | None,
    ours: list[Interface],
    port: int,
    game: bytes,
    listing: Listing | None,
    on_ready: Callable[[], None],
) -> None:
    """Until this machine's addresses change."""
    company, waiting = _Company(game), bool(listing and listing.waiting)
    ips = {*offered_addresses(ours), *(one.ip for one in ours if needs_scope(one.ip))}

    def info() -> AsyncServiceInfo:
        return AsyncServiceInfo(
            SERVICE,
            instance_of(game),
            port=port,
            properties=keys_of(replace(listing, alone=company.alone)) if listing else {},
            server=f"{game.hex()}.local.",  # not the machine's name, which is nobody's business
            parsed_addresses=list(map(str, ips)),
        )

    async with Mdns.on(ours, company.hear if waiting else lambda _: None, asking=False) as mdns:
        # The id is random, so the 1.7 s of probing for a clash can be skipped.
        said = company.alone
        repeats = [
            await each.async_register_service(info(), cooperating_responders=True)
            for each in mdns.responders
        ]
        try:
            on_ready()
            await asyncio.sleep(_OVERHEAR)
            while interfaces(bind) == ours:
                if waiting and not company.changed.is_set() and company.should_ask():
                    mdns.ask_aloud(SERVICE, info().dns_pointer() if company.alone else None)
                company.changed.clear()
                if said != company.alone:
                    _cancel(repeats)
                    said = company.alone
                    repeats = [await each.async_update_service(info()) for each in mdns.responders]
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK):
                        await company.changed.wait()
        finally:
            _cancel(repeats)  # or one might follow the goodbye


def _cancel(repeats: list[Awaitable[object]]) -> None:
    for each in repeats:
        asyncio.ensure_future(each).cancel()


async def browse(
    bind: IP | None,
    on_change: Callable[[list[FoundGame]], None],
    on_asked: Callable[[OSError | None], None],
) -> None:
    """Report the games whenever they change, and how each question went, until cancelled."""
    while True:
        await _browse_on(bind, interfaces(bind), on_change, on_asked)
        on_change([])


async def _browse_on(
    bind: IP | None,
    ours: list[Interface],
    on_change: Callable[[list[FoundGame]], None],
    on_asked: Callable[[OSError | None], None],
) -> None:
    """Until this machine's addresses change."""
    sightings = Sightings(ours)

    def hear(answer: Answer) -> None:
        if sightings.add(answer):
            on_change(sightings.games())

    async with Mdns.on(ours, hear, asking=True) as mdns:
        for pause in chain(_FIRST_PAUSES, repeat(None)):
            on_asked(await mdns.ask(SERVICE, PTR))
            await asyncio.sleep(pause or max(_PAUSE, _PAUSE_PER_GAME * len(sightings.games())))
            if sightings.asked_again():
                on_change(sightings.games())
            if not pause and interfaces(bind) != ours:
                return


async def locate(bind: IP | None, game: bytes) -> list[Address]:
    """Where a started game is now. Each call starts afresh, so that nothing stale is believed."""
    return await _look_up(bind, instance_of(game), [SRV], lambda answer: whereabouts(game, answer))


async def resolve(bind: IP | None, machine: str, port: int) -> list[Address]:
    """The addresses of a machine such as `den.local.`, for systems with no mDNS of their own."""
    return await _look_up(bind, machine, [A, AAAA], lambda answer: (ips_of(machine, answer), port))


async def _look_up(
    bind: IP | None,
    name: str,
    kinds: list[int],
    read: Callable[[Answer], tuple[list[IP], int] | None],
) -> list[Address]:
    ours = interfaces(bind)
    found: asyncio.Future[list[Address]] = asyncio.get_running_loop().create_future()

    def hear(answer: Answer) -> None:
        if found.done() or not (where := read(answer)):
            return
        if ips := near(where[0], ours, {answer.source} if answer.source else set()):
            found.set_result([(ip, where[1]) for ip in ips])

    async with Mdns.on(ours, hear, asking=True) as mdns:
        for pause in _LOOKUP_PAUSES:
            await mdns.ask(name, *kinds)
            await asyncio.wait([found], timeout=pause)
            if found.done():
                return found.result()
    return []
