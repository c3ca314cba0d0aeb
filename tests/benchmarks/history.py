"""Many records: auditing them on all cores, the standings, a projector, and a long history."""

import json
import os
import time
from contextlib import closing
from functools import partial
from multiprocessing import Pool
from statistics import median

from p2pfleet.records.cache import Cache
from p2pfleet.records.summary import summarise
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time, figure
from tests.benchmarks.network import time_to_join
from tests.benchmarks.waits import forget
from tests.support.duel import GUEST, KEYS, NEW_YEAR, Duel, key_from
from tests.support.programs import Program, run
from tests.support.records import keep

_AUDITED, _PARTY, _LISTED, _OPPONENTS = 60, 300, 1000, 20


def _play(home, format, seed):
    keys = KEYS | {GUEST: key_from(seed % _OPPONENTS)}
    duel = Duel(CLASSIC, seed, keys=keys, format=format, time=NEW_YEAR + seed).play()
    return keep(home, duel), summarise(Audit(duel.referee))


def _fill(home, format, matches):
    with Pool() as pool:
        return pool.map(partial(_play, home, format), range(matches))


def _cold(home, cores, *command):
    def work():
        on_cores = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        assert run(*command, home=home, prefix=on_cores).out.count('"fair"') == _AUDITED

    forget(home)
    return best_time(work, 1)


def _on_two_cores(home):
    _fill(home, 2, _AUDITED)
    cores = sorted(os.sched_getaffinity(0))
    # A run on two cores can be out by a tenth, and `history` is nearer than that to its target.
    # Runs on one core are steadier. The two kinds alternate, so that a drift favours neither.
    for rounds, *command in ((1, "verify", "--json", home / "records"), (3, "history", "--json")):
        seconds = {1: [], 2: []}
        for count in (2, 1, 2, 2) * rounds:
            seconds[count].append(_cold(home, cores[:count], *command))
        one, two = map(median, seconds.values())
        what = f"{command[0]} of {_AUDITED} new records, two cores / one"
        detail = f"{two:.1f} s, from {min(seconds[2]):.1f} to {max(seconds[2]):.1f}; {one:.1f} s"
        yield figure(what, two / one, "x", round(1 / 1.7, 3), detail)


def _joining(home):
    red, blue, (_, seated) = time_to_join(home=home)
    red.kill(), blue.kill()
    return seated


def _long_history(home):
    """In format 1, which is far quicker to make; nothing timed here audits a record."""
    summaries = _fill(home, 1, _LISTED)
    cold = _joining(home)
    with closing(Cache(home)) as cache:
        for path, summary in summaries:
            cache.remember(path.read_bytes(), summary)
    assert run("history", home=home).out.count(" fair") == _LISTED
    listing = best_time(lambda: run("history", home=home), 3)
    yield figure("history of 1,000 matches", listing, "s")
    pairs = [(_joining(home), _joining(home / f"empty{n}")) for n in range(5)]
    full, empty = map(median, zip(*pairs, strict=True))
    detail = f"{full:.2f} s and {empty:.2f} s; {cold:.2f} s with the cache deleted"
    yield figure("Joining with 1,000 matches / with none", full / empty, "x", 1.1, detail)


def _watching_after(home, records):
    """Seconds from starting a projector until it follows a match that is in play."""
    red = Program("host", "--port", 0, "--watchers", stdin=None, home=home / "red")
    blue = Program(*red.join_arguments, stdin=None, home=home / "blue")
    blue.expect("Place your fleet")
    time.sleep(2.5)  # past the host's first announcements, so that only a query finds it
    start = time.perf_counter()
    projector = Program("watch", "--all", "--records", records, home=home)
    projector.expect("Watching .* vs ")
    waited = time.perf_counter() - start
    for program in (projector, red, blue):
        program.kill()
    return waited


def _party(home):
    _fill(home, 2, _PARTY)

    def standings():
        program = Program("standings", "--json", home / "records", home=home)
        assert program.process.wait() == program.finish() == 0
        assert len(json.loads(program.out)["matches"]) == _PARTY

    first, second = best_time(standings, 1), best_time(standings, 1)
    detail = f"{second:.2f} s and {first:.1f} s"
    yield figure(
        f"standings of {_PARTY} records, second / first", second / first, "x", 0.05, detail
    )
    pairs = []
    for n in range(5):
        forget(home)
        folders = home / "records", home / f"empty{n}"
        pairs.append([_watching_after(home, folder) for folder in folders])
    full, empty = map(median, zip(*pairs, strict=True))
    detail = f"{full:.2f} s and {empty:.2f} s, with no cache"
    yield figure(f"Projector watching, {_PARTY} records / none", full / empty, "x", 1.1, detail)


def _junk(home):
    times = []
    for files in (5000, 20_000):
        (records := home / str(files) / "records").mkdir(parents=True)
        for number in range(files):
            (records / f"{number}.fleet").touch()
        times.append(best_time(partial(run, "history", home=records.parent), 1))
    detail = f"{times[1]:.1f} s and {times[0]:.1f} s"
    yield figure("Cold history, 20,000 empty files / 5,000", times[1] / times[0], "x", 4.4, detail)


def figures(folder):
    yield from _party(folder / "party")
    yield from _junk(folder / "junk")
    yield from _on_two_cores(folder / "new")
    yield from _long_history(folder / "long")
