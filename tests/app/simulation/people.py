"""Simulated machines, each with a disk that can crash and a person who always comes back."""

import asyncio
from contextvars import copy_context
from dataclasses import replace
from random import Random

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.play.events import Seated
from p2pfleet.play.participant import Controls, Machine, Participant
from p2pfleet.start.network import host_match, join_match, reconnect
from p2pfleet.start.plans import JoinPlan
from p2pfleet.start.unfinished import clear_leftovers, opened_for_resuming, unfinished_matches
from p2pfleet.store.disk import Disk
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.session.offers import Terms
from tests.app.simulation.network import LAPTOP, Card, Laptop, now
from tests.support.duel import NEW_YEAR, hunt

CODE = "123456"


def at_once(work):
    """In place of a thread, which simulated time would not wait for."""
    done = asyncio.get_running_loop().create_future()
    done.set_result(work())
    return done


class PowerCut(Exception):
    pass


class FailingDisk(Disk):
    """Calls `step` before, during and after each write. That may raise."""

    def __init__(self, step):
        self.step = step

    def write(self, path, data, **more):
        self.step()
        super().write(path, data, **more)
        self.step()

    def rename(self, old, new):
        super().rename(old, new)
        self.step()

    def remove(self, path):
        self.step()
        super().remove(path)

    def extend(self, path, size, data, *, sync):
        self.step()
        for torn in (data[: len(data) // 2], data[:40] + bytes(len(data) - 40)):
            try:
                self.step()
            except PowerCut:
                super().extend(path, size, torn, sync=sync)
                raise
        super().extend(path, size, data, sync=sync)
        self.step()


class Person:
    """A machine and its player. After a restart the player decides afresh, and so differently."""

    def __init__(self, air, home, name, ip, crash_at=None):
        self.name, self.rng = name, Random(air.rng.random())
        self.steps, self.crash_at = 0, crash_at
        self.card = Card(air, ip, self.step)
        self.store = Store(home / name, FailingDisk(self.step))
        Disk().write_once(self.store.home / "identity.key", self.rng.randbytes(32))
        self.machine = Machine(
            self.store,
            self.rng.randbytes,
            now,
            lambda: NEW_YEAR,
            at_once,
            work_queue=lambda _: at_once,
        )
        self.controls = Controls()
        self.events = []
        self.state = None
        self.think = 0.0
        self.deciding = False
        self.on_event = lambda event: None
        self.program = self.laptop = None

    def use_a_laptop(self):
        """From the next start on, the program runs on a machine that can sleep."""
        self.laptop = self.card.laptop = Laptop()
        clock = self.laptop.clock
        self.machine = replace(self.machine, now=clock.now, woke_at=lambda: clock.woke_at)

    def launch(self, program):
        (context := copy_context()).run(LAPTOP.set, self.laptop)
        self.program = asyncio.create_task(program, context=context)
        return self.program

    def step(self):
        self.steps += 1
        if self.steps == self.crash_at:
            raise PowerCut

    async def place(self, rules):
        await asyncio.sleep(self.think * self.rng.random())
        return random_fleet(rules, self.rng)

    async def shoot(self, knowledge, allowance):
        self.deciding = True
        try:
            await asyncio.sleep(self.think * self.rng.random())
        finally:
            self.deciding = False
        return hunt(knowledge, allowance, self.rng)

    def show(self, event):
        self.events.append(event)
        if isinstance(event, Seated):
            self.state = event.state
        self.on_event(event)

    def participant(self, **options):
        self.controls = Controls()
        return Participant(self.name, self, self, self.controls, **options)

    def host(self, rules, first=None, clock=None, watchers=False, **options):
        terms = Terms(rules, first, clock, watchers)
        return host_match(self.machine, self.card, self.participant(**options), terms, CODE, None)

    def join(self, host, code=CODE, **options):
        plan = JoinPlan(((host.card.ip, DEFAULT_PORT),), code)
        return join_match(self.machine, self.card, self.participant(**options), plan)

    async def resume(self, stem=None, address=None, **options):
        side = self.participant(**options)
        async with opened_for_resuming(self.machine, stem or self.unfinished()[0].stem) as match:
            return await reconnect(self.machine, self.card, side, match, address)

    def move_to(self, folder):
        """Use another copy of the data folder from the next start on."""
        self.store = Store(folder, self.store.disk)
        self.machine = replace(self.machine, store=self.store)

    def unfinished(self):
        try:
            return unfinished_matches(self.store, None)
        except Failure:
            return []

    def audits(self):
        return [audit(read_record(path)) for path in self.store.record_files()]

    async def see_it_through(self, start, pause=lambda: 0.5):
        """Start a match, and after every crash take it up again until nothing is left to do."""
        while True:
            try:
                clear_leftovers(self.store)
                if secrets := self.store.secret_files():
                    self.launch(self.resume(secrets[0].stem))
                elif self.store.record_files():
                    return
                else:
                    self.launch(start())
                await asyncio.wait([self.program])
                if not self.program.cancelled():
                    self.program.result()
            except PowerCut:
                pass
            finally:
                if self.program:
                    self.program.cancel()
            await asyncio.sleep(pause())

    def kill(self):
        """Nothing more is sent or written."""
        if self.program:
            self.program.cancel()


async def play_out(host, guest, rules, pause=lambda: 0.5, **terms):
    """Until each holds a whole record. One may go on offering an end that the other has already."""
    lives = [
        asyncio.ensure_future(host.see_it_through(lambda: host.host(rules, **terms), pause)),
        asyncio.ensure_future(guest.see_it_through(lambda: guest.join(host), pause)),
    ]
    try:
        while not _finished(host, guest):
            await asyncio.sleep(5)
            for life in filter(asyncio.Future.done, lives):
                life.result()
    finally:
        for life in lives:
            life.cancel()
        await asyncio.wait(lives)
    return compare([*host.audits(), *guest.audits()])


def _finished(*people):
    if not any(person.state and person.state.audit.over for person in people):
        return False  # saves auditing the records at every look
    return all(found.verdict in ("fair", "cheated") for p in people for found in p.audits())
