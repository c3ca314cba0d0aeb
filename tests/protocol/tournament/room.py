"""An organiser and its players joined in memory, with a clock that the test moves.

`python -m tests.protocol.tournament.room FOLDER` writes the files of a small tournament.
"""

import sys
from collections import deque
from dataclasses import replace
from itertools import count
from pathlib import Path

from p2pfleet_protocol.fairplay.bodies import RulesFields
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, read_entry, sign_entry
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.link.hub import ConnectionClosed, ConnectionOpened, MessageArrived
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.messages import Signed
from p2pfleet_protocol.tournament.client import TournamentClient
from p2pfleet_protocol.tournament.log import LOG_HEADER, Founded, sign_fact
from p2pfleet_protocol.tournament.messages import NotAdmitted
from p2pfleet_protocol.tournament.organiser import ExtendLog, Organiser, SaveLinks, SendTo
from p2pfleet_protocol.tournament.relay import AppendEntry, SetRecordAside, WriteRecord
from p2pfleet_protocol.tournament.state import Tournament, read_log
from p2pfleet_protocol.tournament.table import table
from tests.protocol.session.pair import End
from tests.support.duel import HOST, NEW_YEAR, SMALL, key_from

TINY = replace(SMALL, ships=name_ships([1]), shots=8)
CLOCK = 20
ORGANISER = key_from("organiser")


def founding(rules=TINY, rounds=None):
    key = ORGANISER.public_key().public_bytes_raw()
    founded = Founded("Olga", key, bytes(32), NEW_YEAR, RulesFields.of(rules), CLOCK, rounds)
    return sign_fact(ORGANISER, NO_ENTRY, founded)


def founded(rules=TINY, rounds=None):
    (tournament := Tournament()).take(founding(rules, rounds))
    return tournament


def write(tournament, fact):
    return tournament.take(sign_fact(ORGANISER, tournament.head, fact))


def rows(tournament):
    return [[row.place, row.player.name, row.points] for row in table(tournament)]


class Guest:
    """A player's program. It decides at once, unless it is `idle`."""

    def __init__(self, room, name, key=None, person=False):
        self.room, self.name, self.key = room, name, key or key_from(name)
        self.secret = next(room.numbers).to_bytes(32)
        self.client = TournamentClient(name, self.key, person=person)
        self.line = self.end = self.refusal = None
        self.ends = {}
        self.idle = False
        self.on_seat = lambda end: None

    def connect(self, unconfirmed=()):
        self.disconnect()
        self.line = next(self.room.numbers)
        self.room.lines[self.line] = self
        self.room.to_organiser.append(ConnectionOpened(self.line, self.secret))
        self.do(self.client.connect(self.secret, unconfirmed))
        return self

    def disconnect(self):
        if self.room.lines.pop(self.line, None):
            self.room.to_organiser.append(ConnectionClosed(self.line))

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

    def __init__(self, names=(), rules=TINY, rounds=None, **options):
        self.now, self.numbers, self.options = 0.0, count(1), options
        self.log, self.records, self.links = LOG_HEADER + founding(rules, rounds), {}, {}
        self.guests, self.set_aside, self.slow_checks = [], [], 0
        self.restart()
        for name in names:
            self.join(name)

    def restart(self):
        self.lines, self.to_organiser = {}, deque()
        self.tournament, damage = read_log(self.log)
        assert damage is None
        self.organiser = Organiser(
            ORGANISER, self.tournament, self.links, record=self.records.get, **self.options
        )

    def join(self, name, **options):
        self.guests.append(guest := Guest(self, name, **options).connect())
        self.settle()
        return guest

    def start(self):
        self.do(self.organiser.start())

    def do(self, effects):
        for effect in effects:
            match effect:
                case SaveLinks(links):
                    self.links = links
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


def eventful():
    """Every kind of fact: a replay, a forfeit, latecomers, byes, a removal, a cheat, a play-off."""
    room = Room(["Ann", "Bo", "Cy"], rounds=2)
    room.guests[1].idle = True
    room.start()
    room.settle()
    room.do(room.organiser.replay(room.tournament.pairings[0]))
    room.join("Di")
    room.join("Ed")
    room.run(until=lambda: room.result(1))
    room.guests[1].idle = False
    room.do(room.organiser.remove(room.tournament.players[4]))
    room.settle()
    room.do(room.organiser.award(room.tournament.pairings[2], None))
    room.guests[1].cheat()
    return room.run()


if __name__ == "__main__":
    made, folder = eventful(), Path(sys.argv[1])
    (folder / "tournament.log").write_bytes(made.log)
    for number, record in made.records.items():
        (folder / f"match-{number + 1:03}.fleet").write_bytes(record)
