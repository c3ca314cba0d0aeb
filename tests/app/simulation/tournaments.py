"""Whole tournaments in bad weather: `python -m tests.app.simulation.tournaments 500 [FIRST_SEED]`.

The organiser and every player run the real drivers, link and store. `party` has the people,
`tournament_faults` the checks, and this module the troubles that befall them.
"""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from itertools import count
from multiprocessing import Pool
from pathlib import Path
from random import Random
from unittest.mock import patch

from p2pfleet.play.participant import Wish
from p2pfleet.system.pool import core_count
from tests.app.simulation.network import Air, Weather, simulate
from tests.app.simulation.party import Dishonest, Entering, Host, true_time
from tests.app.simulation.tournament_faults import faults_of
from tests.support.curve_cache import remember_curve_arithmetic

TROUBLES = ("late", "sleeper", "crasher", "quitter", "idler", "staller", "cheat", "pest")
HOST_TROUBLES = (
    *("crashes", "crashes", "sleeps", "moves", "outages", "outages"),
    *("rulings", "removals", "older logs"),
)


async def _trouble(player):
    rng = player.rng
    while True:
        await asyncio.sleep(rng.expovariate(1 / 60))
        if player.trouble == "sleeper":
            await player.sleep()
        elif player.trouble == "crasher":
            player.joins_again = rng.random() < 0.3
            player.crash()
        elif player.trouble == "quitter":
            player.left_at = min(player.left_at, true_time())
            player.controls.send(Wish.LEAVE)
        elif player.trouble == "idler":
            player.walk_off()
            await asyncio.sleep(rng.choice([20, 100, 400]))
            player.come_back()


async def _trouble_the_host(host):
    rng, addresses = host.rng, (f"10.1.0.{n % 250 + 1}" for n in count())
    while True:
        await asyncio.sleep(rng.expovariate(1 / 70))
        pairings = host.tournament.pairings if host.tournament else []
        event = rng.choice(HOST_TROUBLES)
        if event == "crashes":
            host.crash()
        elif event == "sleeps":
            await host.sleep()
        elif event == "outages":
            host.tally[event] += 1
            await host.lose_the_network(rng.choice([8, 40, 300]))
        elif event == "older logs":
            if host.older:
                continue  # a copy made now would be later than the one about to be put back
            copy = host.copy(rng.choice(["*.log", "[mt]*.*"]))
            await asyncio.sleep(rng.uniform(0, 60))
            if copy and not host.tournament.champion:
                host.tally[event] += 1
                host.go_back_to(copy, on_purpose=rng.random() < 0.5)
        elif event == "moves":
            host.tally[event] += 1
            host.card.ip = next(addresses)
        elif not pairings or host.tournament.champion:
            continue
        elif event == "removals":
            if len(roster := host.tournament.roster) > 2:
                host.tally[event] += 1
                gone = rng.choice(roster)
                host.do(lambda organiser, gone=gone: organiser.remove(gone))
        else:
            pairing = rng.choice(pairings)
            winner, replay = rng.choice([*pairing.players, None]), rng.random() < 0.5
            host.do(lambda o, p=pairing, w=winner, r=replay: o.replay(p) if r else o.award(p, w))


async def _start(host, punctual):
    """Once those who are not late are in, or after a minute with whoever is."""
    for waited in count():
        await asyncio.sleep(1)
        if host.tournament and host.tournament.rounds:
            continue  # an older log may have none
        if host.organising and (len(host.organising.organiser.present) >= punctual or waited > 60):
            host.do(lambda organiser: organiser.start())


def size_for(seed):
    """Most are small, since the work grows faster than the square of the size."""
    rng = Random(seed)
    if seed % 50 == 49:
        return 64 if seed % 100 == 49 else rng.randint(33, 63)
    return rng.randint(13, 32) if seed % 10 == 9 else rng.randint(2, 12)


async def _tournament(seed, size, home):
    rng = Random(seed)
    weather = Weather(
        loss=rng.uniform(0, 0.3),
        delay=rng.uniform(0.001, 0.05),
        jitter=rng.choice([0, 0.02]),
        duplicate=rng.choice([0, 0.1]),
    )
    air = Air(rng, weather)
    host = Host(air, home, rounds=rng.choice([None, None, None, 2]))
    troubles = [
        None,
        *(rng.choice(TROUBLES) if rng.random() < 0.4 else None for _ in range(size - 1)),
    ]
    troubles[1] = None if troubles[1] in ("late", "quitter") else troubles[1]  # so two can start
    strengths = rng.sample(range(size), size)
    players = [Entering(air, home, n, trouble, strengths[n]) for n, trouble in enumerate(troubles)]
    if rng.random() < 0.5:
        host.tally["plays"] += 1
        players[0].share_the_machine_of(host)
    for player in players:
        player.think = rng.choice([0, 2, 8])
    beside = [_start(host, size - troubles.count("late")), _trouble_the_host(host)]
    beside += [work for player in players for work in (player.attend(host), _trouble(player))]
    tasks = [asyncio.ensure_future(work) for work in (host.hold(), *beside)]
    try:
        while not tasks[0].done():
            await asyncio.sleep(5)
            for task in filter(asyncio.Future.done, tasks):
                task.result()
    finally:
        programs = [one.program for one in (host, *players) if one.program]
        for task in tasks + programs:
            task.cancel()
        await asyncio.wait(tasks + programs)
    return host, players


def tournament(seed, size=None):
    """What went wrong, and what was survived on the way."""
    size = size or size_for(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("p2pfleet.play.tournament_runner.TournamentClient", Dishonest),
        patch("p2pfleet.system.pool.core_count", lambda: 1),
        patch.dict(os.environ, P2PFLEET_HOME=folder),
    ):
        host, players = simulate(_tournament(seed, size, Path(folder)))
        faults = list(faults_of(host, players, Random(seed)))
    tally = Counter({f"organiser: {event}": times for event, times in host.tally.items()})
    tally += sum((player.tally for player in players), Counter(players=size))
    tally.update(player.trouble for player in players if player.trouble)
    tally.update(f"by {pairing.result.basis}" for pairing in host.tournament.pairings)
    tally["play-offs"] = host.tournament.played_rounds < len(host.tournament.rounds)
    return faults, tally


def _report(seed):
    try:
        return seed, *tournament(seed)
    except Exception as error:
        return seed, [repr(error)], Counter()


if __name__ == "__main__":
    many, first = int(sys.argv[1]), int([*sys.argv, 0][2])
    failed, total = 0, Counter()
    with Pool(core_count(), remember_curve_arithmetic) as pool:
        for seed, faults, tally in pool.imap_unordered(_report, range(first, first + many)):
            total, failed = total + tally, failed + bool(faults)
            print(
                f"seed {seed}, {size_for(seed)} players: {'; '.join(faults) or 'good'}", flush=True
            )
    print(f"{many - failed} of {many} had no fault.\n{dict(total)}")
    sys.exit(bool(failed))
