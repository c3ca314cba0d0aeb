"""Two people at one keyboard."""

import asyncio
from random import Random

import pytest

from p2pfleet.failure import Misuse
from p2pfleet.play.events import Answered, Handover, Progress
from p2pfleet.play.participant import Wish
from p2pfleet.records.history import past_matches
from p2pfleet.start.local import play_friend
from p2pfleet.start.unfinished import opened_for_resuming
from p2pfleet_protocol.session.offers import Terms
from tests.app.play.scene import of, until
from tests.app.simulation.network import Air, now, simulate
from tests.app.simulation.people import Person
from tests.support.duel import GUEST, HOST, SMALL

TERMS = Terms(SMALL, GUEST)


@pytest.fixture
def ann(tmp_path):
    return Person(Air(Random(0)), tmp_path, "Ann", "10.0.0.1")


def play(person, start=TERMS, name="Bo", **options):
    return play_friend(person.machine, person.participant(**options), start, name, person)


def handovers(person):
    return [event.seat for event in of(person, Handover)]


def test_each_question_is_handed_over_and_the_match_is_signed_under_two_keys(ann):
    simulate(play(ann))
    (audit,) = ann.audits()
    assert handovers(ann) == [HOST, GUEST, *(turn.by for turn in audit.turns)]
    assert (audit.verdict, audit.name(HOST), audit.name(GUEST)) == ("fair", "Ann", "Bo")
    assert audit.players[HOST].key != audit.players[GUEST].key
    assert list(ann.store.home.rglob("*.secret")) == []
    assert list(ann.store.home.rglob("*.fleet")) == ann.store.record_files()


def test_a_name_keeps_its_key_in_either_seat_and_so_its_score(ann):
    simulate(play(ann))
    ann.name = "bo"
    simulate(play(ann, name="Ann"))
    keys = {(p.name.lower(), p.key) for audit in ann.audits() for p in audit.players.values()}
    assert len(keys) == 2
    assert ("ann", ann.store.identity().public_key().public_bytes_raw()) in keys
    assert {past.seat for past in past_matches(ann.store)} == {HOST, GUEST}
    assert len(list(ann.store.home.rglob("*.fleet"))) == 2


def test_two_players_need_two_names(ann):
    with pytest.raises(Misuse, match="Both players are called"):
        simulate(play(ann, name="ANN"))


@pytest.mark.parametrize("leave_at", [1, 2, 5])
def test_it_resumes_wherever_it_was_left(ann, leave_at):
    async def leave_and_return():
        ann.think = 1
        ann.on_event = lambda _: len(handovers(ann)) == leave_at and ann.controls.send(Wish.LEAVE)
        await play(ann)
        ann.on_event, ann.name = lambda _: None, "Somebody else"
        (saved,) = ann.unfinished()
        async with opened_for_resuming(ann.machine, saved.stem) as match:
            await play(ann, match, match.stored.file.opponent.friend)
        return saved.description

    assert "Ann vs Bo" in simulate(leave_and_return())
    assert [audit.verdict for audit in ann.audits()] == ["fair"]
    assert handovers(ann)[leave_at] is handovers(ann)[leave_at - 1]


def test_whoever_has_the_keyboard_resigns_and_one_wish_starts_the_rematch(ann):
    async def resign_and_play_again():
        ann.think = 1
        playing = asyncio.ensure_future(play(ann, rematches=True))
        await until(lambda: len(handovers(ann)) == 3)
        ann.controls.send(Wish.RESIGN)
        await until(lambda: Progress.FINISHED in ann.events)
        first = ann.state
        ann.controls.send(Wish.REMATCH)
        await until(lambda: ann.events.count(Progress.FINISHED) == 2)
        ann.controls.send(Wish.LEAVE)
        await playing
        return first.audit.resigned

    assert simulate(resign_and_play_again()) is GUEST
    assert (handovers(ann)[3:6], sum(ann.state.score.values())) == ([HOST, GUEST, GUEST], 2)


def test_the_clock_times_both_seats_shots_but_not_the_placing(ann):
    async def dither():
        ann.think = 10**4
        playing = asyncio.ensure_future(play(ann, Terms(SMALL, GUEST, clock=5)))
        while Progress.TOSSED not in ann.events:
            await asyncio.sleep(1)
        began = now()
        await until(lambda: len(of(ann, Answered)) == 2)
        took = now() - began
        ann.controls.send(Wish.LEAVE)
        await playing
        return took

    assert (9 <= simulate(dither(), 10**5) <= 10.1, ann.events.count(Progress.TIME_UP)) == (True, 2)
