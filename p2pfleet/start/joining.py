"""Reaching a game that has been chosen, to play in it or to watch it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Network
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import View
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.wire import Wire
from p2pfleet.start.plans import JoinPlan
from p2pfleet.start.troubles import cannot_send, place, refused_by
from p2pfleet_protocol.link.caller import Caller
from p2pfleet_protocol.link.endpoint import Refused
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.link.watcher import WatcherLink

JOIN_TIMEOUT = 10.0


async def join(machine: Machine, network: Network, side: Side, plan: JoinPlan) -> Outcome:
    addresses = await _addresses(network, plan)
    machine.store.identity()
    machine.store.check_writable()
    side = replace(side, lobby_timeout=(timeout := side.lobby_timeout or JOIN_TIMEOUT))
    link = GuestLink(machine.entropy, addresses, code=plan.code, game=plan.game)
    async with _calling(machine, network, link, side.view) as wire:
        outcome = await Runner(machine, side, wire, None).run()
    if outcome.refused:
        return replace(outcome, failure=refusal(wire, outcome.refused))
    if outcome.timed_out and not outcome.table:
        return replace(outcome, failure=unanswered(wire, timeout))
    return outcome


@asynccontextmanager
async def watching(
    machine: Machine, network: Network, plan: JoinPlan, view: View | None = None
) -> AsyncIterator[Wire]:
    """A watcher's channel. The host reads only the first message on each of its connections."""
    link = WatcherLink(machine.entropy, await _addresses(network, plan), plan.game)
    async with _calling(machine, network, link, view) as wire:
        yield wire


def refusal(wire: Wire, refused: Refused) -> Failure:
    return refused_by(_address(wire), refused, watching=isinstance(wire.link, WatcherLink))


def unanswered(wire: Wire, seconds: float) -> Failure:
    """Why no match has come over that wire."""
    where = place(_address(wire))
    if wire.link.connection:
        sentence = f"The host at {where}, answered, but offered no game within {seconds:g} s."
        return Failure(sentence, "Ask them to host again.")
    if wire.send_error:
        return cannot_send(wire.send_error, _address(wire)[0])
    if wire.kept_waiting and isinstance(wire.link, GuestLink):
        sentence = f"The host at {where}, stayed busy checking other guests' codes."
        return Failure(sentence, "Someone may be guessing: ask the host to start again.")
    return Failure(
        f"No game was offered at {where}, within {seconds:g} s.",
        "Check that the host is waiting, that the address is the one on its screen, that you "
        "are on the same network, and that its firewall lets that port in.",
    )


async def _addresses(network: Network, plan: JoinPlan) -> list[Address]:
    return [near for one in plan.addresses for near in await network.resolve(one)]


def _address(wire: Wire) -> Address:
    assert isinstance(wire.link, Caller)
    return wire.link.addresses[0]


@asynccontextmanager
async def _calling(
    machine: Machine, network: Network, link: Caller, view: View | None
) -> AsyncIterator[Wire]:
    wire = Wire(machine, await network.open(0), link, view)
    async with wire.running(lambda: wire.follow_host(network)):
        yield wire
