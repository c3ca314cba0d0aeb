"""Which rules and fleets are legal, and how fleets are drawn."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.game.errors import IllegalFleet, IllegalRules
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth, check_fleet
from p2pfleet_protocol.game.placing import find_fleet, finish_fleet, random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.squares import Square
from tests.support.duel import SMALL, random_rules
from tests.support.naive import is_legal


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rows": 3}, "4 to 26"),
        ({"columns": 27}, "4 to 26"),
        ({"ships": ()}, "1 to 20 ships"),
        ({"ships": name_ships([1] * 21)}, "1 to 20 ships"),
        ({"ships": name_ships([11])}, "1 to 10 squares"),
        ({"ships": name_ships([0])}, "1 to 10 squares"),
        ({"ships": name_ships([10] * 5 + [1])}, "more than half"),
        ({"ships": (Ship("Raft", 1), Ship("RAFT", 2))}, "Two ships"),
        ({"ships": (Ship("Miss", 1),)}, "which is an answer"),
        ({"ships": (Ship("a\nb", 1),)}, "control"),
        ({"shots": 0}, "1 to 20 shots"),
        ({"shots": 21}, "1 to 20 shots"),
        ({"shots": "per-ship", "extra_shot": True}, "only with one shot"),
        ({"rows": 4, "columns": 4, "ships": name_ships([1] * 5), "touching": False}, "touching"),
        ({"rows": 4, "columns": 9, "ships": name_ships([6] * 3), "touching": False}, "No way"),
    ],
)
def test_impossible_rules_are_refused_with_the_reason(change, reason):
    with pytest.raises(IllegalRules, match=reason):
        find_fleet(replace(CLASSIC, **change))


@pytest.mark.parametrize("seed", range(40))
def test_a_fleet_is_legal_exactly_when_the_naive_rules_say_so(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    for _ in range(30):
        berths = list(random_fleet(rules, rng).berths)
        ship = rng.randrange(len(berths))
        start = Square(rng.randint(-1, rules.rows), rng.randint(-1, rules.columns))
        moved = berth(start, rng.choice(list(Direction)), len(berths[ship]) + (rng.random() < 0.1))
        berths[ship] = moved[::-1] if rng.random() < 0.1 else moved
        try:
            check_fleet(rules, Fleet(tuple(berths)))
        except IllegalFleet:
            assert not is_legal(rules, berths)
        else:
            assert is_legal(rules, berths)


def test_random_fleets_are_uniform():
    rng = Random(0)
    counts = Counter(random_fleet(SMALL, rng) for _ in range(264 * 40))
    assert len(counts) == 264
    assert sum((count - 40) ** 2 / 40 for count in counts.values()) < 340  # chi-square at 99.9%


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        replace(CLASSIC, ships=name_ships([10] * 5), touching=False),
        replace(CLASSIC, rows=7, columns=7, ships=name_ships([1] * 16), touching=False),
        replace(CLASSIC, rows=26, columns=26, ships=name_ships([26] * 13)),
        replace(CLASSIC, rows=26, columns=26, ships=name_ships([12] * 20), touching=False),
    ],
)
def test_even_the_tightest_rules_give_legal_and_varied_fleets(rules):
    fleets = {random_fleet(rules, Random(seed)) for seed in range(3)}
    assert len(fleets) == 3
    assert all(is_legal(rules, fleet.berths) for fleet in fleets)


@pytest.mark.parametrize("seed", range(10))
def test_a_fleet_is_finished_around_the_ships_already_placed(seed):
    rules, rng = PRESETS["russian"], Random(seed)
    placed = dict(rng.sample(list(enumerate(random_fleet(rules, rng).berths)), seed))
    berths = finish_fleet(rules, placed, rng).berths
    assert is_legal(rules, berths)
    assert {ship: berths[ship] for ship in placed} == placed


def test_a_fleet_that_leaves_no_room_cannot_be_finished():
    rules = replace(SMALL, ships=name_ships([4, 1, 1]), touching=False)
    placed = {1: (Square(1, 1),), 2: (Square(3, 3),)}
    assert finish_fleet(rules, placed, Random(0)) is None
