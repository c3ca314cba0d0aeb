"""A classic tournament of 30 scripted phones, against one of 2: a tap, an opening, and memory.

The organiser is a real program. The phones are scripts in this process, on the same cores.
"""

import asyncio
import os
import re
import secrets
import sys
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

import aiohttp

from p2pfleet.system.pool import core_count
from p2pfleet.ui.browser.server import KEY_HEADER
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.app.ui.browser.tab import square
from tests.benchmarks.figures import figure
from tests.support.duel import Duel
from tests.support.isolation import enter_own_network
from tests.support.programs import Program, every_square

FRAME = 1000 / 60  # ms
PHONES, ROUNDS = 30, 4
THINKING = 0.5, 1.5  # seconds before each shot of round 1, which is quicker than people are
MISSES = 10  # that each phone fires in round 1, before it sinks a fleet that the script has seen
LATE = 6  # seconds after which half the matches of round 1 place, while the others are firing
LONGEST = 1200  # seconds
# The program, with short waits between rounds.
BRISK = [
    sys.executable,
    "-c",
    "from p2pfleet.model.match import sitting; sitting.RESULT_TIME = 1;"
    "from p2pfleet_protocol.tournament import intermission; intermission.BREAK = 3;"
    "import p2pfleet.__main__",
]


class Phone:
    """It asks as the page does, with one request always open, and keeps only the latest scene."""

    def __init__(self, http, address, name):
        self.http, self.name = http, name
        self.origin, _, self.code = address.partition("/#")
        self.headers = {"Origin": self.origin, KEY_HEADER: secrets.token_hex(24)}
        self.scene, self.seen, self.serial = {"screen": ""}, "", 0
        self.changed, self.asking = asyncio.Event(), None

    async def post(self, path, **body):
        body["tab"] = self.name
        async with self.http.post(self.origin + path, json=body, headers=self.headers) as answer:
            answer.raise_for_status()
            return await answer.json() if answer.status == 200 else None

    async def ask(self, inputs=()):
        self.asking = this = asyncio.current_task()
        while self.asking is this:
            answer, inputs = await self.post("/exchange", seen=self.seen, inputs=inputs), ()
            if answer and self.asking is this:
                self.seen, self.scene = answer["tag"], answer["scene"]
                self.changed.set()

    def send(self, name, **more):
        self.serial += 1
        sent = {"serial": self.serial, "moment": self.scene["moment"], "name": name} | more
        self.asking = self.tasks.create_task(self.ask([sent]))

    async def until(self, condition):
        while not condition():
            self.changed.clear()
            await self.changed.wait()

    async def at(self, *screens):
        await self.until(lambda: self.scene["screen"] in screens)

    async def enter(self, tasks):
        self.tasks = tasks
        await self.post("/enter", keys=[self.headers[KEY_HEADER]], code=self.code)
        tasks.create_task(self.ask())
        await self.at("lobby")
        self.send("input:name", text=self.name)

    @property
    def grid(self):
        return self.scene["boards"][0]

    @property
    def in_battle(self):
        return self.scene["screen"] == "battle"

    @property
    def has_turn(self):
        return self.in_battle and self.grid.get("active")

    async def fire(self, name, thinking):
        """Aim, think, and tap again. Returns the seconds from that tap to its answer."""
        self.send("click", square=square(name))
        await self.until(lambda: self.grid["cursor"] == name)
        await asyncio.sleep(thinking)
        tapped = time.perf_counter()
        self.send("enter")
        await self.until(lambda: not self.in_battle or name in self.grid["chart"])
        return time.perf_counter() - tapped


class Room:
    def __init__(self, organiser, phones):
        self.organiser, self.phones, self.rng = organiser, phones, Random(1)
        self.taps, self.openings, self.opening_work, self.memory = [], [], [], []
        self.shots = self.shot_work = 0  # of the latest round

    def processor_time(self):
        fields = Path(f"/proc/{self.organiser.process.pid}/stat").read_text().rpartition(")")[2]
        return sum(map(int, fields.split()[11:13])) / os.sysconf("SC_CLK_TCK")

    async def round(self, paced):
        for phone in self.phones:
            await phone.at("placing")
        matches = {}
        for phone in self.phones:
            matches.setdefault(phone.scene["match"], []).append(phone)
        fleets = {
            phone: [name for name, mark in phone.grid["chart"].items() if mark == "ship"]
            for phone in self.phones
        }
        if not paced:
            await asyncio.sleep(1)
            began, spent = time.perf_counter(), self.processor_time()
            await asyncio.gather(*map(self.open, matches.values()))
            self.openings.append(time.perf_counter() - began)
            self.opening_work.append(self.processor_time() - spent)

        async def play(number, pair):
            if paced:
                await asyncio.sleep(LATE * (number % 2))
                await self.open(pair)
            await asyncio.gather(
                *(self.fire(one, fleets[other], paced) for one, other in (pair, pair[::-1]))
            )

        spent, self.shots = self.processor_time(), 0
        await asyncio.gather(*(play(*one) for one in enumerate(matches.values())))
        self.shot_work = 1000 * (self.processor_time() - spent) / self.shots
        status = Path(f"/proc/{self.organiser.process.pid}/status").read_text()
        self.memory.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024 / 1e6)

    async def open(self, pair):
        """Place both fleets, and wait until one of the two may fire."""
        for phone in pair:
            phone.send("ready")
        turns = [asyncio.create_task(one.until(lambda one=one: one.has_turn)) for one in pair]
        await asyncio.wait(turns, return_when=asyncio.FIRST_COMPLETED)
        for turn in turns:
            turn.cancel()

    async def fire(self, phone, fleet, paced):
        water = [name for name in every_square(10, 10) if name not in fleet]
        await phone.at("battle")
        for name in [*water[: MISSES * paced], *fleet]:
            await phone.until(lambda: phone.has_turn or not phone.in_battle)
            if not phone.in_battle:
                return
            seconds = await phone.fire(name, self.rng.uniform(*THINKING) if paced else 0)
            self.taps += [1000 * seconds] * paced
            self.shots += 1
        await phone.until(lambda: not phone.in_battle)


async def hold(folder, count, rounds):
    """Play that many rounds of a longer tournament, and return the room with its figures."""
    more = ("--rounds", rounds + 1) if count > 2 else ()
    arguments = folder / "cup", "--phones", "--players", count, "--clock", 600, *more
    organiser = Program("tournament", *arguments, stdin=None, home=folder / "home", command=BRISK)
    try:
        address = organiser.expect(r"Or open: (\S+)")[1]
        async with (
            asyncio.timeout(LONGEST),
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http,
            asyncio.TaskGroup() as tasks,
        ):
            phones = [Phone(http, address, f"Guest {20 + n}") for n in range(count)]
            await asyncio.gather(*(phone.enter(tasks) for phone in phones))
            room = Room(organiser, phones)
            for number in range(rounds):
                await room.round(paced=number == 0)
            for phone in phones:
                phone.asking = None
        return room
    finally:
        organiser.kill()


def opening_seconds():
    """The processor time of two proofs, each checked by a seat and by the organiser."""

    def one(seed):
        began = time.process_time()
        record = Duel(CLASSIC, seed).play(6).record
        for _ in range(2):
            assert audit(record).battle
        return time.process_time() - began

    return min(map(one, range(5)))


def figures(folder):
    enter_own_network()
    few = asyncio.run(hold(folder / "few", 2, 1))
    many = asyncio.run(hold(folder / "many", PHONES, ROUNDS))
    alone, crowded = (quantiles(room.taps, n=20)[-1] for room in (few, many))
    detail = f"{crowded:.0f} ms against {alone:.0f} ms; {len(many.taps)} and {len(few.taps)} taps"
    yield figure(
        "Tap to answer at p95, 30 phones beyond 2", (crowded - alone) / FRAME, "fr", 3, detail
    )
    yield figure("The organiser's processor time for a shot", many.shot_work, "ms")
    floor, opening = PHONES / 2 * opening_seconds() / core_count(), median(many.openings)
    detail = f"{opening:.2f} s against {floor:.2f} s on {core_count()} cores"
    yield figure(
        "Opening 15 matches, against their cryptography", opening / floor, "x", 1.3, detail
    )
    work = median(many.opening_work) / (floor * core_count())
    yield figure("The same in processor time", work, "x")
    each = (max(many.memory) - few.memory[0]) / (PHONES - 2)
    by_round = " ".join(f"{mb:.1f}" for mb in many.memory)
    yield figure("Memory for each phone", each, "MB", 2, f"{few.memory[0]:.1f} MB with 2")
    growth = many.memory[-1] / many.memory[1]
    yield figure("Memory after round 4, against round 2", growth, "x", 1.05, by_round)
