"""What `hard` recalls from a data folder, and what it must not."""

import asyncio
from dataclasses import replace

import pytest

from p2pfleet.play.events import OpponentKind, Progress, Seated
from p2pfleet.records import cache
from p2pfleet.records.summary import summarise
from p2pfleet.start.learner import Learner, recall
from p2pfleet.store.folder import Store
from p2pfleet.store.records import stem_of
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.typed import parse_fleet
from tests.support import states
from tests.support.duel import GUEST, HOST, KEYS, SMALL, Duel, key_from
from tests.support.programs import PATIENCE, every_square, run, verified

SOLO = {HOST: "Red", GUEST: "Computer (hard)"}
FLEET = parse_fleet(SMALL, "D1 across, A4 down")


def duel(seed, rules=SMALL, names=SOLO, **options):
    return Duel(rules, seed, names=names, fleets={HOST: FLEET}, format=1, **options)


def state_of(match, seat=GUEST, kind=OpponentKind.COMPUTER):
    return states.state_of(seat, match, kind=kind)


def remembered(past, **table):
    return len(recall(state_of(duel(0), **table), [summarise(Audit(past.referee))]).searches)


@pytest.mark.parametrize(
    ("changes", "matches"),
    [
        ({}, 1),
        ({"names": SOLO | {HOST: "Renamed"}}, 1),
        ({"rules": replace(SMALL, shots=3, answers=Answers.COUNT)}, 1),
        ({"names": SOLO | {GUEST: "Computer (easy)"}}, 0),
        ({"keys": KEYS | {HOST: key_from("another")}}, 0),
        ({"keys": KEYS | {GUEST: key_from("another")}}, 0),
        ({"rules": replace(SMALL, rows=5)}, 0),
        ({"rules": replace(SMALL, touching=False)}, 0),
    ],
)
def test_only_its_own_matches_with_this_key_and_such_a_fleet_count(changes, matches):
    assert remembered(duel(1, **changes).play()) == matches


def test_another_fleet_of_ships_does_not_count():
    other = Duel(replace(SMALL, ships=name_ships([2, 2])), 1, names=SOLO, format=1)
    assert remembered(other.play()) == 0


def test_it_learns_nothing_from_the_match_in_play_or_a_fleet_that_was_not_revealed():
    assert remembered(duel(0).play()) == 0
    assert remembered(duel(1).play(entries=12)) == 0


def test_over_the_network_the_opponent_is_a_key_in_either_seat():
    swapped = duel(1, keys={HOST: KEYS[GUEST], GUEST: KEYS[HOST]}).play()
    table = state_of(duel(0), HOST, kind=OpponentKind.NETWORK)
    (shots,) = recall(table, [summarise(Audit(swapped.referee))]).searches
    assert shots == list(swapped.referee.battle.knowledge[HOST].shot)


class Told(asyncio.Queue):
    def show(self, event):
        self.put_nowait(event.text)

    async def next(self):
        return await asyncio.wait_for(self.get(), PATIENCE)


async def test_a_rematch_is_played_with_what_the_last_match_taught(home):
    told = Told()
    learner = Learner(Store(home), told, against_them=True)
    for seed in range(3):
        match = duel(seed)
        learner.show(Seated(state_of(match), resumed=False))
        await learner.place(SMALL)
        if seed:
            assert f"learnt from {seed} match" in await told.next()
        knowledge = state_of(match).knowledge(GUEST)
        (shot,) = await learner.shoot(knowledge, 1)
        match.play()
        learner.show(Progress.FINISHED)
    assert shot in FLEET.ship_at
    assert told.empty()


async def test_records_that_were_never_audited_do_not_hold_up_the_start(home, monkeypatch):
    monkeypatch.setattr(cache, "MANY", 100)
    (home / "records").mkdir(parents=True)
    for past in (duel(seed).play() for seed in range(1, 13)):
        name = f"{stem_of(past.referee.chain.match, HOST)}.fleet"
        (home / "records" / name).write_bytes(past.record)
    loop, placed, audit = asyncio.get_running_loop(), asyncio.Event(), cache.judge

    def only_after_placing(path):
        asyncio.run_coroutine_threadsafe(placed.wait(), loop).result(PATIENCE)
        return audit(path)

    monkeypatch.setattr(cache, "judge", only_after_placing)
    told = Told()
    learner = Learner(Store(home), told, against_them=True)
    learner.show(Seated(state_of(duel(0)), resumed=False))
    await learner.place(SMALL)
    placed.set()
    assert "learnt from 10 matches" in await told.next()


def test_a_person_who_repeats_a_fleet_is_told_so_and_sunk_without_a_miss():
    options = "--grid", "6x6", "--ships", "3,2,2", "--fleet", "F1 across, A6 down, C2 down"
    shots = "\n".join(every_square(6, 6))
    first, second, third = (run("play", "--level", "hard", *options, stdin=shots) for _ in range(3))
    assert "learnt" not in first.out
    assert "your ships where they have been before" in second.out
    assert "learnt from 2 matches with you" in third.out
    assert "expects your ships where they have been before" in third.out
    (found,) = verified(third.record)
    assert [turn["hits"] for turn in found["turns"] if turn["by"] == "guest"] == [1] * 7
