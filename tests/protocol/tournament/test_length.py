import pytest

from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.tournament.length import estimate_length


@pytest.mark.parametrize(
    ("players", "chosen", "rounds"),
    [(2, None, 1), (5, None, 5), (6, None, 5), (7, None, 4), (6, 2, 2)],
)
def test_the_estimate_has_the_rounds_that_the_manual_gives(players, chosen, rounds):
    assert estimate_length(CLASSIC, 30, players, chosen).rounds == rounds


def test_smaller_rules_and_a_shorter_clock_make_it_shorter():
    classic = estimate_length(CLASSIC, 30, 6)
    assert estimate_length(PRESETS["quick"], 30, 6).likely < classic.likely < classic.slowest
    assert estimate_length(CLASSIC, 10, 6).slowest < classic.slowest / 2
