"""Whole matches in bad weather: `python -m tests.simulation.storms 2000`."""

import asyncio
import shutil
import sys
import tempfile
from collections import Counter
from itertools import count
from multiprocessing import Pool
from pathlib import Path
from random import Random

from p2pfleet_protocol.game.presets import PRESETS
from tests.simulation.network import Air, Weather, simulate
from tests.simulation.people import Person, play_out
from tests.support.duel import random_rules


def _may_change_copy(people):
    """An old copy cannot finish a match whose opponent has finished and gone."""
    return all(p.table and p.table.fleet and not p.table.audit.victor for p in people)


def _change_copy(person):
    """Go on from the other copy of the data folder, which is made at the first change."""
    home = person.store.home
    other = home.with_suffix("" if home.suffix else ".copy")
    if not other.exists():
        shutil.copytree(home, other)
    person.move_to(other)


async def _mischief(air, people, two_copies, tally):
    rng, addresses = air.rng, (f"10.1.{n // 250}.{n % 250 + 1}" for n in count())
    while not all(person.store.record_files() for person in people):
        await asyncio.sleep(0.1)
    while True:
        await asyncio.sleep(rng.expovariate(1 / 12))
        victims = rng.choice([people[:1], people[1:], people])
        tally[event := rng.choice(["partitions", "restarts", "moves"])] += 1
        if event == "restarts" and two_copies in victims and _may_change_copy(people):
            _change_copy(two_copies)
            tally["changes of copy"] += 1
        if event == "partitions":
            air.cut = {person.card.ip for person in victims}
            await asyncio.sleep(rng.choice([1, 3, 10, 60]))
            air.cut = set()
        for person in victims:
            if event == "restarts":
                person.kill()
            elif event == "moves":
                person.card.ip = next(addresses)


async def _storm(seed, home):
    rng, tally = Random(seed), Counter()
    rules = rng.choice(list(PRESETS.values())) if seed % 4 == 0 else random_rules(rng, largest=7)
    weather = Weather(
        loss=min(rng.uniform(0, 0.6), 0.5),
        delay=rng.uniform(0.001, 0.08),
        jitter=rng.choice([0, 0.02, 0.3]),
        duplicate=rng.choice([0, 0.2]),
        burst=rng.choice([0, 0.02]),
    )
    air = Air(rng, weather)
    people = [Person(air, home, "Red", "10.0.0.1"), Person(air, home, "Blue", "10.0.0.2")]
    for person in people:
        person.think = rng.choice([0, 0.5, 2])
    mischief = asyncio.ensure_future(_mischief(air, people, rng.choice([None, *people]), tally))
    try:
        audits = await play_out(*people, rules, pause=lambda: rng.uniform(0.1, 8))
    finally:
        mischief.cancel()
    tally["gave way"] = sum(
        "another copy" in getattr(event, "text", "") for p in people for event in p.events
    )
    tally["datagrams"] = air.sent
    tally["at 50% loss"] = weather.loss == 0.5
    heads = {found.entries[-1].hash for found in audits}
    good = [(f.verdict, f.agrees) for f in audits] == [("fair", True)] * 2 and len(heads) == 1
    return good, tally


def storm(seed):
    """Whether both records end fair and the same, and what was survived on the way."""
    with tempfile.TemporaryDirectory() as folder:
        return simulate(_storm(seed, Path(folder)))


def _report(seed):
    try:
        return seed, *storm(seed)
    except Exception as error:
        print(f"seed {seed}: {error!r}", file=sys.stderr)
        return seed, False, Counter()


if __name__ == "__main__":
    matches, failed, total = int(sys.argv[1]), [], Counter()
    with Pool() as pool:
        for done, (seed, good, tally) in enumerate(pool.imap_unordered(_report, range(matches)), 1):
            total += tally
            failed += [] if good else [seed]
            if sys.stderr.isatty():
                print(f"\r{done}/{matches}", end="", file=sys.stderr)
    print(f"\n{matches - len(failed)} of {matches} fair and agreeing; failed seeds: {failed}")
    print(dict(total))
    sys.exit(bool(failed))
