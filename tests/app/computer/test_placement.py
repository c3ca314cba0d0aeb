from itertools import combinations
from random import Random

import numpy as np
import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import PLACERS
from p2pfleet_protocol.game.fleet import check_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.game.squares import surroundings
from tests.app.computer.support import custom, share_with_a_ship


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize(
    "rules",
    [
        PRESETS["russian"],
        custom(4, 4, [1]),
        custom(4, 4, [4, 4]),
        custom(4, 26, [26, 26], touching=False),
        custom(7, 7, [1] * 16, touching=False),
    ],
)
def test_every_level_places_a_legal_fleet(level, rules):
    check_fleet(rules, PLACERS[level](rules, Random(0)))


def test_medium_keeps_ships_apart_with_some_but_not_all_on_an_edge():
    for seed in range(30):
        berths = PLACERS[Level.MEDIUM](CLASSIC, Random(seed)).berths
        assert all(surroundings(one).isdisjoint(other) for one, other in combinations(berths, 2))
        on_edge = [any({0, 9} & set(square) for square in squares) for squares in berths]
        assert any(on_edge)
        assert not all(on_edge)


def test_hard_leans_to_the_edges_but_may_be_anywhere():
    fleets = [PLACERS[Level.HARD](CLASSIC, Random(seed)) for seed in range(120)]
    shares = share_with_a_ship(CLASSIC, fleets)
    assert len(set(fleets)) == len(fleets)
    assert np.mean(shares[[0, 9]]) > np.mean(shares[3:7, 3:7])
    assert 0 < shares.min() < shares.max() < 0.4
