from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from p2pfleet.computer.chances import Effort, berth_chances, chances
from p2pfleet.computer.estimate import pulled_to_clues
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.possible_fleets import list_layouts
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.game.rules import Answers
from tests.app.computer.support import (
    after,
    custom,
    every_fleet,
    fitting,
    positions,
    share_with_a_ship,
)

FLEET = "A1 across, C1 down, E5 across, G5 across, J9 across"


def whole_fleets(knowledge, limit, seed=0):
    evidence = Evidence(knowledge)
    nowhere = np.zeros_like(evidence.open)
    return list_layouts(evidence, nowhere, *pulled_to_clues(evidence), limit, Random(seed))


@pytest.mark.parametrize("answers", Answers)
@pytest.mark.parametrize("touching", [True, False])
@pytest.mark.parametrize("shots", [1, 3])
def test_chances_on_a_small_grid_equal_brute_force(answers, touching, shots):
    rules = custom(4, 5, [3, 2, 1], touching=touching, shots=shots, answers=answers)
    fleets = every_fleet(rules)
    for knowledge, _, _ in positions(rules, f"{answers} {touching} {shots}"):
        fleets = fitting(knowledge, fleets)
        expected = share_with_a_ship(rules, fleets)
        assert chances(knowledge, Random(0)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("answers", Answers)
def test_chances_stay_near_brute_force_when_fleets_are_too_many_to_list(answers):
    rules = custom(5, 5, [4, 3, 2], shots=2, answers=answers)
    fleets = every_fleet(rules)
    for knowledge, _, _ in islice(positions(rules, 1), 5):
        fleets = fitting(knowledge, fleets)
        evidence = Evidence(knowledge)
        weights = berth_chances(evidence, Effort(work=3_000_000, rounds=6), Random(0))
        found = evidence.berths.spread(weights).sum(axis=0)
        assert found == pytest.approx(share_with_a_ship(rules, fleets), abs=0.04)


@pytest.mark.parametrize(
    ("side", "lengths", "orders", "known"),
    [(4, [3, 2], 1, 264), (5, [4, 3, 2], 1, 9_024), (6, [4, 3, 3, 2], 2, 633_432)],
)
def test_the_known_numbers_of_fleets_are_listed(side, lengths, orders, known):
    # Ships have names here, so a fleet is listed once for each order of its equal ships.
    fleets = whole_fleets(Knowledge(custom(side, side, lengths)), limit=2_000_000)
    assert len(fleets.berths) == known * orders


def test_a_thinned_list_stands_for_all_the_fleets_that_fit():
    rules = custom(5, 5, [4, 3, 2], shots=3, answers="count")
    knowledge = after(rules, "A1 across, C1 down, E4 across", "A1 B2 C3", "C1 D1 D4")
    fleets = fitting(knowledge, every_fleet(rules))
    samples = [whole_fleets(knowledge, limit=40, seed=seed) for seed in range(100)]
    assert max(len(sample.weights) for sample in samples) <= 40 < len(fleets)
    counts = np.mean([sample.weights @ sample.taken for sample in samples], axis=0)
    expected = share_with_a_ship(rules, fleets).ravel()
    assert counts / len(fleets) == pytest.approx(expected, abs=0.04)


def test_the_empty_classic_grid_has_the_known_chances():
    grid = chances(Knowledge(CLASSIC), Random(0))
    assert grid[::9, ::9] == pytest.approx(0.0800, abs=0.0015)
    assert grid[4:6, 4:6] == pytest.approx(0.2136, abs=0.0015)


@pytest.mark.parametrize("preset", PRESETS)
def test_chances_respect_what_is_known_and_add_up_to_the_fleet(preset):
    rules = PRESETS[preset]
    for knowledge, _, fleet in islice(positions(rules, 2), 3, None, 12):
        grid = chances(knowledge, Random(0))
        assert grid.sum() == pytest.approx(rules.fleet_area, abs=0.3)
        assert all(grid[square] == result.hit for square, result in knowledge.results.items())
        assert all(grid[square] == 0 for square in knowledge.dead_water())
        assert all(grid[square] > 0 for square in fleet.ship_at)


def test_the_turn_of_a_sinking_tells_which_hits_were_the_wreck():
    # The Destroyer sank at A3, so it is A2 and A3, and the hit at A1 is a ship that runs down.
    rules = replace(CLASSIC, answers=Answers.PLAIN)
    fleet = "J1 across, H1 across, F1 across, A1 down, A2 across"
    assert chances(after(rules, fleet, "A1", "A2", "A3"), Random(0))[1, 0] == pytest.approx(1)
    # Had it sunk at A2 with both neighbours hit, it could have been either pair.
    assert chances(after(rules, fleet, "A1", "A3", "A2"), Random(0))[1, 0] < 0.9


def test_a_count_is_shared_among_the_squares_of_its_salvo():
    knowledge = after(PRESETS["salvo-advanced"], FLEET, "A1 B4 D7 G5 I2")
    grid = chances(knowledge, Random(0))
    assert sum(grid[square] for square in knowledge.shot) == pytest.approx(2, abs=0.01)
