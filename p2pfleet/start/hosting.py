"""Waiting for a guest on the network, and being findable there."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.net.udp import PortBusy, Socket
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import Event, Hosting, Notice, Seated, View
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.table import Table
from p2pfleet.play.wire import Wire
from p2pfleet.present.sentences import rules_label
from p2pfleet.start.codes import code_text
from p2pfleet.start.invitations import join_command
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import GAME_ID_SIZE
from p2pfleet_protocol.link.pairing import OPEN_CODE, game_id
from p2pfleet_protocol.session.offers import Terms

_RETRY_MULTICAST = 5.0


async def open_or_any(network: Network, port: int) -> Socket:
    try:
        return await network.open(port)
    except PortBusy:
        return await network.open(0)


async def host(
    machine: Machine, network: Network, side: Side, terms: Terms, code: str | None, port: int | None
) -> Outcome:
    """With no code, the game is open to anyone."""
    machine.store.identity()
    machine.store.check_writable()
    socket = await (open_or_any(network, DEFAULT_PORT) if port is None else network.open(port))
    game = machine.entropy(GAME_ID_SIZE)
    clock, watchers = terms.clock, terms.watchers
    link = HostLink(machine.entropy, code=code or OPEN_CODE, game=game, watchers=watchers)
    wire = Wire(machine, socket, link)
    listing = Listing(side.name, rules_label(terms.rules), code is not None, clock, watchers)
    announcer = Announcer(network, wire, side.view, (game, listing))
    side = replace(side, view=announcer)
    async with wire.running(announcer.run):
        # Whoever is told that this game waits must be able to find it, or `join` may take another.
        announced = await announcer.first_try()
        commands = tuple(join_command((ip, wire.port), code) for ip in network.own_addresses())
        side.view.show(Hosting(terms.rules, code and code_text(code), commands, clock, watchers))
        if not announced:
            side.view.show(Notice("This game cannot be announced here; joining by address works."))
        outcome = await Runner(machine, side, wire, terms).run()
    if outcome.timed_out and not outcome.table:
        hint = f"Check that this machine's firewall lets UDP port {wire.port} in."
        failure = Failure(f"Nobody joined within {side.lobby_timeout:g} s.", hint)
        return replace(outcome, failure=failure)
    return outcome


class Announcer:
    """Stands before a host's view, and keeps what the network is told in step with the match.

    A game is first `waiting`, under a random id. Once it has begun, or if it is resumed, it goes
    by the id that its pairing gives, and says who plays only if it may be watched.
    """

    def __init__(
        self, network: Network, wire: Wire, view: View, waiting: tuple[bytes, Listing] | None = None
    ) -> None:
        assert isinstance(wire.link, HostLink)
        self._network, self._port, self._link, self._view = network, wire.port, wire.link, view
        self._news: tuple[bytes, Listing | None] = waiting or (self._started_id(), None)
        self._changed, self._tried = asyncio.Event(), asyncio.Event()
        self._failed = False

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._begun(event.table)
        self._view.show(event)

    async def first_try(self) -> bool:
        await self._tried.wait()
        return not self._failed

    async def run(self) -> None:
        while True:
            self._changed.clear()
            announcing = asyncio.create_task(self._announce(*self._news))
            try:
                await self._changed.wait()
            finally:
                announcing.cancel()
                await asyncio.wait([announcing])

    async def _announce(self, game: bytes, listing: Listing | None) -> None:
        while True:
            try:
                with suppress(OSError):
                    await self._network.announce(self._port, game, listing, self._tried.set)
            finally:
                self._failed = True
                self._tried.set()
            await asyncio.sleep(_RETRY_MULTICAST)

    def _begun(self, table: Table) -> None:
        audit, listing = table.audit, None
        if audit.watchers:
            self._link.open_gallery()
            host, guest = (audit.players[seat].name for seat in (Seat.HOST, Seat.GUEST))
            listing = Listing(host, rules_label(table.rules), False, audit.clock, True, guest)
        if (news := (self._started_id(), listing)) != self._news:
            self._news = news
            self._changed.set()

    def _started_id(self) -> bytes:
        assert self._link.secret
        return game_id(self._link.secret)
