"""Whole matches in bad weather: `python -m tests.app.simulation.storms 1000`."""

import asyncio
import shutil
import sys
import tempfile
from collections import Counter
from itertools import count
from multiprocessing import Pool
from pathlib import Path
from random import Random

from p2pfleet.play.events import Progress
from p2pfleet.start.watch import watch_all
from p2pfleet.store.disk import Disk
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import PRESETS
from tests.app.simulation.network import Air, Weather, simulate
from tests.app.simulation.people import Person, play_out
from tests.support.duel import random_rules

_LOCKS = shutil.ignore_patterns("*.lock")


async def _play_from_two_copies(air, person, people, tally):
    """Again and again: copy the data folder, go on from the copy, and then go back to the original.

    The original first fires into an outage, so that the two hold different versions of a shot.
    """
    rng = air.rng

    def undecided():
        """An old copy cannot finish a match whose opponent has finished and gone."""
        return all(p.state and p.state.audit.battle and not p.state.audit.victor for p in people)

    def restart_from(folder):
        person.kill()
        person.move_to(folder)

    for number in range(3):
        while not (undecided() and person.deciding):
            await asyncio.sleep(0.05)
        original = person.store.home
        copy = shutil.copytree(original, original.with_name(f"copy{number}"), ignore=_LOCKS)
        air.cut = {person.card.ip}
        await asyncio.sleep(rng.choice([0, 3, 3]))
        if undecided():
            restart_from(copy)
            tally["copies"] += 1
        air.cut = set()
        await asyncio.sleep(rng.uniform(3, 15))
        if undecided():
            restart_from(original)
        await asyncio.sleep(1)


async def _watch(air, home, name):
    watcher = Person(air, home, name, "10.2.0.1")
    shelf = WatchedRecords(home / "watched", Disk())
    await watch_all(watcher.machine, watcher.card, lambda *_: None, shelf.keep)


async def _watch_the_start(air, home):
    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(_watch(air, home, "Watcher"))
        while not any(home.glob("watched/*.fleet")):
            await asyncio.sleep(0.1)
        watching.cancel()


async def _mischief(air, people, tally):
    rng, addresses = air.rng, (f"10.1.{n // 250}.{n % 250 + 1}" for n in count())
    while not all(person.store.record_files() for person in people):
        await asyncio.sleep(0.1)
    while True:
        await asyncio.sleep(rng.expovariate(1 / 12))
        victims = rng.choice([people[:1], people[1:], people])
        tally[event := rng.choice(["partitions", "restarts", "moves"])] += 1
        if event == "partitions":
            air.cut = {person.card.ip for person in victims}
            await asyncio.sleep(rng.choice([1, 3, 10, 60]))
            air.cut = set()
        for person in victims:
            if event == "restarts":
                person.kill()
            elif event == "moves":
                person.card.ip = next(addresses)


async def _storm(seed, home, watcher_leaves):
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
    terms = {"clock": rng.choice([None, None, 5]), "watchers": rng.random() < 0.3 or watcher_leaves}
    if terms["clock"]:
        people[0].think = 8  # so that its time often runs out
    beside = [_mischief(air, people, tally)]
    if seed % 3 == 0:
        (copier := rng.choice(people)).think = 2
        beside.append(_play_from_two_copies(air, copier, people, tally))
    if watcher_leaves:
        beside.append(_watch_the_start(air, home))
    elif terms["watchers"]:
        beside.append(_watch(air, home, "Watcher"))
    tasks = list(map(asyncio.ensure_future, beside))
    try:
        audits = await play_out(*people, rules, pause=lambda: rng.uniform(0.1, 8), **terms)
        await asyncio.sleep(5)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in tasks:
        assert task.cancelled() or task.result() is None
    watched = [audit(path.read_bytes()) for path in sorted(home.glob("watched/*"))]
    tally["with a clock"], tally["watched"] = bool(terms["clock"]), bool(watched)
    tally["watched to the end"] = any(seen.verdict == "fair" for seen in watched)
    tally["times up"] = sum(person.events.count(Progress.TIME_UP) for person in people)
    tally["gave way"] = sum(
        "another copy" in getattr(event, "text", "") for p in people for event in p.events
    )
    tally["datagrams"] = air.sent
    tally["at 50% loss"] = weather.loss == 0.5
    heads = {each.entries[-1].hash for each in audits}
    good = [(f.verdict, f.agrees) for f in audits] == [("fair", True)] * 2 and len(heads) == 1
    # A watcher may miss the end, but what it keeps must never accuse anyone or name another winner.
    winners = None, audits[0].winner
    good &= all(
        not seen.violations and seen.winner in winners for seen in compare(audits + watched)
    )
    return good, tally


def storm(seed, watcher_leaves=False):
    """Whether both records end fair and the same, and what was survived on the way."""
    with tempfile.TemporaryDirectory() as folder:
        return simulate(_storm(seed, Path(folder), watcher_leaves))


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
