"""The clock that leaves out sleep, and the loop that every command runs on."""

import asyncio
from math import inf

import pytest

from p2pfleet.cli.terminal import run
from p2pfleet.play.participant import Machine
from p2pfleet.system import awake
from p2pfleet.system.awake import TICK, AwakeClock


@pytest.mark.parametrize(("steady", "counts"), [(3600, TICK), (0.25, 0.25)])
def test_an_hours_sleep_is_noticed_and_left_out_whether_the_system_counts_it_or_not(steady, counts):
    system = {"steady": 0, "date": 0}
    clock = AwakeClock(lambda: system["steady"], lambda: system["date"])
    system.update(steady=1, date=-50)  # setting the date back is no sleep
    assert (clock.now(), clock.woke_at) == (1, -inf)
    system.update(steady=1 + steady, date=3600)
    assert (clock.now(), clock.woke_at) == (1 + counts, 1 + counts)


def test_a_commands_timers_and_its_machine_go_by_that_clock(monkeypatch):
    system = [0]
    monkeypatch.setattr(awake, "AwakeClock", lambda: AwakeClock(lambda: system[0], lambda: 0))

    async def stopped_for_an_hour():
        machine = Machine(None)
        async with asyncio.timeout(10):
            system[0] = 3600
            for _ in range(3):
                await asyncio.sleep(0)
        return machine.now(), machine.woke_at()

    assert run(stopped_for_an_hour()) == (TICK, TICK)
