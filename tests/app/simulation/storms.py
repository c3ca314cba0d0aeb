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


async def _watch(watcher, home):
    shelf = WatchedRecords(home / "watched", Disk())
    await watcher.launch(watch_all(watcher.machine, watcher.card, lambda *_: None, shelf.keep))


async def _watch_the_start(watcher, home):
    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(_watch(watcher, home))
        while not any(home.glob("watched/*.fleet")):
            await asyncio.sleep(0.1)
        watching.cancel()


async def _sleep(rng, sleepers, seconds, tally):
    """Each in its own way. They wake up to 10 s apart, and find their network up to 8 s later."""
    sleeps = []
    for person in sleepers:
        counted = rng.random() < 0.5
        tally[f"sleeps that the clock {'counts' if counted else 'leaves out'}"] += 1
        offline = rng.choice([None, 0, 3, 8])
        sleeps.append(person.laptop.sleep(seconds + rng.uniform(0, 10), counted, offline))
    await asyncio.gather(*sleeps)


async def _mischief(air, people, watcher, clock, tally):
    """With a clock, a seat that runs and hears nothing for over a minute of one turn may fairly say
    that the other left. So there, each turn has one trouble, and only both together sleep longer.
    """
    rng, addresses = air.rng, (f"10.1.{n // 250}.{n % 250 + 1}" for n in count())
    while not all(person.store.record_files() for person in people):
        await asyncio.sleep(0.1)
    while True:
        await asyncio.sleep(rng.expovariate(1 / 12))
        victims = rng.choice([people[:1], people[1:], people])
        tally[event := rng.choice(["partitions", "restarts", "moves", "sleeps"])] += 1
        if event == "sleeps":
            seconds = rng.choice([2, 25, 40] if clock and victims != people else [2, 25, 90, 900])
            await _sleep(rng, victims + [watcher] * rng.randrange(2), seconds, tally)
        if event == "partitions":
            air.cut = {person.card.ip for person in victims}
            await asyncio.sleep(rng.choice([1, 3, 10, 45 if clock else 60]))
            air.cut = set()
        for person in victims:
            if event == "restarts":
                person.kill()
            elif event == "moves":
                person.card.ip = next(addresses)
        turns = _turns(people)
        while clock and _turns(people) <= turns:
            await asyncio.sleep(0.5)


def _turns(people):
    return min(len(person.state.audit.turns) if person.state else 0 for person in people)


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
    watcher = Person(air, home, "Watcher", "10.2.0.1")
    for person in (*people, watcher):
        person.think = rng.choice([0, 0.5, 2])
        person.use_a_laptop()
    terms = {"clock": rng.choice([None, None, 5]), "watchers": rng.random() < 0.3 or watcher_leaves}
    if terms["clock"]:
        people[0].think = 8  # so that its time often runs out
    beside = [_mischief(air, people, watcher, terms["clock"], tally)]
    if seed % 3 == 0:
        (copier := rng.choice(people)).think = 2
        beside.append(_play_from_two_copies(air, copier, people, tally))
    if watcher_leaves:
        beside.append(_watch_the_start(watcher, home))
    elif terms["watchers"]:
        beside.append(_watch(watcher, home))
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
    # An unattended seat notes that its opponent left as soon as they are overdue.
    tally["noted as left"] = sum(person.events.count(Progress.OVERDUE) for person in people)
    return good and not tally["noted as left"] and _blames_nobody(audits, watched), tally


def _blames_nobody(audits, watched):
    """A watcher may miss the end, but what it keeps must accuse nobody and name no other winner."""
    winners = None, audits[0].winner
    return all(not seen.violations and seen.winner in winners for seen in compare(audits + watched))


def storm(seed, watcher_leaves=False):
    """Whether both records end fair and the same, with nobody noted as having left."""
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
