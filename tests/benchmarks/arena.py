"""The arena with two bots that shoot at random, against the same lines through bare pipes."""

import json
import os
import subprocess
import sys
import time

from p2pfleet.system.pool import core_count
from tests.app.bots.support import from_the_manual
from tests.benchmarks.figures import best_time, figure, guard
from tests.support.programs import run

GAMES = 2000
_TAP = """\
import sys
log = open(__file__ + ".log", "w", buffering=1)
sys.stdin = (line for line in sys.stdin if log.write(line))
"""


def _arena(scripts, *options):
    players = (f'{name}="{sys.executable}" "{script}"' for name, script in scripts.items())
    found = json.loads(run("arena", *players, "--seed", 1, "--json", *options).out)
    assert not any(player["forfeits"] for player in found["players"])


def _lines_of_a_series(folder, bot):
    """All that each of two bots is sent, with whether it answers."""
    scripts = {name: folder / f"{name}.py" for name in "ab"}
    for script in scripts.values():
        script.write_text(_TAP + bot, encoding="utf-8")
    _arena(scripts)
    logs = [(folder / f"{name}.py.log").read_bytes().splitlines(keepends=True) for name in "ab"]
    logs = [log[_after_the_trial(log) :] for log in logs]
    return [[(line, json.loads(line)["type"] != "end") for line in log] for log in logs]


def _after_the_trial(log):
    return 1 + [json.loads(line)["type"] for line in log].index("end")


def _bare(script, logs):
    """One series with no umpire: each line is written ready-made, and its answer is thrown away."""
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    bots = [subprocess.Popen([sys.executable, script], bufsize=0, **pipes) for _ in logs]
    ends = [(bot.stdin.fileno(), bot.stdout.fileno()) for bot in bots]
    for turn in range(max(map(len, logs))):
        for (to, back), log in zip(ends, logs, strict=True):
            if turn < len(log):
                line, answered = log[turn]
                os.write(to, line)
                while answered and not os.read(back, 4096).endswith(b"\n"):
                    pass
    for bot in bots:
        bot.communicate()


def figures(folder, games=GAMES):
    bot, script = from_the_manual("python"), folder / "bot.py"
    script.write_text(bot, encoding="utf-8")
    scripts = dict.fromkeys("ab", script)

    start = time.perf_counter()
    _arena(scripts, "--games", games)
    rate = games / (time.perf_counter() - start)
    detail = f"on {core_count()} cores"
    yield figure("Arena: games a second of two random Python bots", rate, "", None, detail)

    logs, series = _lines_of_a_series(folder, bot), max(games // 400, 1)
    bare = best_time(lambda: [_bare(script, logs) for _ in range(series)], 2)
    whole = best_time(lambda: _arena(scripts, "--games", 100 * series, "--jobs", 1), 2)
    detail = f"{10 * whole / series:.1f} ms and {10 * bare / series:.1f} ms a game"
    yield figure("Arena, one job / bare pipe round trips", whole / bare, "x", guard(2.2), detail)
