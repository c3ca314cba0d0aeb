"""No match is lost to the network, or to a crash at any moment."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import name_ships
from tests.app.simulation.network import Air, simulate
from tests.app.simulation.people import Person, play_out
from tests.app.simulation.storms import storm
from tests.support.duel import SMALL
from tests.support.sweeps import sampled

SHORT = replace(SMALL, ships=name_ships([1]), shots=8)
SHARES = 4


@pytest.mark.long
def test_matches_in_bad_weather_end_fair_and_meet_every_kind_of_trial():
    missing = {"gave way", "times up", "watched to the end", "partitions", "restarts", "moves"}
    missing |= {"sleeps that the clock counts", "sleeps that the clock leaves out"}
    for seed in [*range(12), *range(12, 300, 3)]:  # every third plays from two copies
        if seed >= 12 and not missing:
            break
        good, tally = storm(seed)
        assert good, (seed, tally)
        missing -= set(+tally)
    assert not missing


def test_a_watcher_that_misses_the_end_names_no_winner():
    good, tally = storm(1, watcher_leaves=True)
    assert (good, tally["watched"], tally["watched to the end"]) == (True, True, False)


def test_a_seed_repeats_a_storm():
    assert storm(1) == storm(1)


def crash(home, seat, step):
    async def scene():
        air = Air(Random(2))
        people = {
            each: Person(air, home, each.value, f"10.0.0.{n}", step if each is seat else None)
            for n, each in enumerate(Seat, 1)
        }
        return people[seat], await play_out(*people.values(), SHORT)

    return simulate(scene(), limit=600)


@pytest.mark.parametrize("share", sampled(range(SHARES), 0))
@pytest.mark.parametrize("seat", Seat)
def test_a_crash_at_every_write_and_send_loses_nothing(tmp_path, seat, share):
    person, audits = crash(tmp_path / "whole", seat, None)
    assert len(audits[0].turns) > 1
    for step in range(1 + share, person.steps + 1, SHARES):
        crashed, audits = crash(tmp_path / str(step), seat, step)
        assert crashed.steps >= step
        assert [(found.verdict, found.agrees) for found in audits] == [("fair", True)] * 2, step
