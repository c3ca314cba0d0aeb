"""Watching: one game that was chosen, or every game on the network that allows it."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import FoundGame
from p2pfleet.play.events import View
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Keep, Show, WatcherRunner
from p2pfleet.play.wire import Wire
from p2pfleet.start.finding import plan_for
from p2pfleet.start.network import JOIN_TIMEOUT, refusal, unanswered, watcher_wire
from p2pfleet.start.network_errors import cannot_browse
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.link.caller import Caller

MAX_FOLLOWED = 64  # games at once; a stranger can announce any number
_LOOK_EVERY, _RETRY_AFTER = 0.25, 3.0  # seconds
_LONGEST_SILENCE = 60.0  # a host that comes back later is announced again, and taken up then
_MOST_LOST = 16  # games whose host fell silent, and whose place is remembered


async def watch_one(
    machine: Machine,
    network: Network,
    plan: JoinPlan,
    view: View,
    show: Show,
    timeout: float | None,
    silence: float | None,
) -> None:
    """Follows rematches too, until the host has gone, or has been silent for `silence` seconds.

    Raises `Failure` if no match comes within `timeout`. `view` hears why connecting takes long.
    """
    async with watcher_wire(machine, network, plan, view) as wire:
        runner = WatcherRunner(machine, wire, show, keep=lambda _: None)
        await runner.run(first_timeout := timeout or JOIN_TIMEOUT, silence)
    if runner.refused:
        raise refusal(wire, runner.refused)
    if runner.watched is None:
        raise unanswered(wire, first_timeout)


@dataclass(slots=True)
class _Followed:
    game: FoundGame
    wire: Wire | None = None

    def connected_to(self) -> bytes | None:
        """A game takes a new id as it begins, which its watcher learns only on getting in."""
        link = self.wire.link if self.wire else None
        return link.announced_as() if isinstance(link, Caller) and link.connection else None

    def covers(self, game: FoundGame) -> bool:
        if connected_to := self.connected_to():
            return game.id in (self.game.id, connected_to)
        same_host = not set(game.addresses).isdisjoint(self.game.addresses)
        began = self.game.listing.waiting and not game.listing.waiting
        return game.id == self.game.id or (began and same_host)


async def watch_all(machine: Machine, network: Network, show: Show, keep: Keep) -> None:
    """Until cancelled. Raises `Failure` if games cannot be looked for, or if `keep` does."""
    games: list[FoundGame] = []
    followed: dict[asyncio.Task[None], _Followed] = {}
    lost: dict[bytes, WatcherRunner] = {}  # by the game's id, the latest last

    def changed(found: list[FoundGame]) -> None:
        games[:] = found

    async def follow(one: _Followed) -> None:
        async with AsyncExitStack() as stack:
            with suppress(Failure):  # another release, or an address that cannot be reached
                calling = watcher_wire(machine, network, plan_for(one.game))
                one.wire = await stack.enter_async_context(calling)
            if one.wire:
                runner = WatcherRunner(machine, one.wire, show, keep, lost.pop(one.game.id, None))
                await runner.run(JOIN_TIMEOUT, _LONGEST_SILENCE)
                if runner.lost:
                    lost[one.connected_to() or one.game.id] = runner
                if len(lost) > _MOST_LOST:
                    del lost[next(iter(lost))]
        await asyncio.sleep(_RETRY_AFTER)

    browsing = asyncio.create_task(network.browse(changed))
    try:
        while not browsing.done():
            for task in [task for task in followed if task.done()]:
                del followed[task]
                task.result()
            for game in games:
                wanted = game.listing.watchers and len(followed) < MAX_FOLLOWED
                if wanted and not any(one.covers(game) for one in followed.values()):
                    one = _Followed(game)
                    followed[asyncio.create_task(follow(one))] = one
            await asyncio.sleep(_LOOK_EVERY)
        raise cannot_browse() from browsing.exception()
    finally:
        for task in (browsing, *followed):
            task.cancel()
        await asyncio.wait([browsing, *followed])
