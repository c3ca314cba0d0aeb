"""Many records: auditing them on all cores, and a data folder with 1,000 classic matches."""

import os
from functools import partial
from multiprocessing import Pool
from statistics import median

from p2pfleet.records.cache import Cache
from p2pfleet.records.summary import summarise
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time, figure
from tests.benchmarks.network import time_to_join
from tests.support.duel import GUEST, KEYS, NEW_YEAR, Duel, key_from
from tests.support.programs import run
from tests.support.records import keep

_AUDITED, _LISTED, _OPPONENTS = 60, 1000, 20


def _play(home, format, seed):
    keys = KEYS | {GUEST: key_from(seed % _OPPONENTS)}
    duel = Duel(CLASSIC, seed, keys=keys, format=format, time=NEW_YEAR + seed).play()
    return summarise(keep(home, duel).name, Audit(duel.referee))


def _fill(home, format, matches):
    with Pool() as pool:
        return pool.map(partial(_play, home, format), range(matches))


def _forget(home):
    for cache in home.glob("*.cache"):
        cache.unlink()


def _cold(home, cores, *command):
    def work():
        on_cores = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        assert run(*command, home=home, prefix=on_cores).out.count('"fair"') == _AUDITED

    _forget(home)
    return best_time(work, 1)


def _on_two_cores(home):
    _fill(home, 2, _AUDITED)
    cores = sorted(os.sched_getaffinity(0))
    for command in (("verify", "--json", home / "records"), ("history", "--json")):
        one, two = (_cold(home, cores[:count], *command) for count in (1, 2))
        what = f"{command[0]} of {_AUDITED} new records, two cores / one"
        yield figure(what, two / one, "x", round(1 / 1.7, 3), f"{two:.1f} s and {one:.1f} s")


def _joining(home):
    red, blue, (_, seated) = time_to_join(home=home)
    red.kill(), blue.kill()
    return seated


def _long_history(home):
    """In format 1, which is far quicker to make; nothing timed here audits a record."""
    summaries = _fill(home, 1, _LISTED)
    cold = _joining(home)
    Cache(Store(home)).add(summaries)
    assert run("history", home=home).out.count(" fair") == _LISTED
    listing = best_time(lambda: run("history", home=home), 3)
    yield figure("history of 1,000 matches", listing, "s", 1)
    pairs = [(_joining(home), _joining(home / f"empty{n}")) for n in range(5)]
    full, empty = map(median, zip(*pairs, strict=True))
    detail = f"{full:.2f} s and {empty:.2f} s; {cold:.2f} s with the cache deleted"
    yield figure("Joining with 1,000 matches / with none", full / empty, "x", 1.1, detail)


def figures(folder):
    yield from _on_two_cores(folder / "new")
    yield from _long_history(folder / "long")
