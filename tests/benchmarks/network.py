"""How quick and how quiet the link is."""

import asyncio
import os
import secrets
import subprocess
import time
from ipaddress import ip_address
from random import Random
from statistics import mean, median

import asyncio_dgram

from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Answered, Hosting
from p2pfleet.play.participant import Controls, Machine, Participant
from p2pfleet.start.network import host_match, join_match
from p2pfleet.start.plans import JoinPlan
from p2pfleet.store.folder import Store
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.session.offers import Terms
from tests.app.simulation.network import Air, Weather, now, simulate
from tests.app.simulation.people import CODE, Person
from tests.benchmarks.figures import figure, guard
from tests.benchmarks.processes import cpu_seconds
from tests.benchmarks.proofs import bare_answer_seconds
from tests.support.duel import HOST, KEYS
from tests.support.programs import Program

LARGEST = ["--grid", "26x26", "--ships", ",".join(map(str, range(26, 6, -1))), "--answers", "count"]


class Stopwatch:
    """A player who notes how long each shot takes to come back as a verified, stored answer."""

    def __init__(self, clock, think):
        self.times, self._clock, self._think, self._fired = [], clock, think, None
        self.hosting, self.ready = asyncio.Future(), None

    async def place(self, rules):
        if self.ready:
            await self.ready
        return random_fleet(rules, Random(0))

    async def shoot(self, knowledge, allowance):
        await asyncio.sleep(self._think)  # first, or choosing would delay the other seat's answer
        salvo = (knowledge.unshot()[0],)
        self._fired = self._clock()
        return salvo

    def show(self, event):
        if isinstance(event, Hosting):
            self.hosting.set_result(event)
        elif isinstance(event, Answered) and self._fired is not None:
            self.times.append(self._clock() - self._fired)
            self._fired = None

    def participant(self):
        return Participant("Stopwatch", self, self, Controls())


async def real_shots(folder, watchers=False, before_the_match=None):
    """`before_the_match` is called with the host's port, and nobody places until it is done."""
    lan, (red, blue) = (
        Lan(ip_address("127.0.0.1")),
        (Stopwatch(time.perf_counter, 0.003) for _ in "ab"),
    )
    machines = [Machine(Store(folder / name)) for name in ("red", "blue")]
    waiting = asyncio.ensure_future(
        host_match(machines[0], lan, red.participant(), Terms(CLASSIC, watchers=watchers), CODE, 0)
    )
    port = int((await red.hosting).commands[0].split()[2].split(":")[1])
    if before_the_match:
        red.ready = blue.ready = asyncio.ensure_future(before_the_match(port))
    await asyncio.gather(
        waiting,
        join_match(machines[1], lan, blue.participant(), JoinPlan((("127.0.0.1", port),), CODE)),
    )
    return red.times + blue.times


async def _floor(folder):
    """The work that no design could avoid, between two sockets on one loop, as above."""
    one, other = [await asyncio_dgram.bind(("127.0.0.1", 0)) for _ in "ab"]
    key, times = KEYS[HOST], []
    public, file = (
        key.public_key(),
        os.open(folder / "floor", os.O_WRONLY | os.O_CREAT | os.O_APPEND),
    )

    def append(data):
        os.write(file, data)
        os.fsync(file)

    async def send(socket, size, address):
        append(entry := key.sign(bytes(size)) + bytes(size))
        await socket.send(entry, address)

    async def receive(socket):
        entry, address = await socket.recv()
        public.verify(entry[:64], entry[64:])
        append(entry)
        return address

    async def answer():
        while True:
            await send(other, 130, await receive(other))

    answering = asyncio.ensure_future(answer())
    for _ in range(200):
        await asyncio.sleep(0.003)
        start = time.perf_counter()
        await send(one, 50, other.sockname)
        await receive(one)
        times.append(time.perf_counter() - start)
    answering.cancel()
    os.close(file)
    return times


def _simulated_pair(air, folder, think):
    people = [Person(air, folder, name, f"10.0.0.{n}") for n, name in enumerate("ab", 1)]
    watches = [Stopwatch(now, think) for _ in people]
    host, guest = (
        (p.machine, p.card, w.participant()) for p, w in zip(people, watches, strict=True)
    )
    playing = asyncio.gather(
        host_match(*host, Terms(CLASSIC), CODE, None),
        join_match(*guest, JoinPlan((("10.0.0.1", 19310),), CODE)),
    )
    return playing, watches


async def _lossy_shots(folder, seed):
    playing, watches = _simulated_pair(Air(Random(seed), Weather(0.29, 0.05)), folder, 2)
    await playing
    return watches[0].times + watches[1].times


async def _outage(folder, seed):
    air = Air(rng := Random(seed), Weather(delay=0.05))
    playing, watches = _simulated_pair(air, folder, 0)
    await asyncio.sleep(2 + rng.random())
    air.cut = {"10.0.0.1", "10.0.0.2"}
    await asyncio.sleep(60 + rng.random())
    air.cut, ended, answers = set(), now(), sum(len(watch.times) for watch in watches)
    while sum(len(watch.times) for watch in watches) == answers:
        await asyncio.sleep(0.005)
    playing.cancel()
    waited = now() - ended
    await asyncio.gather(playing, return_exceptions=True)
    return waited


async def _idle_datagrams(folder):
    air = Air(Random(0))
    playing, _ = _simulated_pair(air, folder, 1000)
    await asyncio.sleep(5)
    before = air.sent
    await asyncio.sleep(100)
    sent = air.sent - before
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)
    return sent / 100 / 2


def _ready_to_first_shot(rules):
    red = Program("host", *rules, "--port", 0, "--first", "host", stdin=None)
    blue = Program(*red.join_arguments, stdin=None)
    for program in (red, blue):
        program.expect("Place your fleet")
    time.sleep(0.5)
    start = time.perf_counter()
    for program in (red, blue):
        program.type("random\n")
    red.expect("Your turn")
    waited = time.perf_counter() - start
    red.kill(), blue.kill()
    assert "Hearing nothing" not in red.out + blue.out
    return waited


def time_to_join(**options):
    """From starting `join` with no address: to finding the host, and to being seated."""
    red = Program(
        "host", "--port", 0, "--open", "--name", secrets.token_hex(4), stdin=None, **options
    )
    red.expect("Waiting")
    time.sleep(2.5)  # past its first announcements, so that only a query finds it
    start, blue = time.perf_counter(), Program("join", stdin=None, **options)
    times = [blue.expect(words) and time.perf_counter() - start for words in ("Joining", "A match")]
    return red, blue, times


def _is_in_memory(folder):
    kind = subprocess.check_output(["stat", "--file-system", "--format=%T", folder], text=True)
    return kind.strip() in ("tmpfs", "ramfs")


def figures(folder):
    shots, floor = [], []
    for round_ in range(3):
        shots += asyncio.run(real_shots(folder / str(round_)))
        floor += asyncio.run(_floor(folder))
    least = median(floor) + bare_answer_seconds()
    detail = f"{median(shots) * 1e3:.2f} ms and {least * 1e3:.2f} ms"
    limit = guard(3.1 if _is_in_memory(folder) else 2.6)  # with no disk, the floor is lower
    yield figure(
        "Shot to answer on loopback / floor, median", median(shots) / least, "x", limit, detail
    )

    for what, rules in (("classic", []), ("26x26, 20 ships", LARGEST)):
        waits = [_ready_to_first_shot(rules) for _ in range(3)]
        yield figure(f"Both ready to the first shot, {what}, median", median(waits), "s")

    seeds = [secrets.randbits(32) for _ in range(40)]
    lossy = [t for seed in seeds[:5] for t in simulate(_lossy_shots(folder / f"l{seed}", seed))]
    yield figure(
        "A shot at 29% loss / the round trip, mean",
        mean(lossy) / 0.1,
        "x",
        2,
        f"{len(lossy)} shots",
    )
    waits = [simulate(_outage(folder / f"o{seed}", seed)) for seed in seeds]
    yield figure(
        "Next answer after a 60 s outage, worst of 40",
        max(waits),
        "s",
        detail=f"mean {mean(waits):.2f} s",
    )
    yield figure(
        "Datagrams a second each way, waiting", simulate(_idle_datagrams(folder / "idle")), ""
    )

    finds = []
    for round_ in range(5):
        red, blue, (found, _) = time_to_join()
        finds.append(found)
        if round_ == 0:
            time.sleep(2)
            before = [cpu_seconds(program.process.pid) for program in (red, blue)]
            time.sleep(10)
            used = [
                cpu_seconds(p.process.pid) - was for p, was in zip((red, blue), before, strict=True)
            ]
            yield figure("Waiting in plain mode, share of a core", max(used) * 10, "%")
        red.kill(), blue.kill()
    yield figure(
        "join finds a waiting host, worst of 5",
        max(finds),
        "s",
        detail=f"median {median(finds):.2f} s",
    )
