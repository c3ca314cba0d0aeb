"""The full screen, on a pseudo-terminal."""

import sys
import time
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
    return sorted(costs)


def _network_match():
    """Both play the grid in reading order, after waiting ten seconds at the first turn."""
    player = ["--fleet", "F1 h, G1 h, H1 h, I1 h, J9 h"]
    with OnTerminal("host", "--port", 0, "--open", "--first", "host", *player) as red:
        red.expect("p2pfleet join")
        with OnTerminal("join", *player) as blue:
            red.expect("Your turn")
            for program in (red, blue):
                program.settle(1)
            before = [cpu_seconds(program.process.pid) for program in (red, blue)]
            time.sleep(10)
            idle = [
                cpu_seconds(p.process.pid) - was for p, was in zip((red, blue), before, strict=True)
            ]
            for square in every_square():
                for program in (red, blue)[: 1 if square == "J10" else 2]:
                    program.type(square + "\r")
                    program.expect("wins|You win" if square == "J10" else f"You fired at {square}:")
            return max(red.peak_mib, blue.peak_mib), max(idle) * 10


def figures(folder):
    pairs = [
        (_first_frame(), _first_frame(command=[sys.executable, "-c", MINIMAL])) for _ in range(15)
    ]
    ours, minimal = map(median, zip(*pairs, strict=True))
    detail = f"{ours:.3f} s and {minimal:.3f} s"
    yield figure("Menu's first frame / a minimal Textual app", ours / minimal, "x", 1.3, detail)
    for what, size, rules in (
        ("80x24", (80, 24), []),
        ("140x45", (140, 45), []),
        ("140x45, a 26x26 grid", (140, 45), ["--grid", "26x26"]),
    ):
        costs = _work_per_key(size, *rules)
        worst = costs[round(0.95 * (len(costs) - 1))] * 1e3
        yield figure(
            f"Work for a key at {what}, 95th pct",
            worst,
            "ms",
            16,
            f"median {median(costs) * 1e3:.1f} ms",
        )
    memory, idle = _network_match()
    yield figure("Peak memory in a whole network match", memory, "MiB", 64)
    yield figure("Waiting on the full screen, share of a core", idle, "%", 1)
