"""Offers, accepts and rematches, on the simulated network."""

import asyncio
from itertools import pairwise

from p2pfleet.play.events import Contact, Progress, RematchWishes
from p2pfleet.play.participant import Wish
from p2pfleet.store import records
from tests.app.play.scene import (
    contacts,
    cut_off_whoever_finishes_first,
    of,
    scene_test,
    tampered,
    until,
)
from tests.protocol.session.pair import introducing_itself
from tests.support.duel import HOST


@scene_test
async def test_the_loser_starts_the_rematch_and_each_match_has_its_own_record(scene):
    scene.start(rematches=True)
    tables = []
    for played in (1, 2, 3):
        await until(lambda n=played: scene.blue.events.count(Progress.FINISHED) == n)
        await asyncio.sleep(1)
        tables.append(scene.blue.state)
        if played < 3:
            for person in (scene.red, scene.blue)[:: (-1) ** played]:
                person.controls.send(Wish.REMATCH)
                await asyncio.sleep(1)
    await scene.leave()
    for before, after in pairwise(tables):
        assert after.audit.battle.first is before.audit.victor.other
        assert after.audit.offer.previous == before.audit.match
    assert tables[-1].score[HOST] == sum(table.audit.victor is HOST for table in tables)
    assert sum(tables[-1].score.values()) == 3
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"] * 3


@scene_test
async def test_leaving_withdraws_an_offer_of_a_rematch_at_once(scene):
    scene.start(rematches=True)
    await until(lambda: Progress.FINISHED in scene.blue.events)
    await asyncio.sleep(1)
    scene.red.controls.send(Wish.REMATCH)
    await asyncio.sleep(0.1)
    scene.red.controls.send(Wish.LEAVE)
    await asyncio.sleep(0.1)
    assert of(scene.blue, RematchWishes) == [
        RematchWishes(False, True),
        RematchWishes(False, False),
    ]
    assert contacts(scene.blue)[-1] is Contact.LEFT
    await scene.leave()


@scene_test
async def test_a_rematch_asked_for_during_an_outage_is_not_lost(scene):
    first = cut_off_whoever_finishes_first(scene)
    scene.start(rematches=True)
    await until(lambda: first)
    table = first[0].state
    first[0].controls.send(Wish.REMATCH)
    await asyncio.sleep(10)
    scene.air.cut = set()
    await asyncio.sleep(2)
    ({scene.red, scene.blue} - {first[0]}).pop().controls.send(Wish.REMATCH)
    await until(lambda: first[0].state is not table)
    await scene.leave()


@scene_test
async def test_a_guest_declines_a_bad_offer_and_the_host_keeps_waiting(scene):
    tamper = introducing_itself(HOST, scene.blue.store.identity(), pairing=bytes(32))
    tampered(scene, tamper, None)
    assert "for another guest" in (await scene.red.program).failure.sentence
    await asyncio.sleep(1)
    assert not scene.blue.program.done()
    await scene.leave()
    assert scene.blue.store.secret_files() + scene.red.store.record_files() == []


@scene_test
async def test_a_guest_that_never_accepts_loses_the_seat_to_one_that_does(scene):
    scene.air.weather.delay = 0.05
    scene.start()
    await until(scene.red.store.secret_files)  # the offer is on its way
    scene.blue.kill()
    await asyncio.sleep(4)
    await asyncio.gather(scene.blue.join(scene.red), scene.red.program)
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]
    assert scene.red.store.secret_files() == []


@scene_test
async def test_an_accept_whose_name_is_taken_never_overwrites_a_record(scene, monkeypatch):
    monkeypatch.setattr(records, "short_id", lambda _: "")  # as if the guest had found a collision
    scene.red.store.disk.write(taken := scene.red.store.records / "-host.fleet", b"an older match")
    scene.start()
    await asyncio.sleep(5)
    await scene.leave()
    assert (scene.red.state, taken.read_bytes()) == (None, b"an older match")
