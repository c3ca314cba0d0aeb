"""A match over the network: hosting it, joining it, and connecting again to resume it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.net.udp import PortBusy, Socket
from p2pfleet.play.channel import ChannelDriver
from p2pfleet.play.events import Event, Hosting, Notice, Seated, SeatState, View
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.tournament_runner import TournamentRunner
from p2pfleet.play.wire import Wire
from p2pfleet.start.invitations import code_text, join_command
from p2pfleet.start.network_errors import cannot_send, no_offer, nobody_joined, place, refused_by
from p2pfleet.start.plans import JoinPlan
from p2pfleet.wording import rules_label
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.caller import Caller
from p2pfleet_protocol.link.endpoint import Refused
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import GAME_ID_SIZE, Address
from p2pfleet_protocol.link.pairing import OPEN_CODE, game_id
from p2pfleet_protocol.link.watcher import WatcherLink
from p2pfleet_protocol.session.offers import Terms

_RETRY_MULTICAST = 5.0
_NOT_ANNOUNCED = Notice("This game cannot be announced here; joining by address works.")


async def open_or_any(network: Network, port: int) -> Socket:
    try:
        return await network.open(port)
    except PortBusy:
        return await network.open(0)


async def host_match(
    machine: Machine,
    network: Network,
    participant: Participant,
    terms: Terms,
    code: str | None,
    port: int | None,
) -> Outcome:
    """With no code, the game is open to anyone."""
    machine.store.check_writable()
    socket = await (open_or_any(network, DEFAULT_PORT) if port is None else network.open(port))
    game = machine.entropy(GAME_ID_SIZE)
    clock, watchers = terms.clock, terms.watchers
    link = HostLink(machine.entropy, code=code or OPEN_CODE, game=game, watchers=watchers)
    wire = Wire(machine, socket, link)
    listing = Listing(participant.name, rules_label(terms.rules), code is not None, clock, watchers)
    announcer = MatchAnnouncer(network, wire, participant.view, (game, listing))
    participant = replace(participant, view=announcer)
    async with wire.running(announcer.run):
        await announcer.show_hosting(participant.view.show, terms, code)
        outcome = await Runner(machine, participant, wire, terms).run()
    if outcome.timed_out and not outcome.state:
        return replace(outcome, failure=nobody_joined(wire.port, participant.lobby_timeout or 0))
    return outcome


class Announcer:
    """Tells the network of what is at a port, and tries again while that fails."""

    def __init__(self, network: Network, port: int) -> None:
        self._network, self._port = network, port
        self._tried, self._failed = asyncio.Event(), False

    async def show_hosting(
        self, show: Callable[[Hosting | Notice], None], terms: Terms, code: str | None
    ) -> None:
        """Whoever is told that this game waits must be able to find it, or `join` may take another.

        So this waits for the first try at announcing it.
        """
        await self._tried.wait()
        addresses = self._network.own_addresses()
        commands = tuple(join_command((ip, self._port), code) for ip in addresses)
        show(Hosting(terms.rules, code and code_text(code), commands, terms.clock, terms.watchers))
        if self._failed:
            show(_NOT_ANNOUNCED)

    async def announce_until_cancelled(self, game: bytes, listing: Listing | None) -> None:
        while True:
            try:
                with suppress(OSError):
                    await self._network.announce(self._port, game, listing, self._tried.set)
            finally:
                self._failed = True
                self._tried.set()
            await asyncio.sleep(_RETRY_MULTICAST)


class MatchAnnouncer(Announcer):
    """Wraps a host's view, and keeps what the network is told in step with the match.

    A game is first `waiting`, under a random id. Once it has begun, or if it is resumed, it goes
    by the id that its pairing gives, and says who plays only if it may be watched.
    """

    def __init__(
        self, network: Network, wire: Wire, view: View, waiting: tuple[bytes, Listing] | None = None
    ) -> None:
        assert isinstance(wire.link, HostLink)
        super().__init__(network, wire.port)
        self._link, self._view = wire.link, view
        self._listing: tuple[bytes, Listing | None] = waiting or (self._started_id(), None)
        self._changed = asyncio.Event()

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._begun(event.state)
        self._view.show(event)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            announcing = asyncio.create_task(self.announce_until_cancelled(*self._listing))
            try:
                await self._changed.wait()
            finally:
                announcing.cancel()
                await asyncio.wait([announcing])

    def _begun(self, state: SeatState) -> None:
        audit, listing = state.audit, None
        if audit.watchers:
            self._link.open_gallery()
            host, guest = (audit.players[seat].name for seat in (Seat.HOST, Seat.GUEST))
            listing = Listing(host, rules_label(state.rules), False, audit.clock, True, guest)
        if (listed := (self._started_id(), listing)) != self._listing:
            self._listing = listed
            self._changed.set()

    def _started_id(self) -> bytes:
        assert self._link.secret
        return game_id(self._link.secret)


JOIN_TIMEOUT = 10.0


async def join_match(
    machine: Machine, network: Network, participant: Participant, plan: JoinPlan
) -> Outcome:
    addresses = await _addresses(network, plan)
    machine.store.check_writable()
    participant = replace(
        participant, lobby_timeout=(timeout := participant.lobby_timeout or JOIN_TIMEOUT)
    )
    link = GuestLink(machine.entropy, addresses, code=plan.code, game=plan.game)
    async with calling(machine, network, link, participant.view) as wire:
        if await _is_a_tournament(machine, participant, wire, link, timeout):
            outcome = await TournamentRunner(machine, participant, wire).run()
        else:
            outcome = await Runner(machine, participant, wire, None).run()
    if outcome.refused:
        return replace(outcome, failure=refusal(wire, outcome.refused))
    if outcome.timed_out and not (outcome.state or outcome.place):
        return replace(outcome, failure=unanswered(wire, timeout))
    return outcome


async def _is_a_tournament(
    machine: Machine, participant: Participant, wire: Wire, link: GuestLink, timeout: float
) -> bool:
    """The host's first answer tells. Whatever else ends the wait is left for the runner."""
    controls = participant.controls
    driver = ChannelDriver(machine, wire, controls.woken)
    while not (link.greeted or link.has_events() or controls.pending):
        if machine.now() >= (until := machine.deadline(wire.heard_at(), timeout)):
            break
        await driver.flush_and_wait(until)
        wire.read_ahead()
    return link.hub is not None


@asynccontextmanager
async def watcher_wire(
    machine: Machine, network: Network, plan: JoinPlan, view: View | None = None
) -> AsyncIterator[Wire]:
    """A watcher's channel. The host reads only the first message on each of its connections."""
    link = WatcherLink(machine.entropy, await _addresses(network, plan), plan.game)
    async with calling(machine, network, link, view) as wire:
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
    return no_offer(_address(wire), seconds)


async def _addresses(network: Network, plan: JoinPlan) -> list[Address]:
    return [near for one in plan.addresses for near in await network.resolve(one)]


def _address(wire: Wire) -> Address:
    assert isinstance(wire.link, Caller)
    return wire.link.addresses[0]


@asynccontextmanager
async def calling(
    machine: Machine, network: Network, link: Caller, view: View | None
) -> AsyncIterator[Wire]:
    wire = Wire(machine, await network.open(0), link, view)
    async with wire.running(lambda: wire.follow_host(network)):
        yield wire


async def reconnect(
    machine: Machine,
    network: Network,
    participant: Participant,
    resumption: Resumption,
    address: Address | None,
) -> Outcome:
    """`address` is where a guest has been told that the host is now."""
    file = resumption.stored.file
    assert file.address
    # A host may hold only its offer.
    participant = replace(participant, lobby_timeout=participant.match_timeout)
    view, secret = participant.view, file.secrets.pairing
    if file.secrets.seat is Seat.GUEST:
        addresses = await network.resolve(address or file.address)
        link = GuestLink(machine.entropy, addresses, secret=secret)
        async with calling(machine, network, link, view) as wire:
            view.show(Notice("Trying {}, UDP port {}.".format(*addresses[0])))
            return await Runner(machine, participant, wire, resumption).run()
    socket = await open_or_any(network, file.address[1])
    wire = Wire(machine, socket, HostLink(machine.entropy, secret=secret), view)
    announcer = MatchAnnouncer(network, wire, view)
    async with wire.running(announcer.run):
        view.show(Notice(f"Listening on UDP port {socket.port}."))
        return await Runner(machine, replace(participant, view=announcer), wire, resumption).run()
