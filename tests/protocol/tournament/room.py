"""An organiser and its players joined in memory, with a clock that the test moves."""

from collections import deque
from dataclasses import replace
from itertools import count
from math import inf

from p2pfleet_protocol.fairplay.bodies import RulesFields
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.link.hub import ConnectionClosed, ConnectionOpened, MessageArrived
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.messages import Signed
from p2pfleet_protocol.tournament.client import TournamentClient
from p2pfleet_protocol.tournament.log import Entered, Format, Founded, sign_fact
from p2pfleet_protocol.tournament.messages import NotAdmitted, Waiting
from p2pfleet_protocol.tournament.organiser import ExtendLog, Organiser, ReplaceLog
from p2pfleet_protocol.tournament.relay import AppendEntry, SetRecordAside, WriteRecord
from p2pfleet_protocol.tournament.state import Tournament, read_log
from p2pfleet_protocol.tournament.switchboard import SaveLinks, SendTo, TurnAway
from p2pfleet_protocol.tournament.table import table
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.protocol.session.pair import End
from tests.support.duel import HOST, NEW_YEAR, SMALL, key_from

TINY = replace(SMALL, ships=name_ships([1]), shots=8)
CLOCK = 20
ORGANISER = key_from("organiser")
FORMAT_1, FORMAT_2 = VECTORS / "tournament-1", VECTORS / "tournament-2"


def public(key):
    return key.public_key().public_bytes_raw()


def founded(rules=TINY, rounds=None, log_format=2):
    tournament, rules = Tournament(), RulesFields.of(rules)
    write(tournament, Founded("Olga", public(ORGANISER), bytes(32), NEW_YEAR, rules, CLOCK, rounds))
    if log_format > 1:
        write(tournament, Format(log_format))
    return tournament


def entered(name):
    return Entered(name, public(key_from(name)))


def cut(tournament, entries):
    """Return the tournament as it was when its log had so many entries."""
    earlier = Tournament()
    for entry in tournament.entries[:entries]:
        earlier.take(entry)
    return earlier


def write(tournament, fact):
    return tournament.take(sign_fact(ORGANISER, tournament.head, fact))


def rows(tournament):
    return [[row.place, row.player.name, row.points] for row in table(tournament)]


class Guest:
    """A player's program. It decides at once, unless it is `idle`.

    One that is `nearby` runs on the organiser's machine.
    """

    def __init__(self, room, name, key=None, person=False, nearby=False):
        self.room, self.name, self.key = room, name, key or key_from(name)
        self.secret = next(room.numbers).to_bytes(32)
        self.client = TournamentClient(name, self.key, person=person)
        self.line = self.end = self.refusal = None
        self.nearby, self.countdown = nearby, Waiting()
        self.ends = {}
        self.idle = False
        self.on_seat = lambda end: None

    def connect(self, unconfirmed=()):
        self.disconnect()
        self.line = next(self.room.numbers)
        self.room.lines[self.line] = self
        self.room.to_organiser.append(ConnectionOpened(self.line, self.secret, self.nearby))
        self.do(self.client.connect(self.secret, unconfirmed))
        return self

    def disconnect(self):
        if self.room.lines.pop(self.line, None):
            self.room.to_organiser.append(ConnectionClosed(self.line))

    def leave(self):
        self.do(self.client.leave())
        self.disconnect()

    def leave_three_turns_to_the_clock(self):
        self.idle = True
        for _ in range(3):
            self.do(self.client.clock_fired())

    def come_back(self):
        self.idle = False
        self.do(self.client.player_acted())

    def send(self, message):
        if self.line in self.room.lines:
            self.room.to_organiser.append(MessageArrived(self.line, message, self.room.now))

    def do(self, effects):
        for effect in effects:
            match effect:
                case Send(message):
                    self.send(message)
                case Connected(pairing, unconfirmed):
                    self.end.do(self.end.session.connect(pairing, unconfirmed))
                case Received(message):
                    self.end.do(self.end.session.receive(message))
                case NotAdmitted():
                    self.refusal = effect
                case Waiting():
                    self.countdown = effect

    def cheat(self):
        """From its next match on, it signs junk in place of its commit."""

        def tamper(message):
            entry = isinstance(message, Signed) and read_entry(message.entry)
            if entry and b"commit" in entry.body[:8]:
                return [Signed(sign_entry(self.key, entry.seat, entry.previous, b"junk"))]
            return [message]

        self.on_seat = lambda end: setattr(end, "tamper", tamper)

    def act(self):
        client = self.client
        if not client.seated and (pairing := client.due):
            seat = pairing.seat_of(client.player)
            terms = pairing.terms if seat is HOST else None
            self.end = End(seat, terms, pairing.number, self.key, name=self.name)
            self.ends[pairing.number] = self.end
            self.on_seat(self.end)
            self.do(client.sit(pairing))
        if client.seated and not self.idle:
            self.end.decide()
        while self.end and self.end.outbox:
            self.do(client.relay(self.end.outbox.popleft()))


class Room:
    """The organiser's disk is `log`, `records` and `links`."""

    def __init__(self, players=(), rules=TINY, rounds=None, **options):
        self.now, self.numbers, self.options = 0.0, count(1), options
        self.log, self.records = founded(rules, rounds).log, {}
        self.links, self.nearby, self.heard_at = {}, (), -inf
        self.guests, self.set_aside, self.turned_away, self.slow_checks = [], [], [], 0
        self.restart()
        for name in players:
            self.join(name)

    def restart(self):
        self.lines, self.to_organiser = {}, deque()
        self.tournament, damage = read_log(self.log)
        assert damage is None
        self.organiser = Organiser(
            ORGANISER,
            self.tournament,
            self.links,
            self.nearby,
            record=self.records.get,
            heard_at=self._last_heard,
            **self.options,
        )
        self.do(self.organiser.tick(self.now))

    def _last_heard(self):
        if not all(guest.nearby for guest in self.lines.values()):
            self.heard_at = self.now
        return self.heard_at

    def guest(self, name):
        return next(guest for guest in self.guests if guest.name == name)

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "tournament.log").write_bytes(self.log)
        for number, record in self.records.items():
            (folder / f"match-{number + 1:03}.fleet").write_bytes(record)
        return folder

    def join(self, name, **options):
        self.guests.append(guest := Guest(self, name, **options).connect())
        self.settle()
        return guest

    def start(self):
        self.do(self.organiser.start())

    def do(self, effects):
        for effect in effects:
            match effect:
                case SaveLinks(links, nearby):
                    self.links, self.nearby = links, nearby
                case ReplaceLog(log):
                    self.log = log
                case TurnAway(line):
                    self.turned_away.append(self.lines[line].name)
                case ExtendLog(entry):
                    self.log += entry
                case WriteRecord(number, record):
                    self.records[number] = record
                case AppendEntry(number, entry):
                    self.records[number] += entry
                case SetRecordAside(number):
                    self.set_aside.append(self.records.pop(number))
                case SendTo(line, message) if guest := self.lines.get(line):
                    guest.do(guest.client.receive(message))

    def settle(self, until=lambda: False):
        """Until nobody has anything more to say. No time passes."""
        while not until():
            for guest in self.guests:
                guest.act()
            if not self.to_organiser:
                return
            event = self.to_organiser.popleft()
            if check := self.organiser.slow_work(event):
                self.slow_checks += 1
                check()
            self.do(self.organiser.handle(event, self.now))

    def run(self, seconds=5000, until=lambda: False):
        """At most until there is a champion."""
        for _ in range(seconds):
            self.settle(until)
            if until() or self.tournament.champion:
                break
            self.now += 1
            self.do(self.organiser.tick(self.now))
        return self

    def result(self, number=0):
        """The winner's name, and what the result rests on."""
        pairing = self.tournament.pairings[number]
        return pairing.result and (pairing.winner and pairing.winner.name, pairing.result.basis)
