"""Watchers on the simulated network."""

import asyncio

import pytest

from p2pfleet.failure import Failure
from p2pfleet.model.watching import Projector, earlier_meetings
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.play.events import Answered, Progress
from p2pfleet.play.participant import Say, Wish
from p2pfleet.start.plans import JoinPlan
from p2pfleet.start.watch import watch_all, watch_one
from p2pfleet.store.disk import Disk
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet_protocol.fairplay.verdict import Audit
from tests.app.play.scene import of, scene_test, until
from tests.app.simulation.network import now
from tests.app.simulation.people import Person
from tests.support.duel import HOST, Duel


class Onlooker(Person):
    def __init__(self, scene, number=0):
        super().__init__(scene.air, scene.red.store.home.parent, f"Eye{number}", f"10.2.0.{number}")
        self.party, self.watched = Projector(), None
        self.plan = JoinPlan(((scene.red.card.ip, DEFAULT_PORT),))

    def tell(self, watched, event):
        self.watched = watched
        self.party.note(watched)
        self.events.append(event)

    def watch(self):
        watching = watch_one(self.machine, self.card, self.plan, self, self.tell, None, None)
        return asyncio.ensure_future(watching)

    def watch_all(self):
        self.shelf = WatchedRecords(self.store.home / "seen", Disk())
        return asyncio.ensure_future(watch_all(self.machine, self.card, self.tell, self.shelf.keep))


@scene_test
async def test_by_default_nobody_can_watch(scene):
    scene.start(think=100)
    await until(lambda: scene.red.state)
    with pytest.raises(Failure, match="watchers"):
        await Onlooker(scene).watch()
    await scene.leave()


@scene_test
async def test_a_watcher_who_came_early_sees_a_match_that_takes_no_time(scene):
    scene.red.program = asyncio.ensure_future(scene.red.host(Duel().referee.rules, watchers=True))
    await asyncio.sleep(1)
    watching = (eye := Onlooker(scene)).watch()
    await asyncio.sleep(30)
    await asyncio.gather(scene.blue.join(scene.red), scene.red.program, watching)
    assert (eye.watched.audit.verdict, now() < 36) == ("fair", True)


@scene_test
async def test_a_late_watcher_gets_no_chat_and_follows_a_restart_and_a_rematch(scene):
    scene.start(think=1, watchers=True, rematches=True)
    await until(lambda: len(of(scene.red, Answered)) > 2)
    watching = (eye := Onlooker(scene)).watch()
    await until(lambda: eye.watched)
    scene.blue.controls.send(Say("between us"))
    scene.red.kill()
    await asyncio.sleep(20)
    scene.red.card.ip = "10.0.0.77"
    scene.red.program = asyncio.ensure_future(scene.red.resume(rematches=True))
    for played in (1, 2):
        await until(lambda n=played: eye.events.count(Progress.FINISHED) == n)
        for person in (scene.red, scene.blue):
            person.controls.send(Wish.REMATCH if played == 1 else Wish.LEAVE)
    await asyncio.gather(scene.outcomes(), watching)
    assert of(eye, Answered) == of(scene.blue, Answered)
    assert (eye.watched.score, "between us" in repr(eye.events)) == (scene.blue.state.score, False)


@scene_test
async def test_the_thirty_third_watcher_is_told_that_it_is_full(scene):
    scene.start(think=10**4, watchers=True)
    await until(lambda: scene.red.state)
    eyes = [Onlooker(scene, number) for number in range(33)]
    watching = [eye.watch() for eye in eyes[:32]]
    await until(lambda: all(eye.watched for eye in eyes[:32]))
    with pytest.raises(Failure, match="full"):
        await eyes[32].watch()
    await scene.leave()
    for task in watching:
        task.cancel()


@scene_test
async def test_a_projector_follows_each_game_once_and_keeps_its_record_as_it_grows(scene):
    projecting = (eye := Onlooker(scene)).watch_all()
    scene.red.program = asyncio.ensure_future(scene.red.host(Duel().referee.rules, watchers=True))
    await asyncio.sleep(2)
    scene.blue.think, scene.blue.program = 2, asyncio.ensure_future(scene.blue.join(scene.red))
    await until(lambda: len(of(eye, Answered)) >= 3)
    (path,) = eye.shelf.folder.iterdir()
    assert len(eye.party.tournament().unfinished) == len(eye.party.in_view(now())) == 1
    assert scene.red.state.record.read_bytes().startswith(path.read_bytes())
    await scene.outcomes()
    assert path.read_bytes() == scene.red.state.record.read_bytes()
    assert of(eye, Answered) == of(scene.red, Answered)
    eye.party.earlier = earlier_meetings(eye.shelf.folder)
    assert [line.won for line in eye.party.tournament().table.players] == [1, 0]
    assert eye.party.in_view(now() + 20) == []
    projecting.cancel()


def test_a_shelf_never_loses_what_it_holds(tmp_path):
    shelf, duel = WatchedRecords(tmp_path, Disk()), Duel(first=HOST).play(12)
    path = shelf.keep(Audit(duel.referee))
    assert shelf.keep(Audit(duel.referee.rewound(6))) == path
    parted = Duel(first=HOST).play(6)
    parted.seats[HOST].resign()
    beside = shelf.keep(Audit(parted.referee))
    assert (path.read_bytes(), beside.read_bytes()) == (duel.record, parted.record)
