"""Finding games and machines by multicast DNS. Raises `OSError` where multicast is unusable."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import chain, repeat

from p2pfleet.net.addresses import IP
from p2pfleet.net.interfaces import Interface, interfaces
from p2pfleet.net.listing import FoundGame
from p2pfleet.net.mdns import AAAA, PORT, PTR, SRV, A, Answer, Mdns, Query
from p2pfleet.net.sightings import SERVICE, Sightings, instance_of, ips_of, near, whereabouts
from p2pfleet_protocol.link.packets import Address

_FIRST_PAUSES = 0.1, 0.3, 0.6  # seconds between the first questions, any of which may be lost
_PAUSE, _PAUSE_PER_GAME = 2.0, 0.05  # and later ones, which a full room must not be flooded by
_LOOKUP_PAUSES = 0.1, 0.3, 0.5, 0.6


@asynccontextmanager
async def _asking(
    ours: list[Interface], name: str, kinds: list[int], on_answer: Callable[[Answer], None]
) -> AsyncIterator[Callable[[], Awaitable[OSError | None]]]:
    """Gives a function that asks once more, and says why if this machine would not send that.

    A question from a port of our own is answered at once, and to us alone. But a firewall may take
    such answers for a stranger's, so if none comes the question is also put for all to hear.
    """
    own, answered = {str(one.ip) for one in ours}, True

    def hear(message: Answer | Query) -> None:
        nonlocal answered
        if isinstance(message, Answer):
            answered |= bool(message.source and message.source.partition("%")[0] not in own)
            on_answer(message)

    async def ask() -> OSError | None:
        nonlocal answered
        if aloud and not answered:
            await aloud.ask(name, kinds)
        answered = False
        return await direct.ask(name, kinds)

    async with Mdns.on(ours, 0, name, hear) as direct, AsyncExitStack() as stack:
        aloud = None
        with suppress(OSError):  # another program may keep that port to itself
            aloud = await stack.enter_async_context(Mdns.on(ours, PORT, name, hear))
        yield ask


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

    async with _asking(ours, SERVICE, [PTR], hear) as ask:
        for pause in chain(_FIRST_PAUSES, repeat(None)):
            on_asked(await ask())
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

    async with _asking(ours, name, kinds, hear) as ask:
        for pause in _LOOKUP_PAUSES:
            await ask()
            await asyncio.wait([found], timeout=pause)
            if found.done():
                return found.result()
    return []
