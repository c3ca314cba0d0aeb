"""Watchers on the simulated network."""

import asyncio
import errno
import gc
import re
import weakref
from pathlib import Path

import pytest

from p2pfleet.failure import Failure
from p2pfleet.play.events import Answered, Progress
from p2pfleet.play.participant import Say, Wish
from p2pfleet.store import watched_records
from p2pfleet.store.disk import Disk
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet_protocol.fairplay.verdict import Audit
from tests.app.play.onlooker import Onlooker
from tests.app.play.scene import of, scene_test, until
from tests.app.simulation.network import now
from tests.support.duel import GUEST, HOST, Duel
from tests.support.records import ONE_SHIP, won_by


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
    (path,) = eye.kept.folder.iterdir()
    assert len(eye.projector.in_view(now())) == 1
    await until(lambda: eye.projector.standings.divisions[0].unfinished)
    assert scene.red.state.record.read_bytes().startswith(path.read_bytes())
    await scene.outcomes()
    assert path.read_bytes() == scene.red.state.record.read_bytes()
    assert of(eye, Answered) == of(scene.red, Answered)
    await asyncio.sleep(1)
    assert [line.won for line in eye.projector.standings.divisions[0].table.players] == [1, 0]
    assert eye.projector.in_view(now() + 20) == []
    projecting.cancel()


def test_a_folder_of_watched_records_never_loses_what_it_holds(tmp_path):
    folder, duel = WatchedRecords(tmp_path, Disk()), Duel(first=HOST).play(12)
    path = folder.keep(Audit(duel.referee))
    assert folder.keep(Audit(duel.referee.rewound(6))) == path
    parted = Duel(first=HOST).play(6)
    parted.seats[HOST].resign()
    beside = folder.keep(Audit(parted.referee))
    assert (path.read_bytes(), beside.read_bytes()) == (duel.record, parted.record)


@scene_test
async def test_the_projectors_table_follows_its_folder_and_says_when_it_is_still_counting(scene):
    folder = (eye := Onlooker(scene)).store.home / "seen"
    folder.mkdir()
    for seed in range(40):
        (folder / f"{seed}.fleet").write_bytes(won_by(HOST, seed, format=1).record)
    projecting, shown = eye.watch_all(), []

    def counted():
        standings = eye.projector.standings
        shown.append((len(standings.divisions[0].matches), standings.uncounted))

    eye.projector.on_change = counted
    await asyncio.sleep(1)
    (folder / "0.fleet").unlink()
    await asyncio.sleep(3)
    (folder / "late.fleet").write_bytes(won_by(GUEST, 99).record)
    await asyncio.sleep(3)
    assert shown == [(0, 40), (32, 8), (40, 0), (39, 0), (40, 0)]
    projecting.cancel()


async def play_a_series(scene, matches, after_each=lambda: asyncio.sleep(0)):
    for played in range(1, matches + 1):
        await until(lambda n=played: scene.blue.events.count(Progress.FINISHED) == n)
        await after_each()
        for person in (scene.red, scene.blue) if played < matches else ():
            person.controls.send(Wish.REMATCH)


@scene_test
async def test_a_projector_that_was_cut_off_across_a_rematch_catches_up(scene):
    projecting = (eye := Onlooker(scene)).watch_all()
    scene.start(think=0.5, watchers=True, rematches=True)
    await until(lambda: of(eye, Answered))
    scene.air.cut, eye.card.ip = {"10.2.0.99"}, "10.2.0.99"
    await asyncio.gather(play_a_series(scene, 2), asyncio.sleep(70))
    scene.air.cut = set()
    await asyncio.sleep(20)
    kept = {path.read_bytes() for path in eye.kept.folder.iterdir()}
    assert kept == {path.read_bytes() for path in scene.red.store.record_files()}
    await scene.leave()
    projecting.cancel()


@scene_test
async def test_a_host_and_a_projector_let_go_of_finished_matches(scene):
    projecting, first = (eye := Onlooker(scene)).watch_all(), []

    async def forget():
        await asyncio.sleep(3)
        if not first:
            first.extend(weakref.ref(one.audit.referee.chain) for one in (eye.watched, red.state))
        red.events.clear()
        assert len(eye.projector.in_view(now())) == 1  # each gives way to its rematch

    red = scene.red
    scene.start(ONE_SHIP, watchers=True, rematches=True)
    await play_a_series(scene, 10, forget)
    gc.collect()
    assert ([one() for one in first], len(list(eye.kept.folder.iterdir()))) == ([None] * 2, 10)
    await scene.leave()
    projecting.cancel()


def test_a_growing_record_is_written_once(tmp_path, monkeypatch):
    written, disk, duel = [], Disk(), Duel(first=HOST).play()
    for owner, name, at in ((disk, "extend", 2), (watched_records, "write_file", 1)):

        def counting(*given, write=getattr(owner, name), at=at, **others):  # noqa: B008
            written.append(len(given[at]))
            write(*given, **others)

        monkeypatch.setattr(owner, name, counting)
    folder = WatchedRecords(tmp_path, disk)
    for entries in (2, 3, 9, 10, len(duel.raws), 5):
        path = folder.keep(Audit(duel.referee.rewound(entries)))
    assert (path.read_bytes(), sum(written)) == (duel.record, len(duel.record))


def test_a_folder_that_cannot_be_written_is_refused_at_the_start(tmp_path, monkeypatch):
    def read_only(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "write_bytes", read_only)
    with pytest.raises(Failure, match=r"Read-only file system\. Give another folder\.$"):
        WatchedRecords(tmp_path, Disk())


@scene_test
async def test_a_projector_whose_disk_fills_goes_on_and_saves_when_there_is_room(
    scene, monkeypatch
):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    projecting = (eye := Onlooker(scene)).watch_all()
    scene.start(think=1, watchers=True)
    await until(lambda: of(eye, Answered))
    with monkeypatch.context() as patch:
        patch.setattr(eye.disk, "extend", full)
        await scene.outcomes()
        await asyncio.sleep(30)
        assert [line.won for line in eye.projector.standings.divisions[0].table.players] == [1, 0]
        assert re.match("Not saved yet: Red vs Blue. .*No space", eye.projector.warning)
    await asyncio.sleep(3)
    (path,) = eye.kept.folder.iterdir()
    assert (path.read_bytes(), eye.projector.warning) == (scene.red.state.record.read_bytes(), "")
    projecting.cancel()
