"""What a full gallery costs the players."""

import asyncio
import multiprocessing
import select
import socket
import time
from secrets import token_bytes
from statistics import median, quantiles

from p2pfleet_protocol.link.endpoint import Connected
from p2pfleet_protocol.link.gallery import MAX_WATCHERS
from p2pfleet_protocol.link.watcher import WatcherLink
from p2pfleet_protocol.session.watcher import Watcher
from tests.benchmarks.figures import figure
from tests.benchmarks.network import real_shots

STALLED, FLOODING = 8, 4
FLOOD = 500  # datagrams a second from each flooder
LONGEST = 60  # seconds


def _gallery(port, full):
    """They take all that comes but judge none of it: real ones have processors of their own.

    A stalled one keeps its place but acknowledges nothing.
    """
    links = {}
    for _ in range(MAX_WATCHERS):
        sock = socket.socket(type=socket.SOCK_DGRAM)
        sock.bind(("127.0.0.1", 0))
        links[sock] = WatcherLink(token_bytes, [("127.0.0.1", port)], None)
    stalled, flooding = list(links)[:STALLED], list(links)[-FLOODING:]
    began = flooded_at = time.monotonic()
    while (now := time.monotonic()) < began + LONGEST:
        for sock in select.select(links, [], [], 1 / FLOOD)[0]:
            datagram, source = sock.recvfrom(2000)
            if not (sock in stalled and links[sock].connection and full.is_set()):
                links[sock].receive(datagram, source, now)
        for sock, link in links.items():
            if any(isinstance(event, Connected) for event in link.events()):
                link.send(Watcher().connect()[0].message)
            if link.due() <= now or link.connection:
                for datagram in link.poll(now):
                    sock.sendto(*datagram)
        if all(link.connection for link in links.values()):
            full.set()
        if full.is_set() and now - flooded_at >= 1 / FLOOD:
            flooded_at = now
            for sock in flooding:
                links[sock].send(token_bytes(200))
                sock.sendto(token_bytes(1000), ("127.0.0.1", port))


def _watched_shots(folder):
    spawn = multiprocessing.get_context("spawn")
    full, started = spawn.Event(), []

    async def fill(port):
        started.append(spawn.Process(target=_gallery, args=(port, full), daemon=True))
        started[0].start()
        assert await asyncio.to_thread(full.wait, LONGEST)

    try:
        return asyncio.run(real_shots(folder, True, fill))
    finally:
        for process in started:
            process.kill()


def figures(folder):
    alone, watched = [], []
    for number in range(3):
        alone += asyncio.run(real_shots(folder / f"alone{number}"))
        watched += _watched_shots(folder / f"watched{number}")
    slow = [quantiles(times, n=10)[-1] * 1e3 for times in (watched, alone)]
    detail = "{:.2f} ms and {:.2f} ms; ".format(*(median(t) * 1e3 for t in (watched, alone)))
    detail += "90th pct {:.2f} and {:.2f}".format(*slow)
    ratio = median(watched) / median(alone)
    yield figure("A shot with 32 watchers / with none, median", ratio, "x", 1.5, detail)
