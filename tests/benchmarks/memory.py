"""Memory after many matches, against that after five. Real programs, on loopback."""

import asyncio
import re
import threading
from ipaddress import ip_address
from pathlib import Path

from p2pfleet.cli.terminal import run
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Hosting, Progress, Seated
from p2pfleet.play.participant import Controls, Machine, Participant, Wish
from p2pfleet.start.network import host_match, join_match
from p2pfleet.start.plans import JoinPlan
from p2pfleet.store.folder import Store
from p2pfleet.store.records import short_id
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.typed import parse_fleet
from p2pfleet_protocol.session.offers import Terms
from tests.benchmarks.figures import figure
from tests.benchmarks.processes import OnTerminal
from tests.support.duel import HOST, squares
from tests.support.isolation import enter_own_network
from tests.support.programs import PATIENCE

FLEET = "A1 h, B1 h, C1 h, D1 h, E1 h"
HITS = [
    f"{r}{n + 1}" for r, size in zip("ABCDE", (5, 4, 3, 3, 2), strict=True) for n in range(size)
]
LOOPBACK = ip_address("127.0.0.1")
FIRST = 5  # matches
SERIES = 10  # matches that each host plays before the next takes its place


class Regular:
    """Always the same fleet. With `aims` it fires at that fleet, and otherwise from the far end."""

    def __init__(self, folder, name, aims=False):
        self.machine, self._aims = Machine(Store(folder / name)), aims
        self.seat = Participant(name, self, self, Controls(), rematches=True)
        self.port, self.finished = asyncio.Future(), asyncio.Queue()

    async def place(self, rules):
        return parse_fleet(rules, FLEET)

    async def shoot(self, knowledge, allowance):
        unshot = knowledge.unshot()
        return (
            next(s for s in squares(" ".join(HITS)) if s in unshot) if self._aims else unshot[-1],
        )

    def show(self, event):
        if isinstance(event, Hosting):
            self.port.set_result(int(re.search(r":(\d+)", event.commands[0])[1]))
        elif isinstance(event, Seated):
            self.state = event.state
        elif event is Progress.FINISHED:
            self.finished.put_nowait(self.state)

    def join(self, port):
        plan = JoinPlan(((str(LOOPBACK), port),))
        return asyncio.create_task(join_match(self.machine, Lan(LOOPBACK), self.seat, plan))


def _resident(program):
    status = Path(f"/proc/{program.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def _win(program):
    program.expect("Place your fleet")
    program.type("\r")
    program.expect("Your turn")
    for square in HITS:
        program.type(square + "\r")
        program.expect("You win" if square == HITS[-1] else f"You fired at {square}:")
    program.expect("luck")  # the review is in


async def full_screen(folder, rematches):
    """The program hosts, with watchers allowed, and wins each match in one run of 17 hits.

    So every review is the same work. A hard one takes some MiB more, which the allocator then keeps
    for the next: a step that comes once, at a random match, and is no growth.
    """
    sizes, guest = [], Regular(folder, "Guest")
    terms = [
        "--port",
        0,
        "--open",
        "--name",
        "Host",
        "--watchers",
        "--first",
        "host",
        "--extra-shot",
    ]
    with OnTerminal("host", *terms) as program:
        playing = guest.join(int(program.expect(r"127\.0\.0\.1:(\d+)")[1]))
        for _ in range(1 + rematches):
            await asyncio.to_thread(_win, program)
            sizes.append(_resident(program))
            guest.seat.controls.send(Wish.REMATCH)
            program.type("r")
        playing.cancel()
    return sizes[FIRST], sizes[-1]


async def projector(folder, matches):
    """On the full screen. Each classic match follows as soon as the last is in its folder."""
    sizes, kept, done = [], folder / "kept", threading.Event()

    def read_along():
        while not done.is_set():
            program.read(0.1)
            program.output = ""

    with OnTerminal("watch", "--all", "--records", kept, size=(140, 45)) as program:
        reading = asyncio.create_task(asyncio.to_thread(read_along))
        try:
            for table in range(matches // SERIES):
                host, guest = Regular(folder, f"H{table}", aims=True), Regular(folder, f"G{table}")
                terms = Terms(CLASSIC, HOST, None, True)
                hosting = host_match(host.machine, Lan(LOOPBACK), host.seat, terms, None, 0)
                playing = [asyncio.create_task(hosting), guest.join(await host.port)]
                for left in reversed(range(SERIES)):
                    async with asyncio.timeout(PATIENCE):
                        state, _ = await host.finished.get(), await guest.finished.get()
                        copy = kept / f"{short_id(state.audit.match)}.fleet"
                        while not (
                            copy.exists() and copy.read_bytes() == state.record.read_bytes()
                        ):
                            await asyncio.sleep(0.05)
                    sizes.append(_resident(program))
                    for player in (host, guest):
                        player.seat.controls.send(Wish.REMATCH if left else Wish.LEAVE)
                await asyncio.gather(*playing)
        finally:
            done.set()
            await reading
    return sizes[FIRST - 1], sizes[-1]


def _growth(what, limit, early, late):
    return figure(what, late - early, "MiB", limit, f"{early:.1f} and {late:.1f} MiB")


def figures(folder):
    enter_own_network()
    yield _growth("Full screen, 50 rematches less 5", 5, *run(full_screen(folder, 50)))
    yield _growth("Projector, 200 matches less 5", 6, *run(projector(folder, 200)))
