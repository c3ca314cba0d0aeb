"""What two people see and can do around a match, on the simulated network."""

import asyncio
import errno
import os
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from p2pfleet.app import saved, series
from p2pfleet.app.context import Terms
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.player import (
    Answered,
    Chatted,
    Contact,
    LinkStatus,
    Notice,
    Progress,
    RematchWishes,
    Say,
    Wish,
)
from protocol.game.presets import CLASSIC, name_ships
from tests.simulation.network import Air, now, simulate
from tests.simulation.people import Person
from tests.support.duel import GUEST, HOST, SMALL


class Scene:
    def __init__(self, home):
        self.air = Air(Random(0))
        self.red = Person(self.air, home, "Red", "10.0.0.1")
        self.blue = Person(self.air, home, "Blue", "10.0.0.2")

    def start(self, rules=SMALL, first=None, think=0.0, **options):
        self.red.think = self.blue.think = think
        self.red.program = asyncio.ensure_future(self.red.host(rules, first, **options))
        self.blue.program = asyncio.ensure_future(self.blue.join(self.red, **options))

    async def outcomes(self):
        return await asyncio.gather(self.red.program, self.blue.program)

    async def leave(self):
        for person in (self.red, self.blue):
            person.controls.send(Wish.LEAVE)
        return await self.outcomes()


def scene_test(test):
    def run(tmp_path, monkeypatch):
        arguments = [Scene(tmp_path), monkeypatch][: test.__code__.co_argcount]
        simulate(test(*arguments), limit=3000)

    run.__name__ = test.__name__
    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


def of(person, kind):
    return [event for event in person.events if isinstance(event, kind)]


def contacts(person):
    seen = [status.contact for status in of(person, LinkStatus)]
    return [contact for at, contact in enumerate(seen) if seen[at - 1 : at] != [contact]]


@scene_test
async def test_a_finished_match_leaves_a_record_and_no_secret(scene):
    scene.start()
    assert [(o.failure, o.undelivered) for o in await scene.outcomes()] == [(None, False)] * 2
    for person in (scene.red, scene.blue):
        assert [found.verdict for found in person.audits()] == ["fair"]
        assert list(person.store.live.iterdir()) == []


@scene_test
async def test_the_loser_starts_the_rematch_and_each_match_has_its_own_record(scene):
    scene.start(rematches=True)
    tables = []
    for played in (1, 2, 3):
        await until(lambda n=played: scene.blue.events.count(Progress.FINISHED) == n)
        await asyncio.sleep(1)
        tables.append(scene.blue.table)
        if played < 3:
            for person in (scene.red, scene.blue)[:: (-1) ** played]:
                person.controls.send(Wish.REMATCH)
                await asyncio.sleep(1)
    await scene.leave()
    for before, after in pairwise(tables):
        assert after.referee.battle.first is before.referee.victor.other
        assert after.referee.offer.previous == before.referee.chain.match
    assert tables[-1].score[HOST] == sum(table.referee.victor is HOST for table in tables)
    assert sum(tables[-1].score.values()) == 3
    assert [found.verdict for found in scene.red.audits()] == ["fair"] * 3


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
async def test_chat_crosses_an_outage_once_and_arrives_as_plain_text(scene):
    scene.start(think=1000)
    await until(lambda: scene.red.table)
    scene.air.cut = {"10.0.0.1"}  # the words arrive, but no acknowledgement does
    scene.blue.controls.send(Say("ahoy\x1b[2J"))
    await asyncio.sleep(5)
    scene.red.controls.send(Say("well met"))
    scene.air.cut = set()
    await asyncio.sleep(3)
    assert Chatted(HOST, "well met") in scene.blue.events
    assert of(scene.red, Chatted) == [Chatted(GUEST, "ahoy\ufffd[2J"), Chatted(HOST, "well met")]
    await scene.leave()


@scene_test
async def test_the_status_tells_silence_from_not_being_heard_and_from_leaving(scene):
    scene.start(think=1000)
    await asyncio.sleep(2)
    scene.air.cut = {"10.0.0.2"}
    await asyncio.sleep(12)
    assert of(scene.red, LinkStatus)[-1].seconds in (11, 12)
    scene.air.cut = set()
    await asyncio.sleep(2)
    scene.blue.controls.send(Wish.LEAVE)
    await asyncio.sleep(0.1)
    assert contacts(scene.red) == [
        Contact.CONNECTED,
        Contact.SILENT,
        Contact.CONNECTED,
        Contact.LEFT,
    ]
    assert contacts(scene.blue) == [Contact.CONNECTED, Contact.UNHEARD, Contact.CONNECTED]
    await scene.leave()


@scene_test
async def test_the_host_hears_that_the_guest_is_ready_before_any_commitment(scene):
    scene.start()
    scene.red.think = 1000
    await asyncio.sleep(1)
    assert (scene.red.table.opponent_ready, len(scene.red.table.referee.chain)) == (True, 2)
    await scene.leave()


@scene_test
async def test_a_resignation_out_of_turn_waits_for_the_turn(scene):
    scene.start(first=HOST)
    scene.red.on_event = lambda e: setattr(scene.red, "think", 50 if e is Progress.TOSSED else 0)
    await until(lambda: scene.blue.table and scene.blue.table.referee.battle)
    scene.blue.controls.send(Wish.RESIGN)
    await asyncio.sleep(0.1)
    assert len(scene.blue.table.referee.chain) == 6
    await scene.outcomes()
    (found,) = scene.red.audits()
    assert (found.verdict, found.referee.resigned, len(found.referee.chain)) == ("fair", GUEST, 9)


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
async def test_a_refusal_is_reported_after_a_second_and_not_at_the_timeout(scene):
    scene.red.program = asyncio.ensure_future(scene.red.host(SMALL))
    failure = (await scene.blue.join(scene.red, code="000000")).failure
    assert (failure.sentence, round(now())) == ("That code is wrong.", 1)
    scene.red.kill()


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
async def test_a_started_game_is_announced_only_under_an_opaque_tag(scene):
    hosting = asyncio.ensure_future(scene.red.host(SMALL))
    await asyncio.sleep(1)
    ((waiting, (*_, listing)),) = scene.air.announced.items()
    scene.blue.think = 1000
    scene.red.program, scene.blue.program = (
        hosting,
        asyncio.ensure_future(scene.blue.join(scene.red)),
    )
    await asyncio.sleep(1)
    ((started, (*_, nothing)),) = scene.air.announced.items()
    assert (listing.name, listing.needs_code, nothing) == ("Red", True, None)
    assert started != waiting
    await scene.leave()


@scene_test
async def test_where_multicast_fails_the_host_says_so_and_is_joined_by_address(scene):
    async def blocked(*_):
        raise OSError

    scene.red.card.announce = blocked
    scene.start()
    await scene.outcomes()
    assert ["joining by address works" in notice.text for notice in of(scene.red, Notice)] == [True]
    assert [found.verdict for found in scene.red.audits()] == ["fair"]


@scene_test
async def test_an_unconfirmed_last_entry_can_be_delivered_but_is_not_offered(scene):
    def cut_after_writing_the_end(person):
        def on_event(event):
            if event is Progress.FINISHED and not scene.air.cut:
                scene.air.cut = {person.card.ip}
                finished.append((person, now()))

        return on_event

    finished = []
    for person in (scene.red, scene.blue):
        person.on_event = cut_after_writing_the_end(person)
    scene.start()
    await until(lambda: finished)
    (loser, at), winner = finished[0], ({scene.red, scene.blue} - {finished[0][0]}).pop()
    assert (await loser.program).undelivered
    assert now() - at < 7
    assert saved.unfinished(loser.store) == []
    scene.air.cut, loser.on_event, winner.on_event = set(), lambda _: None, lambda _: None
    stem = saved.candidates(loser.store, loser.table.record.stem[:6])[0].stem
    await asyncio.gather(loser.resume(stem), winner.program)
    assert [found.verdict for found in winner.audits()] == ["fair"]
    assert loser.store.secret_files() == []


@scene_test
async def test_a_discarded_match_keeps_its_record(scene):
    scene.start(think=1)
    await until(lambda: of(scene.blue, Answered))
    await scene.leave()
    record = saved.discard(scene.red.store, saved.unfinished(scene.red.store)[0].stem)
    assert (saved.unfinished(scene.red.store), scene.red.store.record_files()) == ([], [record])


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


UNPLAYABLE = replace(SMALL, ships=name_ships([1] * 5), touching=False)


@pytest.mark.parametrize(
    ("terms", "tag", "reason"),
    [
        (Terms(UNPLAYABLE), None, "without touching"),
        (Terms(SMALL, previous=bytes(32)), None, "was not just played"),
        (Terms(SMALL), bytes(32), "another guest"),
    ],
)
def test_a_guest_declines_a_bad_offer_and_the_host_keeps_waiting(
    tmp_path, monkeypatch, terms, tag, reason
):
    monkeypatch.setattr("tests.simulation.people.Terms", lambda *_: terms)
    if tag:
        tags = iter([tag, b"what the guest derives"])
        monkeypatch.setattr(series, "pairing_tag", lambda _: next(tags))

    async def offer(scene):
        scene.start()
        failure = (await scene.blue.program).failure
        await asyncio.sleep(1)
        assert not scene.red.program.done()
        await scene.leave()
        return failure, scene.red.store.secret_files() + scene.blue.store.record_files()

    failure, files = simulate(offer(Scene(tmp_path)))
    assert (reason in failure.sentence, files) == (True, [])


@scene_test
async def test_a_guest_declines_a_rematch_that_the_winner_would_start(scene, monkeypatch):
    honest = series.Series._rematch_terms

    def crooked(self):
        terms = honest(self)
        return replace(terms, first=terms.first.other) if terms and self._seat is HOST else terms

    monkeypatch.setattr(series.Series, "_rematch_terms", crooked)
    scene.start(rematches=True)
    await until(lambda: all(Progress.FINISHED in p.events for p in (scene.red, scene.blue)))
    for person in (scene.red, scene.blue):
        person.controls.send(Wish.REMATCH)
    assert "the loser starts" in (await scene.blue.program).failure.sentence
    await scene.leave()
