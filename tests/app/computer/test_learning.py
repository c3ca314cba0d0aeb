"""What `hard` learns. The benchmark measures how much; here each gain need only be plain."""

from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean

import numpy as np
import pytest

from p2pfleet.arena.built_in import BuiltIn
from p2pfleet.computer.berths import berths_for
from p2pfleet.computer.chances import Effort, berth_chances
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.habits import Habits, Meeting
from p2pfleet.computer.hard import hard_salvo
from p2pfleet.computer.levels import Level
from p2pfleet.computer.placement import hard_fleet
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.game.rules import Answers
from tests.app.computer.support import (
    RULES,
    after,
    allowance,
    custom,
    every_fleet,
    fitting,
    lie,
    positions,
)
from tests.benchmarks import habits
from tests.benchmarks.target import sink


def having_seen(fleets, count=10, rules=CLASSIC):
    learnt = Habits(rules)
    for fleet in islice(fleets, count):
        learnt.learn(Meeting(fleet, []))
    return learnt


def shots_to_sink(fleet, learnt):
    knowledge, rng = Knowledge(CLASSIC), Random(0)
    while knowledge.afloat():
        salvo = hard_salvo(knowledge, 1, rng, learnt.forecast)
        knowledge.record(salvo, true_answer(CLASSIC, fleet, knowledge.shot, salvo))
    return len(knowledge.shot)


def expected_grid(learnt, knowledge):
    evidence = Evidence(knowledge)
    evidence.expect(learnt.forecast.odds(evidence))
    weights = berth_chances(evidence, Effort(10_000_000, 2), Random(0))
    return evidence.berths.spread(weights).sum(axis=0)


@pytest.mark.parametrize("answers", Answers)
@pytest.mark.parametrize(("work", "error"), [(10**9, 1e-6), (1_500_000, 0.06)])
def test_chances_with_odds_equal_weighted_brute_force(answers, work, error):
    rules = custom(4, 5, [3, 2, 1], shots=2, answers=answers)
    berths, fleets = berths_for(rules), every_fleet(rules)
    odds = np.random.default_rng(0).lognormal(size=berths.legal.shape)
    for knowledge, _, _ in islice(positions(rules, 1), 2, 5):
        fleets = fitting(knowledge, fleets)
        places = np.array([berths.places(fleet) for fleet in fleets])
        expected = np.average(places, axis=0, weights=[odds[one].prod() for one in places])
        evidence = Evidence(knowledge)
        evidence.expect(odds)
        found = berth_chances(evidence, Effort(work, 6), Random(0))
        assert found == pytest.approx(expected, abs=error)


def test_ships_found_on_the_edge_turn_the_search_there_within_a_first_match():
    fleet = "A1 across, C1 down, J3 across, D10 down, J9 across"
    found = "A1 A2 A3 A4 A5 C1 D1 E1 F1 J3 J4 J5 E5 F6 D6 G4".split()  # noqa: SIM905
    grid = expected_grid(Habits(CLASSIC), after(CLASSIC, fleet, *found))
    assert grid[4, 9] > 2 * grid[4, 7]  # in a uniform fleet, the edge is the less likely


@pytest.mark.parametrize(
    ("habit", "most", "words"),
    [
        (habits.edge, 30, "along the edges"),
        (habits.left, 34, "on the left"),
        (habits.three_in_turn, 22, "where they have been before"),
        (habits.left_then_right, 36, "on the right"),
    ],
    ids=["edge", "left", "three fleets", "a change"],
)
def test_a_habit_is_aimed_at_and_named(habit, most, words):
    fleets = habit(Random(0))
    learnt = having_seen(fleets, 14)
    assert words in learnt.expectations()[0]
    assert fmean(shots_to_sink(fleet, learnt) for fleet in islice(fleets, 4)) < most


def test_no_habit_is_seen_in_uniform_fleets():
    assert having_seen(habits.uniform(Random(0)), 20).expectations() == []


def test_it_does_not_search_beside_a_wreck_of_someone_who_keeps_ships_apart():
    learnt = having_seen(habits.apart(Random(0)))
    knowledge = after(CLASSIC, "A1 across, C1 down, J3 across, D10 down, E5 across", "E5", "E6")
    grid = expected_grid(learnt, knowledge)
    assert 3 * grid[5, 4] < grid[6, 4]
    assert "apart from each other" in learnt.expectations()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rules", ["salvo", "russian", "plain", "one raft", "half full", "narrow"])
def test_a_repeated_fleet_is_soon_sunk_under_any_rules_and_a_new_one_still_is(rules):
    rules, rng = RULES[rules], Random(1)
    hard, fleet = BuiltIn(Level.HARD), random_fleet(rules, rng)
    *_, third = (sink(hard, rules, fleet, seed) for seed in range(3))
    assert third.shots <= rules.fleet_area + max(4, allowance(Knowledge(rules)))
    assert sink(hard, rules, random_fleet(rules, rng), 0).shots <= rules.area


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("answers", "shots"), [("plain", 1), ("count", 4)])
@pytest.mark.parametrize("hit_rate", [0, 0.4, 1])
def test_a_liar_still_gets_legal_salvos(answers, shots, hit_rate):
    rules, rng = custom(5, 5, [3, 2, 2], shots=shots, answers=answers), Random(4)
    forecast = having_seen([random_fleet(rules, rng)] * 3, rules=rules).forecast
    knowledge = Knowledge(rules)
    while size := allowance(knowledge):
        salvo = hard_salvo(knowledge, size, rng, forecast)
        knowledge.check_salvo(salvo, size)
        knowledge.record(salvo, lie(knowledge, salvo, rng, hit_rate))


def test_it_hides_from_where_the_opponent_shoots_first_but_not_always_in_one_place():
    rules = replace(PRESETS["classic"], rows=8)
    from_the_top = [rules.squares()[:60]] * 5
    fleets = [hard_fleet(rules, Random(seed), from_the_top) for seed in range(20)]
    assert fmean(square.row for fleet in fleets for square in fleet.ship_at) > 5
    assert len(set(fleets)) == len(fleets)
