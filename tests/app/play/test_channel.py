"""The driver of a channel."""

import asyncio
from math import inf

from p2pfleet.play.channel import ChannelDriver, LocalChannel
from p2pfleet.play.participant import Machine
from p2pfleet_protocol.link.endpoint import Received
from tests.app.simulation.network import now, simulate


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
