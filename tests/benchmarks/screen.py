"""The full screen, on a pseudo-terminal."""

import sys
import time
from contextlib import contextmanager
from itertools import pairwise
from statistics import median

from tests.benchmarks.figures import figure
from tests.benchmarks.processes import OnTerminal, cpu_seconds
from tests.support.programs import every_square

MINIMAL = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("Play the computer")
Minimal().run()
"""
ARROWS = ["\x1b[A", "\x1b[D", "\x1b[B", "\x1b[C"]
BURST = 0.012  # seconds of silence that end a frame's output
SHOTS = ["a1", "e5", "j9", "j10", "f1", "c7"]  # misses, hits and a sinking
SALVOS = ["a1 c3 e5 f2 j9", "a9 c7 g3 h1 j10", "b2 d8 i1 i2 i3"]


def _first_frame(**options):
    with OnTerminal(**options) as program:
        program.expect("Play the computer")
        return time.perf_counter() - program.started


def _work_per_key(size, *rules):
    with OnTerminal("play", "--first", "host", "--fleet", "random", *rules, size=size) as program:
        program.expect("Your turn")
        program.settle(0.5)
        costs = []
        for key in [arrow for arrow in ARROWS for _ in range(12 if rules else 4)] * 2:
            before = cpu_seconds(program.process.pid)
            program.type(key)
            program.settle()
            costs.append(cpu_seconds(program.process.pid) - before)
    return costs


@contextmanager
def _two_players(*options, size=(80, 24)):
    """Their ships lie where a search in reading order finds them last."""
    player = ["--name", "Ann", "--fleet", "F1 h, G1 h, H1 h, I1 h, J9 h"]
    hosting = ["--port", 0, "--open", "--first", "host", *options]
    with OnTerminal("host", *hosting, *player, size=size) as red:
        red.expect("p2pfleet join")
        with OnTerminal("join", *player, size=size) as blue:
            red.expect("Your turn")
            for program in (red, blue):
                program.settle(0.7)
            yield red, blue


def _film(program):
    """The work for each burst of output until the screen is still, and when each came."""
    program.settle(BURST)
    frames, before = [], cpu_seconds(program.process.pid)
    while program.read(0.25):
        at = time.perf_counter()
        program.settle(BURST)
        now = cpu_seconds(program.process.pid)
        frames.append((now - before, at))
        before = now
    return frames


def _frames(size, salvos, *rules):
    """Each frame's work, and the usual time between frames, as the host's shots land."""
    costs, gaps = [], []
    with _two_players(*rules, size=size) as (red, blue):
        for salvo in salvos:
            fired = f"You fired at {salvo.split()[0].upper()}[:,]"
            red.type(salvo + "\r")
            red.expect(fired)
            animation = _film(red)
            costs += (cost for cost, _ in animation)
            gaps += (later - at for (_, at), (_, later) in pairwise(animation))
            blue.type(salvo + "\r")
            blue.expect(fired)
            for program in (red, blue):
                program.settle(0.3)
    return costs, median(gaps)


def _network_match():
    """Both play the grid in reading order, after ten seconds of watching the clock run."""
    with _two_players("--clock", 600) as programs:
        red, blue = programs
        before = [cpu_seconds(program.process.pid) for program in programs]
        time.sleep(10)
        idle = [cpu_seconds(p.process.pid) - was for p, was in zip(programs, before, strict=True)]
        for square in every_square():
            for program in programs[: 1 if square == "J10" else 2]:
                program.type(square + "\r")
                program.expect("wins|You win" if square == "J10" else f"You fired at {square}:")
                (blue if program is red else red).settle(0)
        for program in programs:
            program.expect(r"luck")  # the review is in
        return max(red.peak_mib, blue.peak_mib), max(idle) * 10


def _work(what, costs):
    worst = sorted(costs)[round(0.95 * (len(costs) - 1))] * 1e3
    detail = f"median {median(costs) * 1e3:.1f} ms"
    return figure(f"Work for {what}, 95th pct", worst, "ms", detail=detail)


def figures(folder):
    pairs = [
        (_first_frame(), _first_frame(command=[sys.executable, "-c", MINIMAL])) for _ in range(15)
    ]
    ours, minimal = map(median, zip(*pairs, strict=True))
    detail = f"{ours:.3f} s and {minimal:.3f} s"
    yield figure("Menu's first frame / a minimal Textual app", ours / minimal, "x", 1.6, detail)
    for what, size, rules in (
        ("80x24", (80, 24), []),
        ("140x45", (140, 45), []),
        ("140x45, a 26x26 grid", (140, 45), ["--grid", "26x26"]),
    ):
        yield _work(f"a key at {what}", _work_per_key(size, *rules))
    for what, size, salvos, rules in (
        ("80x24", (80, 24), SHOTS, []),
        ("140x45", (140, 45), SHOTS, []),
        ("140x45, salvos", (140, 45), SALVOS, ["--shots", 5]),
    ):
        costs, gap = _frames(size, salvos, *rules)
        yield _work(f"a frame at {what}", costs)
        yield figure(f"Time between frames at {what}", gap * 1e3, "ms")
    memory, idle = _network_match()
    yield figure("Peak memory in a whole network match", memory, "MiB", 85)
    yield figure("Waiting with the clock running, share of a core", idle, "%")
