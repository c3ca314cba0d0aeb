"""The organiser's event loop: it passes the hub's events to the `Organiser`, and carries out its
effects."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.net.udp import Socket
from p2pfleet.play.channel import ChannelDriver
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.participant import Machine
from p2pfleet.play.wire import Wire
from p2pfleet.store.tournament_copies import spare_folder
from p2pfleet.store.tournaments import OrganiserFile, OrganiserSecrets, TournamentFolder
from p2pfleet.system.pool import core_count
from p2pfleet_protocol.link.endpoint import GuessFailed
from p2pfleet_protocol.link.hub import Hub, HubEvent, MessageArrived
from p2pfleet_protocol.link.packets import Datagram
from p2pfleet_protocol.tournament.countdown import Countdown
from p2pfleet_protocol.tournament.log import Decided, Fact
from p2pfleet_protocol.tournament.organiser import (
    ExtendLog,
    NotAllowed,
    Organiser,
    OrganiserEffect,
    ReplaceLog,
)
from p2pfleet_protocol.tournament.relay import AppendEntry, Moved, SetRecordAside, WriteRecord
from p2pfleet_protocol.tournament.state import Competitor, Tournament
from p2pfleet_protocol.tournament.switchboard import SaveLinks, SendTo, TurnAway

_TURN = 0.025  # seconds
_TICK = 0.25  # seconds between looks at the clocks
_SENDING = 1.0  # seconds in which a seat in this program sends what it has worked out
_FAREWELL = 15.0  # seconds that it stays after the end, for players who have not heard of it


@dataclass(frozen=True, slots=True)
class Presence:
    """Who is here, and whom the tournament waits for. It comes whenever any of this changes."""

    present: frozenset[Competitor]  # those who can be paired
    idle: frozenset[Competitor] = frozenset()  # they have to say that they are back
    countdown: Countdown | None = None  # its times are on `Machine.now`
    time_stands_still: bool = False  # because no other machine is heard


@dataclass(frozen=True, slots=True)
class Opened:
    """The tournament is open. This is the first event, and without `organising` also the last."""

    tournament: Tournament
    organising: "Organising | None" = None
    hosting: Hosting | None = None


OrganiserEvent = Opened | Fact | Moved | Presence | GuessFailed | Notice


class HubWire(Wire):
    """The organiser's end of all the links, on one socket.

    It serves the players in turns, so that an answer and an acknowledgement share a datagram.
    """

    link: Hub

    def __init__(self, machine: Machine, socket: Socket, hub: Hub) -> None:
        super().__init__(machine, socket, hub)
        self._arrived: list[Datagram] = []
        self._next_turn = -inf

    async def _read(self) -> None:
        """Queue each datagram. A player's stream has its own ration; the rest share the intake."""
        while True:
            datagram, source = await self._socket.receive()
            if self.link.rations(datagram, source):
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
    """A tournament that is running. Cancel `run` to stop; the files are whole at every moment."""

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
        self._spare = spare_folder(machine.store, organiser.tournament.id)
        self._presence = Presence(frozenset())
        self._failure: Failure | None = None
        self._stopped = False
        self._aside = machine.work_queue(core_count())  # more threads are slower
        self._unhandled: list[HubEvent] = []
        self._checks: dict[int, asyncio.Future[None]] = {}  # by the connection that waits for it
        self._phone_links: set[bytes] = set()
        self._phone_work: list[float] = []  # when each piece that is unfinished was asked for

    @property
    def port(self) -> int:
        return self._wire.port

    def expect_phone(self, key: bytes, link: bytes) -> None:
        """Let a phone's player connect with that secret, and have the log mark it."""
        self.organiser.phones.add(key)
        self._phone_links.add(link)
        self._hub.known_secrets.add(link)

    def hear_a_phone(self) -> None:
        """Note that a page on another machine is there, which shows that the network works."""
        self._hub.heard_elsewhere_at = self._machine.now()

    def work_for_a_phone(self, work: Callable[[], Any]) -> asyncio.Future[Any]:
        """Do a phone's slow work in its turn. No later deadline is judged until it is done."""
        loop, job = asyncio.get_running_loop(), self._aside(work)
        self._phone_work.append(asked_at := self._machine.now())
        job.add_done_callback(
            lambda _: loop.call_later(_SENDING, self._phone_work.remove, asked_at)
        )
        return job

    async def run(self, stays: Callable[[], bool]) -> None:
        """Run until there is a champion, the players know it, and `stays` is false.

        Raises `Failure` if a store fails.
        """
        now, organiser, ended_at = self._machine.now, self.organiser, inf
        try:
            while not self._failure:
                await self._serve()
                ended_at = min(ended_at, now()) if organiser.tournament.champion else inf
                if ended_at < inf and not (self._failure or stays()):
                    leave_by = self._machine.deadline(ended_at, _FAREWELL)
                    if now() >= leave_by or organiser.has_told_everyone:
                        return await self._wire.flush()
                await self._driver.flush_and_wait(now() + _TICK)
            raise self._failure
        finally:
            self._stopped = True
            for job in self._checks.values():
                job.cancel()

    def do(self, action: Callable[[Organiser], list[OrganiserEffect]]) -> None:
        """Carry out one of the organiser's decisions, or raise `NotAllowed` with the reason."""
        if self._stopped:
            raise NotAllowed("The tournament has closed. Run the same command to rule on it.")
        if not self._failure:
            self._carry_out(action(self.organiser))
        self._wire.wake()
        if self._failure:
            raise NotAllowed(self._failure.sentence)

    async def _serve(self) -> None:
        """Give the organiser all that has arrived, and then the time."""
        organiser = self.organiser
        for event in self._driver.events():
            if isinstance(event, GuessFailed):
                self._show(event)
        began_at = self._machine.now()
        self._handle_all_that_can_be()
        waiting = (one.at for one in self._unhandled if isinstance(one, MessageArrived))
        handled_until = min([began_at, *waiting, *self._phone_work])
        self._show_presence()  # before the round or the end that it may bring about
        self._carry_out(organiser.tick(handled_until))
        self._show_presence()

    def _handle_all_that_can_be(self) -> None:
        """Handle each connection's events in order. A fleet's proof holds up only its sender."""
        events, self._unhandled = [*self._unhandled, *self._hub.hub_events()], []
        held: set[int] = set()
        for event in events:
            if event.number in held or not self._is_checked(event):
                held.add(event.number)
                self._unhandled.append(event)
            else:
                self._carry_out(self.organiser.handle(event, self._machine.now()))

    def _is_checked(self, event: HubEvent) -> bool:
        """Say whether a connection's next event can be handled quickly. If not, begin its check."""
        if (job := self._checks.get(event.number)) is None:
            if (check := self.organiser.slow_work(event)) is None:
                return True
            job = self._checks[event.number] = self._aside(check)
            job.add_done_callback(lambda _: self._wire.wake())
        if job.done():
            self._checks.pop(event.number).result()
        return job.done()

    def _show_presence(self) -> None:
        organiser = self.organiser
        present, idle = frozenset(organiser.present), frozenset(organiser.idle)
        presence = Presence(present, idle, organiser.countdown, organiser.time_stands_still)
        if presence != self._presence:
            self._presence = presence
            self._show(presence)

    def _carry_out(self, effects: list[OrganiserEffect]) -> None:
        """Carry effects out in order. After a failed store, nothing is stored, sent or shown."""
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
                if isinstance(fact, Decided) and (whole := folder.record(fact.pairing)):
                    self._spare.write(self._spare.record_path(fact.pairing), whole)
                for copy in (folder, self._spare):
                    copy.append(copy.log, entry)
                self._show(fact)
            case ReplaceLog(log):
                for copy in (folder, self._spare):
                    copy.write(copy.log, log)
            case TurnAway(connection):
                self._hub.turn_away(connection, self._machine.now())
            case SaveLinks(links, nearby):
                self._secrets.save(self._file.with_links(links, nearby))
                self._hub.known_secrets = {*links.values(), *self._phone_links}
            case Moved():
                self._show(effect)
