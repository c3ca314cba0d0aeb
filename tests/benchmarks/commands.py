"""How long each command keeps a person waiting, whether it says so, and how soon it can be left.

Each runs on a terminal. One that goes on to play is timed until it first needs the player.
"""

import resource
import signal
import time
from statistics import median

from tests.app.bots.support import from_the_manual
from tests.benchmarks.figures import figure
from tests.benchmarks.processes import OnTerminal
from tests.benchmarks.waits import PATIENT, RULES, STORED, Table, Wait, fill, forget, played
from tests.support.isolation import enter_own_network

_A_SHARE_DONE = r": [1-9]\d?%"
_ROUNDS = 5  # for the ratio of two short waits


def _spent():
    """Return the processor time of every program that has ended, with its own processes."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(home, *arguments, until=None):
    """Run a command until it ends well, or until it shows `until`."""
    before = _spent()
    with OnTerminal(*arguments, home=home) as program:
        if until:
            program.expect(until)
        else:
            assert program.finish() == 0, program.output
        clock = time.perf_counter() - program.started
    return Wait(clock, _spent() - before, program.longest_silence)


def _ratio(what, home, slow, quick, limit):
    pairs = [[timed(home, *one).processor for one in (slow, quick)] for _ in range(_ROUNDS)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    return figure(what, ours / theirs, "x", limit, f"{ours:.2f} s and {theirs:.2f} s")


def _by_rules(folder):
    table, page, bot = Table("Commands"), folder / "page.html", folder / "bot.py"
    bot.write_text(from_the_manual("python"), encoding="utf-8")
    for name, (_, rules) in RULES.items():
        home, record = folder / name, folder / f"{name}.fleet"
        record.write_bytes(played(name).record)
        playing = [*rules, "--plain", "--name", "Ann"]
        for row, arguments, until in (
            ("verify", ["verify", record], None),
            ("report, the first time", ["report", record, "-o", folder / f"{name}.html"], None),
            ("replay --json, after it", ["replay", "--json", record], None),
            ("sheet", ["sheet", *rules, "-o", page], None),
            ("arena, one game", ["arena", bot, "medium", *rules, "--games", 1], None),
            ("play", ["play", *playing], "Place your fleet"),
            ("host", ["host", *playing, "--port", 0], "p2pfleet join"),
            ("tournament", ["tournament", home / "cup", *playing, "--port", 0], "p2pfleet join"),
        ):
            table.add(row, name, timed(home, *arguments, until=until))
    yield table.report()

    first = table.waits["report, the first time", "26x26"]
    what = "First report of the largest match / its processor time"
    yield figure(what, first.clock / first.processor, "x", 0.6, f"{first.clock:.1f} s")
    (record := folder / "another.fleet").write_bytes(played("15x15", seed=2).record)
    for command in ["replay", "--json", record], ["report", record, "-o", folder / "another.html"]:
        what = f"{command[0]} / verify, 15x15 after another match's review"
        yield _ratio(what, folder / "15x15", command, ["verify", record], 2)


def _by_matches_stored(folder):
    table = Table("Commands")
    for matches in STORED:
        home, column = fill(folder / str(matches), matches), f"{matches:,} stored"
        for row, arguments, until in (
            ("--help", ["--help"], None),
            ("rules", ["rules"], None),
            ("id", ["id"], None),
            ("completion", ["completion", "bash"], None),
            ("cheat", ["cheat", "--plain"], "Can you cheat"),
            ("history, the first time", ["history"], None),
            ("history", ["history"], None),
            ("standings", ["standings", home / "records"], None),
            ("verify last", ["verify"], None),
            ("replay last", ["replay", "--json"], None),
            ("report last", ["report", "-o", home / "page.html"], None),
            ("play against hard", ["play", "--plain", "--level", "hard"], "Place your fleet"),
            ("resume", ["resume", "--plain"], "Place your fleet"),
            ("host", ["host", "--plain", "--name", "Ann", "--port", 0], "p2pfleet join"),
            ("join", ["join", "--plain", "--name", "Ann"], "Looking"),
            ("games", ["games"], "[Nn]o game"),
            ("watch --all", ["watch", "--all", "--plain"], "[Ww]atch|Looking"),
        ):
            table.add(row, column, timed(home, *arguments, until=until))
    yield table.report()


def _leaving(folder):
    """Press Ctrl-C in each kind of long work, as soon as it has shown some progress."""
    full, largest, slowest = folder / str(STORED[-1]), folder / "26x26.fleet", {}
    forget(full)
    for home, *arguments in (
        (full, "history"),
        (full, "verify", full / "records"),
        (full, "standings", full / "records"),
        (folder / "new", "report", largest, "-o", folder / "left.html"),
        (folder / "26x26", "replay", "--json", largest),
        (full, "arena", "hard", "medium", *RULES["26x26"][1], "--games", 50),
    ):
        with OnTerminal(*arguments, home=home) as program:
            program.expect(_A_SHARE_DONE)
            pressed = time.perf_counter()
            program.process.send_signal(signal.SIGINT)
            assert program.finish() == 3
            assert "Traceback" not in program.output, program.output
            slowest[arguments[0]] = max(time.perf_counter() - pressed, program.longest_silence)
    detail = ", ".join(f"{command} {seconds:.1f} s" for command, seconds in slowest.items())
    slow = sum(seconds > PATIENT for seconds in slowest.values())
    return figure("Long commands silent, or slow to leave, for a second", slow, "", 0, detail)


def figures(folder):
    enter_own_network()
    yield _ratio("--help / rules", folder, ["--help"], ["rules"], 2)
    yield from _by_rules(folder)
    yield from _by_matches_stored(folder)
    yield _leaving(folder)
