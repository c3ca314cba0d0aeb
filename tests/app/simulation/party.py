"""The people at a simulated tournament. Each runs the real drivers, link and store.

The players have a fixed order of strength: in a match that is played out, the stronger wins.
"""

import asyncio
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import inf
from random import Random

from p2pfleet.play.events import BetweenMatches, Progress, Seated
from p2pfleet.play.organising import Opened, Presence
from p2pfleet.play.participant import Wish
from p2pfleet.start.network import join_match
from p2pfleet.start.plans import JoinPlan, TournamentPlan
from p2pfleet.start.tournament import organise, return_to
from p2pfleet.store.tournaments import TournamentFolder, place_files
from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.session.messages import Chat, Message, Signed, Sync
from p2pfleet_protocol.tournament.client import TournamentClient
from p2pfleet_protocol.tournament.log import Fact
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.state import read_log
from p2pfleet_protocol.tournament.table import table
from tests.app.simulation.network import Card
from tests.app.simulation.people import CODE, Person, PowerCut
from tests.support.duel import SMALL

RULES = replace(SMALL, ships=name_ships([2]), shots=3)
CLOCK = 5
LAST_TURN = 4  # under these rules a player can miss for four turns, and no more


def true_time():
    return asyncio.get_running_loop().true_time()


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
        await asyncio.sleep(self.restart_time())
        return None

    def restart_time(self):
        return self.rng.uniform(0.1, 20)

    def crash(self):
        """At once, or within one of its next few writes and sends."""
        if self.rng.random() < 0.5:
            self.kill()
        else:
            self.crash_at = self.steps + self.rng.randint(1, 200)


class Moment:
    """A fact of the log, and how things stood in the room just before it was written."""

    def __init__(self, host, fact):
        self.fact, self.time, self.leaders = fact, true_time(), host.leaders
        self.hash = host.tournament.head
        self.silence = self.time - host.card.air.reached_at.get(host.card, -inf)
        # A player can be let in and paired in one step, before any `Presence` says so.
        present = host.present | {player.name for player in host.organising.organiser.present}
        self.absent_for = {
            name: 0 if name in present else self.time - seen_at
            for name, seen_at in host.seen_at.items()
        }


class Host(Member):
    """The organiser. `moments` has every fact that it wrote."""

    organising = tournament = older = None
    stays = False  # after the end, as when the projector is left on

    def __init__(self, air, home, **plan):
        super().__init__(air, home, "Olga", "10.0.0.1")
        self.plan = TournamentPlan(home / "cup", RULES, CLOCK, code=CODE, **plan)
        self.folder = TournamentFolder(self.plan.folder)
        self.use_a_laptop()
        self.players, self.fleets, self.moments = {}, {}, []
        self.present, self.seen_at, self.leaders = set(), {}, set()

    def show(self, event):
        self.events.append(event)
        if isinstance(event, Opened):
            self.tournament, self.organising = event.tournament, event.organising
            self.present = set()
        elif isinstance(event, Presence):
            before, self.present = self.present, {player.name for player in event.present}
            self.seen_at |= dict.fromkeys(before | self.present, true_time())
        elif isinstance(event, Fact):
            self.moments.append(Moment(self, event))
        if isinstance(event, Opened | Fact) and not self.tournament.under_way():
            self.leaders = {row.player.name for row in table(self.tournament) if row.place == 1}

    async def hold(self):
        key = self.store.identity()
        while not await self.run(
            organise(self.machine, self.card, self.plan, "Olga", key, self.show, lambda: self.stays)
        ):
            if self.older:
                self._put_back(*self.older)
                self.older = None

    async def lose_the_network(self, seconds):
        """The machine stays awake, and its own programs still reach each other."""
        self.card.isolated = True
        await asyncio.sleep(seconds)
        self.card.isolated = False

    def copy(self, pattern):
        return {path: path.read_bytes() for path in self.folder.path.glob(pattern)}

    def go_back_to(self, copy, on_purpose=True):
        """On purpose, the organiser also deletes the copy that the program would mend it from."""
        self.older = copy, on_purpose
        self.kill()

    def _put_back(self, copy, on_purpose):
        """With the later records moved away, as the program then asks."""
        pairings = len(read_log(copy[self.folder.log])[0].pairings)
        for number in self.folder.recorded_pairings():
            if number >= pairings or len(copy) > 1:
                self.folder.record_path(number).unlink()
        for path, data in copy.items():
            path.write_bytes(data)
        if on_purpose:
            self.tally["dropped branches"] += 1
            shutil.rmtree(self.store.home / "tournaments", ignore_errors=True)

    def do(self, action):
        if self.organising and not self.program.done() and not self.laptop.asleep:
            self.crash_at = None
            with suppress(NotAllowed):
                self.organising.do(action)


class _SharedCard(Card):
    """The organiser's network card, as another program on that machine uses it."""

    def __init__(self, card, step):
        self.air, self.step, self.machine, self.laptop = card.air, step, card, card.laptop

    @property
    def ip(self):
        return self.machine.ip


class Entering(Member):
    """A player who joins once, and after every crash resumes, or runs the same `join` again."""

    def __init__(self, air, home, number, trouble=None, strength=None):
        super().__init__(air, home, f"{trouble or 'honest'} {number}", f"10.0.1.{number + 1}")
        self.number, self.trouble, self.seen, self.outcome = number, trouble, None, None
        self.hashes_seen = set()  # of the log's entries, in any branch
        self.strength = number if strength is None else strength
        self.attended = trouble in (None, "idler")
        self.idle = self.fired_last = self.joins_again = False
        self.idle_since = self.left_at = inf
        self.idle_spells = []  # for each, what the clock ran out for: "placing" or "turn"
        if trouble == "sleeper":
            self.use_a_laptop()

    def share_the_machine_of(self, host):
        self.card, self.laptop = _SharedCard(host.card, self.step), host.laptop
        self.machine = replace(self.machine, now=host.machine.now, woke_at=host.machine.woke_at)

    def show(self, event):
        if event is Progress.TIME_UP:
            self.tally["times up"] += 1
            self.fired_last = True
            if self.idle:
                self.idle_spells[-1].append("turn" if self.state.audit.battle else "placing")
        elif isinstance(event, BetweenMatches):
            self.seen = event.tournament
            self.events.append(event)
            self.hashes_seen.update(event.tournament.hashes)
            if event.idle and not self.idle:
                self.controls.send(Wish.BACK)
        elif isinstance(event, Seated):
            self.state = event.state
        if self.state and self.state.fleet:
            self.host.fleets[self.state.audit.match, self.name] = self.state.fleet
        self.on_event(event)

    async def place(self, rules):
        self.controls.in_hand = lambda: None
        await self._sit_idle()
        return await super().place(rules)

    async def shoot(self, knowledge, allowance):
        """A slow player has marked their salvo by the time that the clock fires."""
        salvo = self._salvo(knowledge, allowance)
        self.controls.in_hand = lambda: salvo
        self.deciding = True
        try:
            await self._sit_idle()
            await asyncio.sleep(0 if self.fired_last else self.think * self.rng.random())
        finally:
            self.deciding = False
        self.fired_last = False
        return salvo

    def walk_off(self):
        self.idle, self.idle_since = True, min(self.idle_since, true_time())
        self.idle_spells.append([])

    def come_back(self):
        self.idle = False
        self.controls.send(Wish.BACK)

    async def _sit_idle(self):
        while self.idle:
            await asyncio.sleep(1)

    def _salvo(self, knowledge, allowance):
        """Each knows where the other's ship is. The weaker misses it, and the stronger sinks it."""
        match, other = self.state.audit.match, self.host.players[self.state.opponent]
        (ship,) = self.host.fleets[match, other.name].berths
        unshot = knowledge.unshot()
        turn = 1 + (RULES.rows * RULES.columns - len(unshot)) // RULES.shots
        sinks_at = LAST_TURN if self.idle or other.idle else 1 + match[0] % 2
        sinks = self.strength > other.strength and turn >= sinks_at
        unshot.sort(key=lambda square: (square in ship) != sinks)
        return tuple(unshot[:allowance])

    async def attend(self, host):
        self.host, host.players[self.name] = host, self
        if self.trouble == "late":
            await asyncio.sleep(self.rng.uniform(20, 150))
        while not (self.outcome and self.outcome.tournament):
            side = self.participant(attended=self.attended)
            if (places := place_files(self.store)) and not self.joins_again:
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
