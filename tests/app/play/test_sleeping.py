"""Time that a program did not run counts against nobody."""

import asyncio

import pytest

from p2pfleet.play.events import Answered, Progress
from p2pfleet.play.participant import Wish
from p2pfleet.store.notes import load_notes
from tests.app.play.onlooker import Onlooker
from tests.app.play.scene import Scene, of, tossed, until
from tests.app.simulation.network import now, simulate
from tests.support.duel import GUEST, HOST, SMALL

SLEEPS = {
    "on Windows": {"counted": True, "offline": 8},
    "elsewhere": {"counted": False, "offline": 8},
    "stopped": {"counted": True},
}


def each_kind_of_sleep(test):
    @pytest.mark.parametrize("kind", SLEEPS)
    def run(tmp_path, kind):
        async def scripted():
            scene = Scene(tmp_path)
            scene.red.use_a_laptop()
            scene.blue.use_a_laptop()
            await test(scene, lambda person, seconds: person.laptop.sleep(seconds, **SLEEPS[kind]))

        simulate(scripted(), limit=3000)

    return run


@each_kind_of_sleep
async def test_a_player_who_slept_has_the_rest_of_their_turn(scene, sleep):
    await tossed(scene, first=HOST, clock=10)
    await asyncio.sleep(7)
    await sleep(scene.red, 25)
    await until(lambda: scene.red.laptop.online)
    await asyncio.sleep(2)
    assert Progress.TIME_UP not in scene.red.events
    await asyncio.sleep(4)
    assert (len(of(scene.blue, Answered)), Progress.OVERDUE in scene.blue.events) == (1, False)
    await scene.leave()


@each_kind_of_sleep
async def test_a_seat_that_slept_does_not_say_that_its_opponent_left(scene, sleep):
    await tossed(scene, first=GUEST, clock=10)
    await sleep(scene.red, 25)
    await until(lambda: of(scene.red, Answered) or scene.red.program.done())
    assert Progress.OVERDUE not in scene.red.events
    assert not load_notes(scene.red.state.record).saw_leave
    await scene.leave()


@each_kind_of_sleep
async def test_an_opponent_who_came_back_during_the_sleep_has_time_to_be_heard(scene, sleep):
    await tossed(scene, first=GUEST, clock=10)
    scene.blue.kill()
    await asyncio.sleep(72)  # of the 74 after which they are overdue
    scene.blue.launch(scene.blue.resume())
    await sleep(scene.red, 25)
    await until(lambda: of(scene.red, Answered) or scene.red.program.done())
    assert Progress.OVERDUE not in scene.red.events
    await scene.leave()


@each_kind_of_sleep
async def test_a_timeout_does_not_give_up_on_a_live_host(scene, sleep):
    scene.red.think = 60
    scene.red.launch(scene.red.host(SMALL))
    scene.blue.launch(scene.blue.join(scene.red, match_timeout=10))
    await asyncio.sleep(9)
    sleeping = asyncio.ensure_future(sleep(scene.blue, 100))
    scene.red.think = 0
    await sleeping
    assert [outcome.state.audit.verdict for outcome in await scene.outcomes()] == ["fair"] * 2


@each_kind_of_sleep
async def test_a_host_who_slept_waits_out_the_rest_of_its_timeout_and_no_more(scene, sleep):
    scene.red.launch(scene.red.host(SMALL, lobby_timeout=60))
    await asyncio.sleep(20)
    await sleep(scene.red, 1000)
    assert ((await scene.red.program).timed_out, round(now(), -1)) == (True, 1060)


@each_kind_of_sleep
async def test_a_projector_that_slept_across_a_rematch_catches_up(scene, sleep):
    (eye := Onlooker(scene)).use_a_laptop()
    projecting = eye.watch_all()
    scene.start(think=0.5, watchers=True, rematches=True)
    await until(lambda: of(eye, Answered))
    sleeping = asyncio.ensure_future(sleep(eye, 70))
    await until(lambda: Progress.FINISHED in scene.red.events and scene.blue.state.audit.over)
    for person in (scene.red, scene.blue):
        person.controls.send(Wish.REMATCH)
    await until(lambda: scene.red.events.count(Progress.FINISHED) == 2)
    assert not sleeping.done()
    await sleeping
    await asyncio.sleep(20)
    kept = {path.read_bytes() for path in eye.kept.folder.iterdir()}
    assert kept == {path.read_bytes() for path in scene.red.store.record_files()}
    await scene.leave()
    projecting.cancel()
