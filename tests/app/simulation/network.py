"""A seeded network and a fake clock, for running the real lobby, runner, link and store."""

import asyncio
import selectors
from dataclasses import dataclass

from p2pfleet.net.listing import FoundGame
from p2pfleet.net.udp import PortBusy


class _Idle(selectors.SelectSelector):
    """Where a real loop would sleep, time jumps."""

    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and nothing will wake them"
        self.now += timeout
        return []


class FakeClockLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__(_Idle())

    def time(self):
        return self._selector.now


def simulate(work, limit=20_000):
    """Run a coroutine for at most `limit` simulated seconds."""
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        return runner.run(asyncio.wait_for(work, limit))


def now():
    return asyncio.get_running_loop().time()


@dataclass
class Weather:
    loss: float = 0.0
    delay: float = 0.001
    jitter: float = 0.0  # more than the gap between two datagrams reorders them
    duplicate: float = 0.0
    burst: float = 0.0  # the chance that a datagram starts a run of losses


class Air:
    def __init__(self, rng, weather=None):
        self.rng, self.weather = rng, weather or Weather()
        self.cut = set()  # addresses whose datagrams go nowhere
        self.sockets = []
        self.announced = {}
        self.sent = 0
        self._burst_left = 0

    def carry(self, datagram, source, target):
        rng, weather = self.rng, self.weather
        self.sent += 1
        if not self._burst_left and rng.random() < weather.burst:
            self._burst_left = rng.randint(2, 12)
        if self._burst_left:
            self._burst_left -= 1
        elif source[0] not in self.cut and rng.random() >= weather.loss:
            for _ in range(1 + (rng.random() < weather.duplicate)):
                delay = weather.delay + rng.random() * weather.jitter
                asyncio.get_running_loop().call_later(delay, self._land, datagram, source, target)

    def _land(self, datagram, source, target):
        for socket in self.sockets:
            if socket.address == target:
                socket.queue.put_nowait((datagram, source))


class FakeSocket:
    def __init__(self, card, port):
        self.card, self.port, self.queue = card, port, asyncio.Queue()

    @property
    def address(self):
        return self.card.ip, self.port

    async def send(self, datagram, address):
        self.card.step()
        self.card.air.carry(datagram, self.address, address)
        self.card.step()

    async def receive(self):
        return await self.queue.get()

    def close(self):
        self.card.air.sockets.remove(self)


class Card:
    """One machine's connection to the air. Its `ip` may change at any time."""

    send_error = None

    def __init__(self, air, ip, step=lambda: None):
        self.air, self.ip, self.step = air, ip, step

    async def open(self, port):
        socket = FakeSocket(self, port or self.air.rng.randrange(30_000, 60_000))
        if any(other.address == socket.address for other in self.air.sockets):
            raise PortBusy("The port is in use.")
        self.air.sockets.append(socket)
        return socket

    async def resolve(self, address):
        return [address]

    def own_addresses(self):
        return [self.ip]

    async def announce(self, port, game, listing, on_ready):
        entry = self.air.announced[game] = self, port, listing
        on_ready()
        try:
            await asyncio.Event().wait()
        finally:
            if self.air.announced.get(game) is entry:
                del self.air.announced[game]

    async def browse(self, on_change):
        games = []
        while True:
            await asyncio.sleep(0.1)
            found = [
                FoundGame(game, listing, ((card.ip, port),))
                for game, (card, port, listing) in self.air.announced.items()
                if listing and card.ip not in self.air.cut
            ]
            if found != games:
                on_change(games := found)

    async def locate(self, game):
        await asyncio.sleep(0.1)
        if self.air.cut or game not in self.air.announced:
            return []
        card, port, _ = self.air.announced[game]
        return [(card.ip, port)]
