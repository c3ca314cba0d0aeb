"""Being findable by DNS-SD. Raises `OSError` where multicast is unusable."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from random import uniform

from zeroconf import ServiceInfo

from p2pfleet.net.addresses import IP, needs_scope
from p2pfleet.net.interfaces import Interface, interfaces, offered_addresses
from p2pfleet.net.listing import MAX_GAMES, Listing, keys_of
from p2pfleet.net.mdns import PORT, Answer, DNSRecord, Mdns, Query
from p2pfleet.net.sightings import SERVICE, goodbyes, instance_of, listings
from p2pfleet_protocol.link.caller import MAX_ADDRESSES

_BEAT = 1.0, 2.0  # seconds, at random, so that hosts do not fall into step
_SOON = 0.005, 0.06
_GAP = 0.3  # between two packets to everyone
_REMEMBERED = 4  # beats; counted and not timed, since this host may be the one that has stalled
_ENOUGH = 2  # others heard in a beat: each of them has then heard another too
_LIFE, _LIFE_OF_A_REPLY = 120, 10  # seconds for which others may keep the records
_MAX_QUERIES = 32


async def announce(
    bind: IP | None, port: int, game: bytes, listing: Listing | None, on_ready: Callable[[], None]
) -> None:
    """Until cancelled. Without a listing, it tells only where the game with that id is."""
    while True:
        ours = interfaces(bind)
        herald = _Herald(ours, port, game, listing)
        async with Mdns.on(ours, PORT, SERVICE, herald.hear) as mdns:
            try:
                # The id is random, so the 1.7 s of probing for a clash can be skipped.
                await mdns.tell(herald.records(_LIFE))
                on_ready()
                while interfaces(bind) == ours:
                    await herald.beat(mdns)
            finally:
                await mdns.tell(herald.records(0))


class OtherHosts:
    """The other waiting games that a waiting host has heard lately.

    A guest cannot tell a slow host from none, however long it listens. But hosts have listened for
    longer, so each says whether it is alone, and a guest hurries only if so. To that end a host
    speaks once a beat unless enough others have, which costs a full room no more than an empty one.
    """

    def __init__(self) -> None:
        self._beats: deque[set[bytes]] = deque([set()], _REMEMBERED)

    @property
    def alone(self) -> bool:
        return not any(self._beats)

    def heard(self, game: bytes) -> None:
        if len(self._beats[-1]) < MAX_GAMES:
            self._beats[-1].add(game)

    def gone(self, game: bytes) -> None:
        for beat in self._beats:
            beat.discard(game)

    def next_beat(self) -> bool:
        """Whether to speak."""
        self._beats.append(set())
        return len(self._beats[-2]) < _ENOUGH


class _Herald:
    def __init__(
        self, ours: list[Interface], port: int, game: bytes, listing: Listing | None
    ) -> None:
        self._game, self._waiting = game, bool(listing and listing.waiting)
        ips = [*offered_addresses(ours), *(one.ip for one in ours if needs_scope(one.ip))]
        self._infos = {
            alone: ServiceInfo(
                SERVICE,
                instance_of(game),
                port,
                properties=keys_of(replace(listing, alone=alone)) if listing else {},
                server=f"{game.hex()}.local.",  # not the machine's name, which is nobody's business
                parsed_addresses=list(map(str, dict.fromkeys(ips)))[:MAX_ADDRESSES],
            )
            for alone in (False, True)
        }
        self._company = OtherHosts()
        self._now = asyncio.get_running_loop().time
        self._woken = asyncio.Event()
        self._queries: deque[Query] = deque(maxlen=_MAX_QUERIES)
        self._spoke_at = self._now()
        self._speak_at = self._spoke_at + _GAP  # the first announcement may have been lost
        self._correct_at = inf  # when to tell a host that thinks it is alone that it is not

    def records(self, life: int) -> list[DNSRecord]:
        info = self._infos[self._company.alone]
        service = [info.dns_pointer(life), info.dns_service(life), info.dns_text(life)]
        return [*service, *info.dns_addresses(life)]

    def hear(self, message: Answer | Query) -> None:
        if isinstance(message, Query):
            self._queries.append(message)
            self._woken.set()
        elif self._waiting:
            self._hear_of_others(message)

    def _hear_of_others(self, answer: Answer) -> None:
        was = self._company.alone, self._correct_at
        for game in goodbyes(answer):
            self._company.gone(game)
        for game, listing in listings(answer):
            if listing.waiting and game != self._game:
                self._company.heard(game)
                soon = min(self._correct_at, self._now() + uniform(*_SOON))
                self._correct_at = soon if listing.alone else inf  # whoever is first does it
        if was[0] != self._company.alone:
            self._speak_at = self._now()
        if was != (self._company.alone, self._correct_at):
            self._woken.set()

    async def beat(self, mdns: Mdns) -> None:
        ends_at = self._now() + uniform(*_BEAT)
        while self._now() < ends_at:
            self._woken.clear()
            while self._queries:
                await self._answer(mdns, self._queries.popleft())
            if self._now() >= self._speaking_due():
                self._spoke_at, self._speak_at, self._correct_at = self._now(), inf, inf
                await mdns.tell(self.records(_LIFE))
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(ends_at, self._speaking_due())):
                    await self._woken.wait()
        if self._waiting and self._company.next_beat():
            self._speak_at = self._now()

    def _speaking_due(self) -> float:
        return max(min(self._speak_at, self._correct_at), self._spoke_at + _GAP)

    async def _answer(self, mdns: Mdns, query: Query) -> None:
        """All the records fit one packet, so any question about this game gets them all."""
        info = self._infos[True]
        names = {info.name} if info.dns_pointer() in query.known else {info.name, SERVICE}
        if not (asked := [one for one in query.questions if one.name.lower() in names]):
            return
        if query.source[1] != PORT:
            await mdns.reply(query, asked[0], self.records(_LIFE_OF_A_REPLY))
        else:
            self._speak_at = min(self._speak_at, self._now() + uniform(*_SOON))
