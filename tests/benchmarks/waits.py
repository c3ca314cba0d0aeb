"""What the benchmarks of commands and of pages share: the matches, the histories and the table."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from random import Random
from typing import NamedTuple

from p2pfleet.records.cache import Cache
from p2pfleet.records.summary import summarise
from p2pfleet.store.folder import Store
from p2pfleet.store.migration import migrate
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from tests.benchmarks.figures import figure
from tests.support.duel import GUEST, HOST, KEYS, NEW_YEAR, Duel, key_from
from tests.support.records import keep

PATIENT = 1.0  # seconds that a person waits without being told anything
STORED = 10, 3000  # matches
_OPPONENTS = 20


def _custom(side, lengths):
    rules = replace(CLASSIC, rows=side, columns=side, ships=name_ships(lengths))
    return rules, ["--grid", f"{side}x{side}", "--ships", ",".join(map(str, lengths))]


RULES = {  # each with the options that choose it
    **{name: (PRESETS[name], ["--rules", name]) for name in ("quick", "classic", "salvo-advanced")},
    "15x15": _custom(15, [5, 5, 4, 4, 3, 3, 2, 2]),
    "26x26": _custom(26, [5, 4, 3, 3, 2] * 4),
}


def played(name, seed=1):
    """Return a finished match. On the largest grid it is the longest that there can be."""
    rules, _ = RULES[name]
    duel = Duel(rules, seed, first=HOST)
    if name == "26x26":  # shots in random order, but each fleet keeps one square until the last
        orders = {}
        for seat in (HOST, GUEST):
            last = duel.fleets[seat.other].berths[0][0]
            shuffled = Random(seat.value).sample(rules.squares(), rules.area)
            orders[seat] = iter(sorted(shuffled, key=last.__eq__))
        duel.aim = lambda known, allowance: (next(orders[duel.referee.owed]),)
    return duel.play()


def _store(home, matches, number):
    """The latest ten are classic. The rest are `quick` in format 1, which is faster to make."""
    rules, format = (CLASSIC, 2) if number >= matches - 10 else (PRESETS["quick"], 1)
    keys = KEYS | {GUEST: key_from(number % _OPPONENTS)}
    duel = Duel(rules, number, keys=keys, format=format, time=NEW_YEAR + number).play()
    return keep(home, duel), summarise(Audit(duel.referee))


def fill(home, matches):
    """Store that many matches in a data folder, as playing them there would have left it."""
    with Pool() as pool:
        stored = pool.map(partial(_store, home, matches), range(matches))
    with closing(Cache(home)) as cache:
        for path, summary in stored:
            cache.remember(path.read_bytes(), summary)
    migrate(Store(home))  # or the first command would take it for an older release's
    return home


def forget(home):
    for cache in home.glob("*.cache"):
        cache.unlink()


class Wait(NamedTuple):
    """All in seconds."""

    clock: float
    processor: float
    silence: float  # the longest time in which nothing new was shown


class Table:
    """Waits by what was done and under which conditions."""

    def __init__(self, title):
        self._title, self.waits = title, {}

    def add(self, row, column, wait):
        self.waits[row, column] = wait
        return wait

    def report(self):
        """Print the table, and return whether every long wait showed its progress."""
        rows, columns = (list(dict.fromkeys(names)) for names in zip(*self.waits, strict=True))
        print(f"\n{self._title}: seconds on the clock, and of processor time")
        print(" " * 26 + "".join(f"{column:>15}" for column in columns))
        for row in rows:
            waits = (self.waits.get((row, column)) for column in columns)
            cells = (f"{one.clock:.2f} {one.processor:5.2f}" if one else "" for one in waits)
            print(f"{row:26}" + "".join(f"{cell:>15}" for cell in cells).rstrip())
        silent = [
            f"{row}, {column}: {wait.silence:.1f} s"
            for (row, column), wait in self.waits.items()
            if wait.silence > PATIENT
        ]
        return figure("Waits with a second of silence", len(silent), "", 0, "; ".join(silent))
