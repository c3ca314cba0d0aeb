"""The organiser's event loop: it passes the hub's events to the `Organiser`, and carries out its
effects."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from p2pfleet.failure import Failure
from p2pfleet.net.udp import Socket
from p2pfleet.play.channel import ChannelDriver
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.participant import Machine
from p2pfleet.play.wire import Wire
from p2pfleet.store.tournaments import OrganiserFile, OrganiserSecrets, TournamentFolder
from p2pfleet_protocol.link.endpoint import GuessFailed
from p2pfleet_protocol.link.hub import Hub
from p2pfleet_protocol.link.packets import Datagram
from p2pfleet_protocol.tournament.log import Fact
from p2pfleet_protocol.tournament.organiser import (
    ExtendLog,
    Organiser,
    OrganiserEffect,
    SaveLinks,
    SendTo,
)
from p2pfleet_protocol.tournament.relay import AppendEntry, Moved, SetRecordAside, WriteRecord
from p2pfleet_protocol.tournament.state import Competitor, Tournament

_TURN = 0.025  # seconds
_TICK = 0.25  # seconds between looks at the clocks
_FAREWELL = 15.0  # seconds that it stays after the end, for players who have not heard of it


@dataclass(frozen=True, slots=True)
class Presence:
    """Who is connected has changed."""

    present: frozenset[Competitor]


@dataclass(frozen=True, slots=True)
class Opened:
    """The first event. A tournament that was already over has nothing more."""

    tournament: Tournament
    organising: "Organising | None" = None
    hosting: Hosting | None = None


OrganiserEvent = Opened | Fact | Moved | Presence | GuessFailed | Notice


class HubWire(Wire):
    """It serves the players in turns, so that an answer and an acknowledgement share a datagram."""

    link: Hub

    def __init__(self, machine: Machine, socket: Socket, hub: Hub) -> None:
        super().__init__(machine, socket, hub)
        self._arrived: list[Datagram] = []
        self._next_turn = -inf

    async def _read(self) -> None:
        """Players have a rate limit each in the hub, so only strangers go through the intake."""
        while True:
            datagram, source = await self._socket.receive()
            if self.link.knows(source):
                self._arrived.append((datagram, source))
            else:
                self._intake.add(datagram, source)
            if self._now() >= self._next_turn:  # or else the driver is due then
                self.wake()

    def read_ahead(self) -> None:
        arrived, self._arrived, now = self._arrived, [], self._now()
        for datagram, source in arrived:
            self.link.receive(datagram, source, now)
        super().read_ahead()
        if arrived:
            self._next_turn = now + _TURN

    def due(self) -> float:
        busy = self._arrived or self._now() < self._next_turn
        return self._next_turn if busy else super().due()


class Organising:
    """Cancel `run` to stop; the files are whole at every moment."""

    def __init__(
        self,
        machine: Machine,
        wire: HubWire,
        organiser: Organiser,
        folder: TournamentFolder,
        secrets: OrganiserSecrets,
        file: OrganiserFile,
        show: Callable[[OrganiserEvent], None],
    ) -> None:
        self.organiser = organiser
        self._machine, self._hub, self._folder = machine, wire.link, folder
        self._secrets, self._file, self._show = secrets, file, show
        self._driver = ChannelDriver(machine, wire, asyncio.Event())
        self._wire = wire
        self._present: frozenset[Competitor] = frozenset()
        self._failure: Failure | None = None

    async def run(self) -> None:
        """Until there is a champion, and the players know. Raises `Failure` if a store fails."""
        now, organiser, ended_at = self._machine.now, self.organiser, inf
        while not self._failure:
            for event in self._driver.events():
                if isinstance(event, GuessFailed):
                    self._show(event)
            events, heard_until = self._hub.hub_events(), now()
            for one in events:
                if check := organiser.slow_work(one):
                    await self._driver.aside(check)
                self._carry_out(organiser.handle(one, now()))
            self._carry_out(organiser.tick(heard_until))
            if (present := frozenset(organiser.present)) != self._present:
                self._present = present
                self._show(Presence(present))
            if organiser.tournament.champion:
                ended_at = min(ended_at, now())
                leave_by = self._machine.deadline(ended_at, _FAREWELL)
                if now() >= leave_by or not organiser.anyone_may_return:
                    return await self._wire.flush()
            await self._driver.flush_and_wait(now() + _TICK)
        raise self._failure

    def do(self, action: Callable[[Organiser], list[OrganiserEffect]]) -> None:
        """Start, remove or rule. Raises `NotAllowed`."""
        self._carry_out(action(self.organiser))
        self._wire.wake()

    def _carry_out(self, effects: list[OrganiserEffect]) -> None:
        """After a failed store, nothing more is stored, sent or shown."""
        if self._failure:
            return
        try:
            for effect in effects:
                self._carry_out_one(effect)
        except Failure as failure:
            self._failure = failure

    def _carry_out_one(self, effect: OrganiserEffect) -> None:
        folder = self._folder
        match effect:
            case SendTo(connection, message):
                self._hub.send_to(connection, message)
            case AppendEntry(pairing, entry):
                folder.append(folder.record_path(pairing), entry)
            case WriteRecord(pairing, record):
                folder.write(folder.record_path(pairing), record)
            case SetRecordAside(pairing):
                kept = folder.set_aside(path := folder.record_path(pairing))
                text = f"{path.name} is damaged, or of another match. It is kept as {kept.name}."
                self._show(Notice(text, warning=True))
            case ExtendLog(entry, fact):
                folder.append(folder.log, entry)
                self._show(fact)
            case SaveLinks(links):
                self._secrets.save(self._file.with_links(links))
                self._hub.known_secrets = set(links.values())
            case Moved():
                self._show(effect)
