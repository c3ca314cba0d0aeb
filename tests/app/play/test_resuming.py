"""Taking a match up again, on the simulated network."""

import asyncio
import errno
import os
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace as edit

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.play.events import Answered, Contact, Notice, Progress, Seated
from p2pfleet.play.participant import Wish
from p2pfleet.start.unfinished import clear_leftovers, discard, unfinished_matches
from p2pfleet.store.secrets_file import read_secrets
from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.presets import CLASSIC
from tests.app.play.scene import Scene, cut_off_whoever_finishes_first, of, scene_test, until
from tests.app.simulation.network import now, simulate
from tests.app.simulation.people import Person
from tests.support.duel import GUEST, HOST


@scene_test
async def test_a_resumed_rematch_keeps_the_series_score(scene):
    scene.start(rematches=True, think=1)
    await until(lambda: all(Progress.FINISHED in p.events for p in (scene.red, scene.blue)))
    first = scene.red.state
    for person in (scene.red, scene.blue):
        person.controls.send(Wish.REMATCH)
    await until(lambda: scene.red.state is not first and scene.red.state.audit.battle)
    await scene.leave()
    red, _ = await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert sum(red.state.score.values()) == 2


@scene_test
async def test_the_side_that_kept_running_needs_no_action_even_the_next_day(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    scene.red.kill()
    await asyncio.sleep(1500)
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [audit.verdict for audit in scene.blue.audits()] == ["fair"]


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
    assert [audit.verdict for audit in scene.blue.audits()] == ["fair"]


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
    stem = unfinished_matches(loser.store, loser.state.record.stem[:6])[0].stem
    await asyncio.gather(loser.resume(stem), winner.program)
    assert [audit.verdict for audit in winner.audits()] == ["fair"]
    assert loser.store.secret_files() == []


@scene_test
async def test_a_discarded_match_keeps_its_record(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    await scene.leave()
    record = discard(scene.red.store, scene.red.unfinished()[0].stem)
    assert (scene.red.unfinished(), scene.red.store.record_files()) == ([], [record])


@scene_test
async def test_a_full_disk_stops_play_before_anything_unsaved_is_sent(scene, monkeypatch):
    scene.start(CLASSIC, think=1)
    await until(lambda: len(of(scene.red, Answered)) > 3)
    real_sync, record = os.fsync, scene.red.state.record.stat().st_ino

    def path_ends_with(entry):
        return scene.red.state.record.read_bytes().endswith(entry.raw)

    def full(descriptor):
        last = scene.red.state.audit.entries[-1]
        if os.fstat(descriptor).st_ino == record and last.seat is HOST and path_ends_with(last):
            raise OSError(errno.ENOSPC, "No space left on device")
        real_sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        failure = (await scene.red.program).failure
    assert "No space left on device" in failure.sentence
    (ours,), (theirs,) = scene.red.audits(), scene.blue.audits()
    assert (ours.verdict, ours.entries[-1].hash) == ("incomplete", theirs.entries[-1].hash)
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]


@scene_test
async def test_a_seat_resumed_from_an_old_copy_catches_up_before_it_signs(scene):
    scene.start(CLASSIC, think=1)
    await until(lambda: len(of(scene.red, Answered)) > 2)
    old = scene.red.state.record.read_bytes()
    await until(lambda: len(of(scene.red, Answered)) > 12)
    scene.red.kill()
    await asyncio.sleep(1)
    scene.red.state.record.write_bytes(old)
    scene.red.think = 0
    await asyncio.gather(scene.red.resume(), scene.blue.program)
    assert [audit.verdict for audit in scene.blue.audits()] == ["fair"]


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
    assert [audit.verdict for audit in scene.red.audits()] == ["fair", "fair"]
    scene.blue.kill()


@scene_test
async def test_a_guest_that_accepts_and_leaves_at_once_can_still_resume(scene):
    scene.air.weather.delay = 0.05
    scene.blue.on_event = lambda event: scene.air.cut.add(scene.blue.card.ip)
    scene.start()
    await until(lambda: scene.blue.state)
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
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]


@scene_test
async def test_secrets_that_do_not_open_the_commitment_sign_nothing(scene):
    scene.start(think=1)
    await until(lambda: scene.red.state)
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
    await until(lambda: scene.blue.state and scene.blue.state.audit.battle)
    scene.blue.controls.send(Wish.RESIGN)
    await scene.leave()
    scene.red.think = 0
    await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert scene.red.audits()[0].resigned is GUEST


def warnings(person):
    return [notice.text for notice in of(person, Notice) if notice.warning]


async def blues_turn(scene):
    scene.start(CLASSIC, first=GUEST)
    scene.blue.on_event = lambda e: setattr(scene.blue, "think", 600 * (e is Progress.TOSSED))
    await until(lambda: Progress.TOSSED in scene.blue.events)
    scene.blue.on_event = lambda event: None


@scene_test
async def test_a_player_who_fires_from_two_copies_of_their_folder_is_no_cheat(scene):
    await blues_turn(scene)
    copy = Person(scene.air, scene.blue.store.home.parent, "Copy", "10.0.0.3")
    locks = shutil.ignore_patterns("*.lock")
    shutil.copytree(scene.blue.store.home, copy.store.home, ignore=locks, dirs_exist_ok=True)
    scene.air.cut, scene.red.think, scene.blue.think = {scene.blue.card.ip}, 5, 0
    copy.on_event = lambda event: isinstance(event, Answered) and copy.controls.send(Wish.LEAVE)
    scene.blue.kill()
    await asyncio.sleep(1)
    await copy.resume()
    # The original is level with an opponent that cannot hear its shot.
    scene.blue.store.disk.append(scene.blue.state.record, another_first_shot(scene.blue, copy))
    scene.air.cut, scene.red.think = set(), 0
    await asyncio.gather(scene.blue.resume(), scene.red.program)
    assert ["another copy" in text for text in warnings(scene.blue)] == [True]
    audits = compare(scene.red.audits() + scene.blue.audits())
    assert [(audit.verdict, audit.agrees) for audit in audits] == [("fair", True)] * 2


def another_first_shot(person, copy):
    (audit,) = person.audits()
    square = copy.state.knowledge(GUEST).unshot()[0]
    return Signer(GUEST, person.store.identity(), audit.referee).shoot((square,)).raw


@scene_test
async def test_a_delivered_shot_that_is_dropped_as_torn_convicts_nobody_and_is_told(scene):
    scene.start(CLASSIC, first=GUEST)
    scene.blue.on_event = lambda event: event is Progress.FIRED and scene.blue.kill()
    await until(lambda: of(scene.red, Answered))
    scene.blue.on_event = lambda event: None
    scene.red.kill()
    await asyncio.sleep(1)
    shot = scene.red.audits()[0].entries[6].raw
    before = record_of(entry.raw for entry in scene.red.audits()[0].entries[:6])
    scene.blue.state.record.write_bytes(before + shot[:-65] + b"\x41" + shot[-64:])
    scene.red.state.record.write_bytes(before)
    await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert ["was dropped" in text for text in warnings(scene.blue)] == [True]
    assert [audit.verdict for audit in scene.red.audits() + scene.blue.audits()] == ["fair"] * 2


@pytest.mark.parametrize("put_back", [Path.write_bytes, lambda path, _: path.unlink()])
def test_a_record_that_is_replaced_or_removed_during_play_is_written_anew(tmp_path, put_back):
    async def meddle(scene):
        scene.start(CLASSIC, think=1)
        await until(lambda: of(scene.red, Answered))
        old = scene.red.state.record.read_bytes()
        await until(lambda: len(of(scene.red, Answered)) > 4)
        put_back(scene.red.state.record, old)
        await scene.outcomes()
        return [audit.verdict for audit in scene.red.audits()]

    assert simulate(meddle(Scene(tmp_path))) == ["fair"]


@scene_test
async def test_listing_matches_deletes_nothing_and_leftovers_are_cleared_apart(scene):
    scene.start()
    await until(scene.blue.store.record_files)
    scene.blue.kill()
    scene.red.kill()
    await asyncio.sleep(1)
    (path,) = scene.blue.store.secret_files()
    file = read_secrets(path.read_bytes())
    path.write_bytes(encode(edit(file, secrets=edit(file.secrets, berths=None))))
    scene.blue.state.record.unlink()  # as if it had stopped just before writing the record
    assert (scene.blue.unfinished(), path.exists()) == ([], True)
    clear_leftovers(scene.blue.store)
    assert not path.exists()


@pytest.mark.parametrize("moment", [Seated, Answered])
@pytest.mark.parametrize("restored", ["red", "blue"])
def test_an_old_copy_finishes_from_the_opponents_whole_record(tmp_path, restored, moment):
    async def scripted():
        scene = Scene(tmp_path)
        person, other = (scene.red, scene.blue) if restored == "red" else (scene.blue, scene.red)
        scene.start(think=1)
        await until(lambda: of(person, moment))
        locks = shutil.ignore_patterns("*.lock")
        backup = shutil.copytree(person.store.home, tmp_path / "backup", ignore=locks)
        await scene.outcomes()
        person.move_to(backup)
        assert (await person.resume(match_timeout=10)).timed_out
        assert f"put their record in {person.store.records}" in of(person, Notice)[-1].text
        whole = other.state.record.read_bytes()
        (person.store.records / "from a friend.fleet").write_bytes(whole)
        outcome = await person.resume()
        assert (outcome.state.audit.verdict, outcome.undelivered) == ("fair", False)
        assert (outcome.state.record.read_bytes(), person.store.secret_files()) == (whole, [])

    simulate(scripted(), limit=600)
