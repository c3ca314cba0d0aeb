"""Joining in a crowded room: `python -m tests.benchmarks.crowd [--joins N] [--busy N]`. Needs root.

Every machine is a network namespace on one switch. All hosts use one code and one port, and all
have 172.17.0.1 on a bridge of their own, so only the link can keep a guest out of the wrong game.
One host is on the guest's own machine, and two other machines search all the time. Hosts are
forks that run `host_match`; each guest is the real command in a new process.

Run it on a quiet machine. Every host parses every answer, so one search costs the 70 hosts about
2 s of processor time in all, and hosts that get too little answer too late to be listed.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

from p2pfleet.net import discovery  # noqa: F401 - loaded once, before the forks
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Hosting, Seated
from p2pfleet.play.participant import Controls, Machine, Participant, Wish
from p2pfleet.start import finding
from p2pfleet.start.network import host_match
from p2pfleet.store.folder import Store
from p2pfleet_protocol.session.offers import Terms
from tests.app.net.namespaces import switched_boxes
from tests.benchmarks.figures import figure
from tests.support.duel import SMALL
from tests.support.programs import PATIENCE, wait_until

CODE, CROWDS, SEARCHERS, LONE_JOINS = "123456", (2, 10, 70), 2, 10
_LONGEST = 3600  # seconds after which a fork ends, whatever has become of its parent


class Host:
    """Hosts again as soon as a guest has been seated."""

    def __init__(self, box, name):
        self.box, self.name = box, name
        self.games = multiprocessing.get_context("fork").Value("i")  # how many it has opened
        self.guests = 0

    async def run(self):
        machine = Machine(Store(self.box.home / self.name))
        while True:
            self.controls = Controls()
            side = Participant(self.name, self, self, self.controls)
            await host_match(machine, Lan(None), side, Terms(SMALL), CODE, None)

    async def place(self, rules):
        await asyncio.Event().wait()

    def show(self, event):
        if isinstance(event, Hosting):
            self.games.value += 1
        elif isinstance(event, Seated):
            self.controls.send(Wish.LEAVE)


async def search():
    rng = Random()
    while True:
        await finding.find_games(Lan(None), finding.GLANCE, lambda listing: True)
        await asyncio.sleep(rng.uniform(0, 6))


async def spin():
    while True:
        sum(range(10**6))
        await asyncio.sleep(0)


@contextmanager
def forked(box, work):
    def run():
        with box.inside():
            asyncio.run(asyncio.wait_for(work(), _LONGEST))

    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


@contextmanager
def room(folder, crowd, busy):
    """Gives the guest's machine and the hosts. A lone host is on another machine."""
    with switched_boxes(folder, 1 + crowd + SEARCHERS) as (guest, *boxes), ExitStack() as running:
        for box in (guest, *boxes):
            box.add_adapter("docker0", "172.17.0.1/16")
        places = [guest, *boxes[1:crowd]] if crowd > 1 else boxes[:1]
        hosts = [Host(box, f"Host{number}") for number, box in enumerate(places)]
        for host in hosts:
            running.enter_context(forked(host.box, host.run))
        for box in boxes[crowd:]:
            running.enter_context(forked(box, search))
        for _ in range(busy):
            running.enter_context(forked(guest, spin))
        yield guest, hosts


def join(box, hosts, wanted, *, by_name):
    """How it went, and the seconds until the guest was seated."""
    wait_until(lambda: all(host.games.value > host.guests for host in hosts))
    began = time.perf_counter()
    guest = box.start("join", *[wanted.name.lower()] * by_name, "--code", CODE, "--name", "Guest")

    def said(pattern):
        wait_until(lambda: re.search(pattern, guest.out) or guest.process.poll() is not None)
        return re.search(pattern, guest.out)

    try:
        outcome = "right"
        if len(hosts) > 1 and not by_name:
            if not (first := said("Which game|Joining")):
                return "failed", None
            if first[0] == "Joining":
                return "unasked", None
            listed = {name: n for n, name in re.findall(r"(\d+)\W+(Host\d+) at", guest.out)}
            outcome = "right" if len(listed) == len(hosts) else "short list"
            wanted = next(host for host in (wanted, *hosts) if host.name in listed)
            guest.type(f"{listed[wanted.name]}\n")
        if not (seated := said(r"against (Host\d+)")):
            print(guest.err, file=sys.stderr)
            return "failed", None
        seconds = time.perf_counter() - began
        (host,) = (host for host in hosts if host.name == seated[1])
        host.guests += 1
        wait_until(lambda: host.games.value > host.guests)
        return outcome if host is wanted else "wrong", seconds
    finally:
        guest.kill()


def trial(folder, joins=200, busy=None):
    busy, rng, met = os.cpu_count() if busy is None else busy, Random(0), []
    with room(folder, 1, busy=0) as (box, hosts):
        lone = [join(box, hosts, hosts[0], by_name=False) for _ in range(LONE_JOINS)]
    times = [seconds or PATIENCE for _, seconds in lone]
    detail = f"median {statistics.median(times):.2f} s of {LONE_JOINS}"
    met.append(figure("Start of `join` to seated, lone host, slowest", max(times), "s", 2, detail))
    for at, crowd in enumerate(CROWDS):
        with room(folder, crowd, busy) as (box, hosts):
            rounds = range(at, joins, len(CROWDS))
            results = [join(box, hosts, rng.choice(hosts), by_name=n % 4 == 3) for n in rounds]
        counts = Counter(outcome for outcome, _ in results)
        median = statistics.median(seconds or PATIENCE for _, seconds in results)
        detail = f"{dict(counts)}, median {median:.1f} s, load {os.getloadavg()[0]:.1f}"
        what = f"Joins among {crowd} hosts that went amiss, of {len(results)}"
        met.append(figure(what, len(results) - counts["right"], "", 0, detail))
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--joins", type=int, default=200)
    parser.add_argument("--busy", type=int, help="processes that only spin; default: one a core")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not all(trial(Path(scratch), **vars(parser.parse_args()))))
