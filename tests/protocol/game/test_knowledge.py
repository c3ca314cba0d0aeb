"""What a shooter may conclude."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import hunt, random_rules, squares


def after(rules, berths, *salvos):
    known, fleet = Knowledge(rules), Fleet(tuple(map(squares, berths)))
    for salvo in map(squares, salvos):
        known.record(salvo, true_answer(rules, fleet, known.shot, salvo))
    return known


def test_the_water_round_a_wreck_is_marked_dead():
    rules = replace(PRESETS["russian"], ships=name_ships([2, 1]))
    assert after(rules, ["A1 A2", "J10"], "A1").dead_water() == set(squares("B2"))
    assert after(rules, ["A1 A2", "J10"], "A1", "A2").dead_water() == set(squares("A3 B1 B2 B3"))


def test_sinking_goes_by_ship_and_not_by_connected_hits():
    rules = replace(CLASSIC, ships=name_ships([3, 2]))
    known = after(rules, ["A1 A2 A3", "A4 A5"], "A3", "A4", "A2", "A5")
    assert (known.afloat(), known.wrecks()) == ([0], set(squares("A4 A5")))


def test_plain_answers_do_not_say_where_a_sunk_ship_lay_among_touching_ones():
    rules = replace(CLASSIC, ships=name_ships([3, 2]), answers=Answers.PLAIN)
    assert after(rules, ["A1 A2 A3", "A4 A5"], "A3", "A5", "A4").wrecks() == set()


def test_ships_that_sink_together_are_listed_in_fleet_order():
    rules = replace(CLASSIC, ships=name_ships([1, 1]), shots=2, answers=Answers.COUNT)
    assert after(rules, ["A1", "C3"], "C3 A1").history[0][1].sunk == (0, 1)


@pytest.mark.parametrize("seed", range(60))
def test_what_is_concluded_is_always_true(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    fleet, known = random_fleet(rules, rng), Knowledge(rules)
    while known.afloat():
        salvo = hunt(known, rng.randint(1, 3), rng)
        known.record(salvo, true_answer(rules, fleet, known.shot, salvo))
        assert not known.dead_water() & fleet.ship_at.keys()
        assert known.wrecks() <= {square for ship in known.sunk for square in fleet.berths[ship]}
        assert all(result.hit == (s in fleet.ship_at) for s, result in known.results.items())
