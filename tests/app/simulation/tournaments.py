"""Whole tournaments in bad weather: `python -m tests.app.simulation.tournaments 300 [FIRST_SEED]`.

The organiser and every player run the real drivers, link and store.
"""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count
from multiprocessing import Pool
from pathlib import Path
from random import Random
from unittest.mock import patch

from p2pfleet.failure import Failure
from p2pfleet.play.events import BetweenMatches, Progress
from p2pfleet.play.organising import Opened
from p2pfleet.play.participant import Wish
from p2pfleet.records.tournament import TournamentStandings, check_folder
from p2pfleet.start.network import join_match
from p2pfleet.start.plans import JoinPlan, TournamentPlan
from p2pfleet.start.tournament import organise, return_to
from p2pfleet.store.tournaments import TournamentFolder, place_files
from p2pfleet.system.pool import core_count
from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.session.messages import Chat, Message, Signed, Sync
from p2pfleet_protocol.tournament.client import TournamentClient
from p2pfleet_protocol.tournament.log import Basis
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.state import read_log
from tests.app.simulation.network import Air, Weather, simulate
from tests.app.simulation.people import CODE, Person, PowerCut
from tests.support.curve_cache import remember_curve_arithmetic
from tests.support.duel import SMALL

RULES = replace(SMALL, ships=name_ships([2]), shots=4)
CLOCK = 5
TROUBLES = ("late", "sleeper", "crasher", "quitter", "staller", "cheat", "pest")


class Member(Person):
    """Anyone at the party."""

    def __init__(self, air, home, name, ip):
        super().__init__(air, home, name, ip)
        self.tally = Counter()

    async def sleep(self):
        """With the lid closed, and the network back some seconds after; or only stopped."""
        rng, self.tally["sleeps"] = self.rng, self.tally["sleeps"] + 1
        offline = rng.choice([None, 2, 8, 12])
        counted = offline is None or rng.random() < 0.5
        await self.laptop.sleep(rng.choice([3, 25, 200]), counted, offline)

    async def run(self, work):
        """What the program returns, or None if it was killed or the power was cut."""
        self.launch(work)
        try:
            await asyncio.wait([self.program])
        finally:
            self.program.cancel()
        with suppress(PowerCut, asyncio.CancelledError):
            return self.program.result()
        self.tally["crashes"] += 1
        await asyncio.sleep(self.rng.uniform(0.1, 20))
        return None

    def crash(self):
        """At once, or within one of its next few writes and sends."""
        if self.rng.random() < 0.5:
            self.kill()
        else:
            self.crash_at = self.steps + self.rng.randint(1, 200)


class Host(Member):
    """The organiser. `shown` is the table as its screen last had it."""

    organising = tournament = older = None

    def __init__(self, air, home, **plan):
        super().__init__(air, home, "Olga", "10.0.0.1")
        self.plan = TournamentPlan(home / "cup", RULES, CLOCK, code=CODE, **plan)
        self.folder = TournamentFolder(self.plan.folder)
        self.use_a_laptop()

    def show(self, event):
        if isinstance(event, Opened):
            self.tournament, self.organising = event.tournament, event.organising

    async def hold(self):
        key = self.store.identity()
        while not await self.run(
            organise(self.machine, self.card, self.plan, "Olga", key, self.show)
        ):
            if self.older:
                self._put_back(self.older)
                self.older = None

    def copy(self, pattern):
        return {path: path.read_bytes() for path in self.folder.path.glob(pattern)}

    def go_back_to(self, copy):
        self.older = copy
        self.kill()

    def _put_back(self, copy):
        """With the later records moved away, as the program then asks."""
        pairings = len(read_log(copy[self.folder.log])[0].pairings)
        for number in self.folder.recorded_pairings():
            if number >= pairings or len(copy) > 1:
                self.folder.record_path(number).unlink()
        for path, data in copy.items():
            path.write_bytes(data)

    def do(self, action):
        if self.organising and not self.program.done() and not self.laptop.asleep:
            self.crash_at = None
            with suppress(NotAllowed):
                self.organising.do(action)


class Entering(Member):
    """A player who joins once, and after every crash resumes."""

    def __init__(self, air, home, number, trouble=None):
        super().__init__(air, home, f"{trouble or 'honest'} {number}", f"10.0.1.{number + 1}")
        self.trouble, self.seen, self.outcome = trouble, None, None
        if trouble == "sleeper":
            self.use_a_laptop()

    def show(self, event):
        self.tally["times up"] += event is Progress.TIME_UP
        if isinstance(event, BetweenMatches):
            self.seen = event.tournament

    async def attend(self, host):
        if self.trouble == "late":
            await asyncio.sleep(self.rng.uniform(20, 150))
        while not (self.outcome and self.outcome.tournament):
            side = self.participant(attended=self.trouble is None)
            if places := place_files(self.store):
                work = return_to(self.machine, self.card, side, places[0].stem, None)
            else:
                plan = JoinPlan(((host.card.ip, 19310),), CODE)
                work = join_match(self.machine, self.card, side, plan)
            self.outcome = await self.run(work)
            await asyncio.sleep(1)


class Dishonest(TournamentClient):
    """What it sends in place of its session's messages depends on its name."""

    def __init__(self, name, key, *, person):
        super().__init__(name, key, person=person)
        self.role, self.key, self.rng = name.split()[0], key, Random(name)

    def relay(self, message):
        said, now_and_then = decode(message, Message), self.rng.random() < 0.15
        messages = [said]
        if self.role == "staller" and now_and_then:
            messages = []
        elif self.role == "cheat" and now_and_then and isinstance(said, Signed):
            entry = read_entry(said.entry)
            messages = [Signed(sign_entry(self.key, entry.seat, entry.previous, b"a lie"))]
        elif self.role == "pest":
            chat = (Chat(self.rng.getrandbits(50), "!" * 200) for _ in range(5))
            messages += [Sync(999, self.rng.randbytes(32)), Signed(b"junk"), *chat]
        return [effect for one in messages for effect in TournamentClient.relay(self, encode(one))]


async def _trouble(player):
    rng = player.rng
    while True:
        await asyncio.sleep(rng.expovariate(1 / 60))
        if player.trouble == "sleeper":
            await player.sleep()
        elif player.trouble == "crasher":
            player.crash()
        elif player.trouble == "quitter":
            player.controls.send(Wish.LEAVE)


async def _trouble_the_host(host):
    rng, addresses = host.rng, (f"10.1.0.{n % 250 + 1}" for n in count())
    while True:
        await asyncio.sleep(rng.expovariate(1 / 70))
        pairings = host.tournament.pairings if host.tournament else []
        event = rng.choice(["crashes", "crashes", "sleeps", "moves", "rulings", "older logs"])
        if event == "crashes":
            host.crash()
        elif event == "sleeps":
            await host.sleep()
        elif event == "older logs":
            if host.older:
                continue  # a copy made now would be later than the one about to be put back
            copy = host.copy(rng.choice(["*.log", "*.*"]))
            await asyncio.sleep(rng.uniform(0, 60))
            if copy and not host.tournament.champion:
                host.tally[event] += 1
                host.go_back_to(copy)
        elif event == "moves":
            host.tally[event] += 1
            host.card.ip = next(addresses)
        elif pairings:
            pairing = rng.choice(pairings)
            winner, replay = rng.choice([*pairing.players, None]), rng.random() < 0.5
            host.do(lambda o, p=pairing, w=winner, r=replay: o.replay(p) if r else o.award(p, w))


async def _start(host, punctual):
    """Once those who are not late are in, or after a minute with whoever is."""
    for waited in count():
        await asyncio.sleep(1)
        if host.tournament and host.tournament.rounds:
            continue  # an older log may have none
        if host.organising and (len(host.organising.organiser.present) >= punctual or waited > 60):
            host.do(lambda organiser: organiser.start())


def size_for(seed):
    """Most are small, since the work grows faster than the square of the size."""
    rng = Random(seed)
    if seed % 50 == 49:
        return 64 if seed % 100 == 49 else rng.randint(33, 63)
    return rng.randint(13, 32) if seed % 10 == 9 else rng.randint(2, 12)


async def _tournament(seed, size, home):
    rng = Random(seed)
    weather = Weather(
        loss=rng.uniform(0, 0.3),
        delay=rng.uniform(0.001, 0.05),
        jitter=rng.choice([0, 0.02]),
        duplicate=rng.choice([0, 0.1]),
    )
    air = Air(rng, weather)
    host = Host(air, home, rounds=rng.choice([None, None, None, 2]))
    troubles = [
        None,
        *(rng.choice(TROUBLES) if rng.random() < 0.4 else None for _ in range(size - 1)),
    ]
    troubles[1] = None if troubles[1] in ("late", "quitter") else troubles[1]  # so two can start
    players = [Entering(air, home, n, trouble) for n, trouble in enumerate(troubles)]
    for player in players:
        player.think = rng.choice([0, 2, 8])
    beside = [_start(host, size - troubles.count("late")), _trouble_the_host(host)]
    beside += [work for player in players for work in (player.attend(host), _trouble(player))]
    tasks = [asyncio.ensure_future(work) for work in (host.hold(), *beside)]
    try:
        while not tasks[0].done():
            await asyncio.sleep(5)
            for task in filter(asyncio.Future.done, tasks):
                task.result()
    finally:
        programs = [one.program for one in (host, *players) if one.program]
        for task in tasks + programs:
            task.cancel()
        await asyncio.wait(tasks + programs)
    return host, players


def faults_of(host, players, rng):
    """What a tournament that has ended got wrong."""
    shown, folder = TournamentStandings(host.tournament), host.folder
    honest = {player.name for player in players if player.trouble in (None, "late")}
    for pairing in host.tournament.pairings:
        losers = {one.name for one in pairing.players.values() if one is not pairing.winner}
        if pairing.result.basis in (Basis.TIME, Basis.CONVICTION) and losers & honest:
            yield f"{losers & honest} lost match {pairing.number + 1} by {pairing.result.basis}"
    if check_folder(folder).json() != shown.json():
        yield "the folder does not give the table that was shown"
    for player in players:
        if player.outcome and player.outcome.failure and player.outcome.tournament:
            yield f"{player.name}: {player.outcome.failure}"
        if player.seen and player.seen.champion:
            if TournamentStandings(player.seen).json() != shown.json():
                yield f"{player.name} saw another table"
        elif player.trouble is None and player.seen:
            host.tally["honest, but missed the end"] += 1
    file = rng.choice([folder.log, rng.choice(sorted(folder.path.glob("*.*")))])
    edited = bytearray(file.read_bytes())
    edited[rng.randrange(len(edited))] ^= 1 << rng.randrange(8)
    file.write_bytes(edited)
    try:
        named = [one.file for one in check_folder(folder).damaged]
    except Failure as failure:
        named = [failure.sentence]
    if not any(str(file) in one for one in named):
        yield f"an edit of {file.name} went unnoticed"


def tournament(seed, size=None):
    """What went wrong, and what was survived on the way."""
    size = size or size_for(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("p2pfleet.play.tournament_runner.TournamentClient", Dishonest),
        patch("p2pfleet.system.pool.core_count", lambda: 1),
        patch.dict(os.environ, P2PFLEET_HOME=folder),
    ):
        host, players = simulate(_tournament(seed, size, Path(folder)))
        faults = list(faults_of(host, players, Random(seed)))
    tally = Counter({f"organiser: {event}": times for event, times in host.tally.items()})
    tally += sum((player.tally for player in players), Counter(players=size))
    tally.update(player.trouble for player in players if player.trouble)
    tally.update(f"by {pairing.result.basis}" for pairing in host.tournament.pairings)
    tally["play-offs"] = host.tournament.played_rounds < len(host.tournament.rounds)
    return faults, tally


def _report(seed):
    try:
        return seed, *tournament(seed)
    except Exception as error:
        return seed, [repr(error)], Counter()


if __name__ == "__main__":
    many, first = int(sys.argv[1]), int([*sys.argv, 0][2])
    failed, total = 0, Counter()
    with Pool(core_count(), remember_curve_arithmetic) as pool:
        for seed, faults, tally in pool.imap_unordered(_report, range(first, first + many)):
            total, failed = total + tally, failed + bool(faults)
            print(
                f"seed {seed}, {size_for(seed)} players: {'; '.join(faults) or 'good'}", flush=True
            )
    print(f"{many - failed} of {many} reached a champion with no fault.\n{dict(total)}")
    sys.exit(bool(failed))
