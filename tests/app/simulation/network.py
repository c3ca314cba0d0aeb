"""A seeded network and a fake clock, for running the real lobby, runner, link and store."""

import asyncio
import selectors
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass

from p2pfleet.net.listing import FoundGame
from p2pfleet.net.udp import PortBusy
from p2pfleet.system.awake import AwakeClock

LAPTOP = ContextVar("the laptop on which a task runs", default=None)


class _Idle(selectors.SelectSelector):
    """Where a real loop would sleep, time jumps."""

    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and nothing will wake them"
        self.now += timeout
        return []


class FakeClockLoop(asyncio.SelectorEventLoop):
    """A task on a `Laptop` goes by that laptop's clock, and stands still while it sleeps."""

    def __init__(self):
        super().__init__(_Idle())

    def true_time(self):
        return self._selector.now

    def time(self):
        return laptop.clock.now() if (laptop := LAPTOP.get()) else self.true_time()

    def call_soon(self, callback, *args, context=None):
        laptop = LAPTOP.get() if context is None else context.get(LAPTOP)
        if laptop:
            return super().call_soon(laptop.when_awake, callback, args, context=context)
        return super().call_soon(callback, *args, context=context)

    def call_at(self, when, callback, *args, context=None):
        if laptop := LAPTOP.get():
            return _LaptopTimer(self, laptop, when, callback, args)
        return super().call_at(when, callback, *args, context=context)

    def call_later(self, delay, callback, *args, context=None):
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_in_true_seconds(self, delay, callback, *args, context=None):
        when = self.true_time() + delay
        return super().call_at(when, callback, *args, context=context or Context())


class _LaptopTimer:
    def __init__(self, loop, laptop, when, callback, args):
        self._loop, self._laptop, self._when, self._call = loop, laptop, when, (callback, *args)
        self._cancelled = False
        self._wait()

    def _wait(self):
        left = self._when - self._laptop.clock.now()
        self._handle = self._loop.call_in_true_seconds(
            left, self._laptop.when_awake, self._ring, (), context=copy_context()
        )

    def _ring(self):
        if self._cancelled:
            return
        if self._laptop.clock.now() < self._when - 1e-6:
            self._wait()
        else:
            self._loop.call_soon(lambda: self._cancelled or self._call[0](*self._call[1:]))

    def cancel(self):
        self._cancelled = True
        self._handle.cancel()


class Laptop:
    """A computer that can sleep, with the program's real clock on top of its own two."""

    def __init__(self):
        self._loop = loop = asyncio.get_running_loop()
        self.asleep, self.offline_until = False, 0
        self._uncounted, self._held = 0, []
        self.clock = AwakeClock(lambda: loop.true_time() - self._uncounted, loop.true_time)
        (context := Context()).run(LAPTOP.set, self)
        context.run(self.clock.keep_reading, loop)

    @property
    def online(self):
        return self._loop.true_time() >= self.offline_until

    def when_awake(self, callback, args):
        if self.asleep:
            self._held.append((callback, args, copy_context()))
        else:
            callback(*args)

    async def sleep(self, seconds, counted, offline=None):
        """`counted`: by its monotonic clock, as on Windows. Its network is down meanwhile and for
        `offline` seconds more; with None, datagrams wait, as for a program that is only stopped.
        """
        began, self.asleep = self._loop.true_time(), True
        if offline is not None:
            self.offline_until = began + seconds + offline
        try:
            await asyncio.sleep(seconds)
        finally:
            self._uncounted += 0 if counted else self._loop.true_time() - began
            held, self._held, self.asleep = self._held, [], False
            for callback, args, context in held:
                self._loop.call_soon(callback, *args, context=context)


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
        self.reached_at = {}  # by machine: when a datagram from another last got there
        self.sent = 0
        self._burst_left = 0

    def carry(self, datagram, source, target, machine=None):
        rng, weather = self.rng, self.weather
        self.sent += 1
        if not self._burst_left and rng.random() < weather.burst:
            self._burst_left = rng.randint(2, 12)
        if self._burst_left:
            self._burst_left -= 1
        elif source[0] not in self.cut and rng.random() >= weather.loss:
            for _ in range(1 + (rng.random() < weather.duplicate)):
                delay = weather.delay + rng.random() * weather.jitter
                loop = asyncio.get_running_loop()
                loop.call_in_true_seconds(delay, self._land, datagram, source, target, machine)

    def _land(self, datagram, source, target, sender):
        for socket in self.sockets:
            if socket.address == target and socket.card.online:
                if (machine := socket.card.machine) is not sender:
                    if machine.isolated or (sender and sender.isolated):
                        continue
                    self.reached_at[machine] = asyncio.get_running_loop().true_time()
                socket.queue.put_nowait((datagram, source))


class FakeSocket:
    def __init__(self, card, port):
        self.card, self.port, self.queue = card, port, asyncio.Queue()

    @property
    def address(self):
        return self.card.ip, self.port

    async def send(self, datagram, address):
        self.card.step()
        if self.card.online:
            self.card.air.carry(datagram, self.address, address, self.card.machine)
        self.card.step()

    async def receive(self):
        return await self.queue.get()

    def close(self):
        self.card.air.sockets.remove(self)


class Card:
    """One machine's connection to the air. Its `ip` may change at any time."""

    send_error = laptop = None
    isolated = False  # it reaches no other machine, though its own programs reach each other

    def __init__(self, air, ip, step=lambda: None):
        self.air, self.ip, self.step = air, ip, step
        self.machine = self  # the card that stands for the machine, if several programs share one

    @property
    def online(self):
        return not self.laptop or self.laptop.online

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
