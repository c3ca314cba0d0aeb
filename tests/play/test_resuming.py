"""Taking a match up again, on the simulated network."""

import asyncio
import errno
import os

import pytest

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.play import runner
from p2pfleet.play.controls import Wish
from p2pfleet.play.events import Answered, Contact, Progress
from p2pfleet.start import saved
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.session.messages import Sync
from tests.play.scene import contacts, cut_off_whoever_finishes_first, of, scene_test, until
from tests.simulation.network import now
from tests.support.duel import GUEST, HOST


@scene_test
async def test_a_resumed_rematch_keeps_the_series_score(scene):
    scene.start(rematches=True, think=1)
    await until(lambda: all(Progress.FINISHED in p.events for p in (scene.red, scene.blue)))
    first = scene.red.table
    for person in (scene.red, scene.blue):
        person.controls.send(Wish.REMATCH)
    await until(lambda: scene.red.table is not first and scene.red.table.referee.battle)
    await scene.leave()
    red, _ = await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert sum(red.table.score.values()) == 2


@scene_test
async def test_the_side_that_kept_running_needs_no_action_even_the_next_day(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    scene.red.kill()
    await asyncio.sleep(1500)
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [found.verdict for found in scene.blue.audits()] == ["fair"]


@scene_test
async def test_a_resumed_match_acts_on_each_decision_at_once(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    await scene.leave()
    scene.red.think = scene.blue.think = 0
    began = now()
    await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert now() - began < 1


@scene_test
async def test_a_guest_can_be_given_the_new_address_where_discovery_fails(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    await scene.leave()
    scene.red.card.ip = "10.9.9.9"

    async def blocked(*_):
        raise OSError

    scene.red.card.announce = scene.blue.card.locate = blocked
    hosting = asyncio.ensure_future(scene.red.resume())
    assert (await scene.blue.resume(match_timeout=30)).timed_out
    await asyncio.gather(hosting, scene.blue.resume(address=("10.9.9.9", DEFAULT_PORT)))
    assert [found.verdict for found in scene.blue.audits()] == ["fair"]


@scene_test
async def test_an_unconfirmed_last_entry_can_be_delivered_but_is_not_offered(scene):
    first = cut_off_whoever_finishes_first(scene)
    scene.start()
    await until(lambda: first)
    loser, winner, at = first[0], ({scene.red, scene.blue} - {first[0]}).pop(), now()
    assert (await loser.program).undelivered
    assert now() - at < 7
    assert loser.unfinished() == []
    scene.air.cut = set()
    stem = saved.candidates(loser.store, loser.table.record.stem[:6])[0].stem
    await asyncio.gather(loser.resume(stem), winner.program)
    assert [found.verdict for found in winner.audits()] == ["fair"]
    assert loser.store.secret_files() == []


@scene_test
async def test_a_discarded_match_keeps_its_record(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    await scene.leave()
    record = saved.discard(scene.red.store, scene.red.unfinished()[0].stem)
    assert (scene.red.unfinished(), scene.red.store.record_files()) == ([], [record])


@scene_test
async def test_a_full_disk_stops_play_before_anything_unsaved_is_sent(scene, monkeypatch):
    scene.start(CLASSIC, think=1)
    await until(lambda: len(of(scene.red, Answered)) > 3)
    real_sync, record = os.fsync, scene.red.table.record.stat().st_ino

    def full(descriptor):
        if (
            os.fstat(descriptor).st_ino == record
            and scene.red.table.referee.chain.entries[-1].seat is HOST
        ):
            raise OSError(errno.ENOSPC, "No space left on device")
        real_sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        failure = (await scene.red.program).failure
    assert "No space left on device" in failure.sentence
    (ours,), (theirs,) = scene.red.audits(), scene.blue.audits()
    assert (ours.verdict, ours.referee.chain.head) == ("incomplete", theirs.referee.chain.head)
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [found.verdict for found in scene.red.audits()] == ["fair"]


@scene_test
async def test_a_seat_resumed_from_an_old_copy_catches_up_before_it_signs(scene):
    scene.start(CLASSIC, think=1)
    await until(lambda: len(of(scene.red, Answered)) > 2)
    old = scene.red.table.record.read_bytes()
    await until(lambda: len(of(scene.red, Answered)) > 12)
    scene.red.kill()
    await asyncio.sleep(1)
    scene.red.table.record.write_bytes(old)
    scene.red.think = 0
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [found.verdict for found in scene.blue.audits()] == ["fair"]


@scene_test
async def test_a_host_that_crashes_after_offering_a_rematch_resumes_it(scene):
    scene.start(rematches=True)
    await until(lambda: all(Progress.FINISHED in p.events for p in (scene.red, scene.blue)))
    await asyncio.sleep(1)
    scene.blue.controls.send(Wish.REMATCH)
    await asyncio.sleep(1)
    scene.air.cut = {scene.red.card.ip}
    scene.red.controls.send(Wish.REMATCH)
    await until(scene.red.store.secret_files)
    scene.red.kill()
    await asyncio.sleep(1)
    scene.air.cut = set()
    await scene.red.resume()
    assert [found.verdict for found in scene.red.audits()] == ["fair", "fair"]
    scene.blue.kill()


@scene_test
async def test_a_guest_that_accepts_and_leaves_at_once_can_still_resume(scene):
    scene.air.weather.delay = 0.05
    scene.blue.on_event = lambda event: scene.air.cut.add(scene.blue.card.ip)
    scene.start()
    await until(lambda: scene.blue.table)
    scene.blue.kill()
    await asyncio.sleep(1)
    scene.air.cut = set()
    scene.blue.on_event = lambda event: (
        getattr(event, "contact", None) is Contact.CONNECTED
        and scene.blue.controls.send(Wish.LEAVE)
    )
    await scene.blue.resume()
    scene.blue.on_event = lambda event: None
    await asyncio.gather(scene.blue.resume(), scene.red.program)
    assert [found.verdict for found in scene.red.audits()] == ["fair"]


def claiming_to_be_ahead(monkeypatch, liar):
    send = runner.Runner._send

    def lying(self, message):
        false = isinstance(message, Sync) and self._side.name == liar.name
        send(self, Sync(10**6, bytes([1]) * 32) if false else message)

    monkeypatch.setattr(runner.Runner, "_send", lying)


@scene_test
async def test_a_false_claim_to_be_ahead_does_not_stop_a_running_seat(scene, monkeypatch):
    scene.start(think=1)
    await until(lambda: of(scene.red, Answered))
    claiming_to_be_ahead(monkeypatch, scene.blue)
    scene.red.think, scene.air.cut = 30, {scene.red.card.ip}
    await asyncio.sleep(5)
    scene.air.cut, entries = set(), len(scene.red.table.referee.chain)
    await asyncio.sleep(60)
    assert scene.red.table.referee.owed is not HOST or len(scene.red.table.referee.chain) > entries
    await scene.leave()


@scene_test
async def test_a_false_claim_to_be_ahead_counts_as_silence_for_a_resumed_seat(scene, monkeypatch):
    scene.start(think=1)
    await until(lambda: of(scene.red, Answered))
    scene.red.kill()
    await asyncio.sleep(1)
    claiming_to_be_ahead(monkeypatch, scene.blue)
    assert (await scene.red.resume(match_timeout=20)).timed_out
    assert contacts(scene.red)[-1] is Contact.WAITING
    scene.blue.kill()


@scene_test
async def test_two_versions_from_an_old_copy_come_to_light_at_the_next_sync(scene):
    scene.start(CLASSIC, first=HOST, think=1)
    await until(lambda: len(of(scene.red, Answered)) == 4)
    await scene.leave()
    referee = Referee()
    for entry in scene.red.table.referee.chain.entries[:6]:
        referee.take(entry.raw)
    other = scene.red.table.knowledge(HOST).unshot()[0]
    Signer(HOST, scene.red.store.identity(), referee).shoot((other,))
    scene.red.table.record.write_bytes(record_of(entry.raw for entry in referee.chain.entries))
    await asyncio.gather(scene.red.resume(match_timeout=9), scene.blue.resume())
    assert [(v.by, v.kind) for v in scene.blue.audits()[0].violations] == [(HOST, "two-versions")]


@scene_test
async def test_secrets_that_do_not_open_the_commitment_sign_nothing(scene):
    scene.start(think=1)
    await until(lambda: scene.red.table)
    (path,) = scene.red.store.secret_files()
    before_placing = path.read_bytes()
    await until(lambda: of(scene.red, Answered))
    await scene.leave()
    path.write_bytes(before_placing)
    scene.blue.program = asyncio.ensure_future(scene.blue.resume())
    assert "not the one committed" in (await scene.red.resume()).failure.sentence
    assert not scene.red.audits()[0].violations
    scene.blue.kill()


@scene_test
async def test_a_match_is_not_resumed_under_another_key(scene):
    scene.start(think=1)
    await until(lambda: of(scene.red, Answered))
    await scene.leave()
    (scene.red.store.home / "identity.key").unlink()
    with pytest.raises(Failure, match="another identity key"):
        await scene.red.resume()


@scene_test
async def test_a_resignation_that_waits_for_the_turn_survives_leaving(scene):
    scene.start(first=HOST)
    scene.red.on_event = lambda e: setattr(scene.red, "think", 900 if e is Progress.TOSSED else 0)
    await until(lambda: scene.blue.table and scene.blue.table.referee.battle)
    scene.blue.controls.send(Wish.RESIGN)
    await scene.leave()
    scene.red.think = 0
    await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert scene.red.audits()[0].referee.resigned is GUEST
