"""A data folder with 1,000 classic matches."""

import time
from multiprocessing import Pool
from statistics import median

from p2pfleet.store.records import stem_of
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time, figure
from tests.benchmarks.network import time_to_join
from tests.support.duel import GUEST, HOST, KEYS, NEW_YEAR, Duel, key_from
from tests.support.programs import run


def _record(seed):
    duel = Duel(
        CLASSIC, seed, keys=KEYS | {GUEST: key_from(seed % 20)}, time=NEW_YEAR + seed
    ).play()
    return stem_of(duel.referee.chain.match, HOST), duel.record


def _joining(home):
    red, blue, (_, seated) = time_to_join(home=home)
    red.kill(), blue.kill()
    return seated


def figures(folder):
    (folder / "records").mkdir()
    with Pool() as pool:
        for stem, record in pool.imap_unordered(_record, range(1000), 20):
            (folder / "records" / f"{stem}.fleet").write_bytes(record)
    cold = _joining(folder)
    (folder / "history-1.cache").unlink(missing_ok=True)
    start = time.perf_counter()
    assert run("history").out.count(" fair") == 1000
    yield figure("history of 1,000 matches, cache deleted", time.perf_counter() - start, "s")
    yield figure("history of 1,000 matches", best_time(lambda: run("history"), 3), "s", 1)
    pairs = [(_joining(folder), _joining(folder / f"empty{n}")) for n in range(5)]
    full, empty = map(median, zip(*pairs, strict=True))
    detail = f"{full:.2f} s and {empty:.2f} s; {cold:.2f} s with the cache deleted"
    yield figure("Joining with 1,000 matches / with none", full / empty, "x", 1.1, detail)
