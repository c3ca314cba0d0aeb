from itertools import combinations
from math import log10
from random import Random

import pytest

from p2pfleet.arena.results import ArenaTable, mean_interval, ratings, share_interval
from tests.app.arena.support import contest_of


def test_a_gap_in_rating_is_the_odds_of_winning():
    better, worse = ratings([[0, 90], [10, 0]])
    assert better.value - worse.value == pytest.approx(400 * log10(90.5 / 10.5))
    assert better.value + worse.value == pytest.approx(3000)


def test_unbeaten_players_have_finite_ratings_in_order():
    best, middle, worst = ratings([[0, 10**5, 10**5], [0, 0, 10**5], [0, 0, 0]])
    assert 5000 > best.value > middle.value > worst.value
    assert middle.value == pytest.approx(1500)


def test_the_intervals_of_ratings_hold_the_truth_19_times_in_20():
    rng, truth, held = Random(0), [1350, 1500, 1650], []
    for _ in range(200):
        wins = [[0] * 3 for _ in truth]
        for a, b in combinations(range(3), 2):
            chance = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            wins[a][b] = sum(rng.random() < chance for _ in range(100))
            wins[b][a] = 100 - wins[a][b]
        found = zip(ratings(wins), truth, strict=True)
        held += [low < true < high for (_, (low, high)), true in found]
    assert sum(held) / len(held) == pytest.approx(0.95, abs=0.025)


def test_intervals_agree_with_the_tables():
    assert share_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert share_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    # Twelve values with a standard error of 0.3015, and t = 2.201.
    assert mean_interval([-1, 1] * 6) == pytest.approx((-0.6636, 0.6636), abs=1e-3)


def test_a_run_that_is_stopped_at_once_still_has_a_table():
    table = ArenaTable(contest_of(["a=easy", "b=easy"]), [])
    assert table.rows()[1] == ("a", "0", "0", "0", "0", "-", "-", "-")
    assert table.json()["players"][0]["mean_shots_interval"] is None
