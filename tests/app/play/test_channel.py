"""The driver of a channel."""

import asyncio
import threading
from math import inf

from p2pfleet.play.channel import ChannelDriver, LocalChannel
from p2pfleet.play.participant import Machine
from p2pfleet.system.background import queue_for_threads
from p2pfleet_protocol.link.endpoint import Received
from tests.app.simulation.network import now, simulate
from tests.support.programs import PATIENCE


class Flooded(LocalChannel):
    flushes = 0

    def events(self):
        return [Received(b"more")]

    def due(self):
        return -inf

    async def flush(self):
        self.flushes += 1
        assert self.flushes < 100, "the driver spins"


def test_slow_work_is_not_starved_by_a_channel_that_always_has_more():
    def in_two_seconds(work):
        return asyncio.ensure_future(asyncio.sleep(2, work()))

    async def scene():
        machine = Machine(None, now=now, aside=in_two_seconds)
        return await ChannelDriver(machine, Flooded(b""), asyncio.Event()).aside(lambda: "done")

    assert simulate(scene()) == "done"


async def test_work_that_waits_for_a_thread_is_dropped_when_its_driver_stops():
    queue, released, done = queue_for_threads(1), threading.Event(), []
    busy = queue(lambda: released.wait(PATIENCE))
    driver = ChannelDriver(Machine(None, aside=queue), LocalChannel(b""), asyncio.Event())
    waiting = asyncio.ensure_future(driver.aside(lambda: done.append("unwanted")))
    await asyncio.sleep(0)
    waiting.cancel()
    await asyncio.wait([waiting])
    released.set()
    await asyncio.gather(busy, queue(lambda: done.append("wanted")))
    assert done == ["wanted"]
