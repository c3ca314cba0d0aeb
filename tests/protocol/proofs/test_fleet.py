"""The proof of a fleet, against provers that seal what they like."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.proofs.fleet import fleet_is_legal
from p2pfleet_protocol.proofs.group import ORDER
from p2pfleet_protocol.proofs.ring import FalseStatement, Prover
from tests.protocol.proofs.exhaustive import fleet_cases, judge_fleet
from tests.protocol.proofs.support import HERE, holds, proof_of
from tests.support.duel import SMALL, squares
from tests.support.forgery import layers_from, seal_board

PLAIN = replace(SMALL, answers=Answers.PLAIN)
APART = replace(PLAIN, touching=False)
LEGAL = "A1 A2 A3", "C1 C2"
HALF = (ORDER + 1) // 2


def accepted(rules, berths, *changes, argued=None, then=()):
    """Each change adds a number to one square of one layer."""
    berths = tuple(map(squares, berths))
    layers = layers_from(rules, berths)
    for layer, square, added in changes:
        layers[layer][squares(square)[0]] += added
    argued = tuple(map(squares, argued)) if argued else berths
    liar, _ = seal_board(HERE, rules, layers, argued, then=then)
    return holds(lambda party: fleet_is_legal(party, rules), liar.proof)


@pytest.mark.parametrize("rules", [SMALL, PLAIN, APART], ids=["named", "plain", "apart"])
def test_a_legal_fleet_passes(rules):
    assert accepted(rules, LEGAL)


@pytest.mark.parametrize(("rows", "columns"), [(4, 9), (9, 4)])
def test_a_ship_may_be_longer_than_the_shorter_side(rows, columns):
    rules = replace(APART, rows=rows, columns=columns, ships=name_ships([9, 1]))
    assert judge_fleet(rules, random_fleet(rules, Random(0)))


@pytest.mark.parametrize(
    ("rules", "words"),
    [(CLASSIC, 642), (APART, 4 * 25 + 2 * 16 + 2 * 16 + 2)],
    ids=["classic", "apart"],
)
def test_the_length_of_a_proof_follows_from_the_rules(rules, words):
    berths = random_fleet(rules, Random(0)).berths
    assert len(proof_of(lambda party: fleet_is_legal(party, rules, berths))) == 32 * words


def test_overlapping_ships_fail():
    assert not accepted(PLAIN, ("A1 A2 A3", "A3 B3"))


@pytest.mark.parametrize("destroyer", ["B1 B2", "B4 C4", "A4 B4"])
def test_ships_that_touch_fail_only_where_they_may_not(destroyer):
    assert accepted(PLAIN, ("A1 A2 A3", destroyer))
    assert not accepted(APART, ("A1 A2 A3", destroyer))


@pytest.mark.parametrize("rules", [PLAIN, APART], ids=["touching", "apart"])
@pytest.mark.parametrize("destroyer", ["C4 C5", "D1 E1"])
def test_a_ship_over_the_edge_fails(rules, destroyer):
    assert not accepted(rules, ("A1 A2 A3", destroyer))


def test_an_honest_prover_cannot_prove_that_touching_ships_are_apart():
    with pytest.raises(FalseStatement):
        fleet_is_legal(Prover(HERE, b"key"), APART, (squares("A1 A2 A3"), squares("B4 C4")))


def test_a_ship_cannot_wrap_round_to_the_next_row():
    assert not accepted(PLAIN, ("A1 A2 A3", "C4 D1"), argued=("A1 A2 A3", "C4 C5"))


@pytest.mark.parametrize("into", ["marks", "tags"])
def test_an_overlap_cannot_be_moved_into_another_layer(into):
    assert not accepted(PLAIN, ("A1 A2 A3", "A3 B3"), ("cover", "A3", -1), (into, "A3", 1))


@pytest.mark.parametrize(
    "changes",
    [
        [("marks", "A1", -1)],
        [("marks", "D4", -1)],
        [("marks", "D4", 2**200)],
        [("tags", "A1", 31)],
        [("cover", "D4", 1)],
        [("cover", "A1", -HALF), ("cover", "D4", HALF)],
        [("marks", "A1", -1), ("marks", "A4", 1)],
        [("marks", "A1", -1), ("marks", "D1", 1)],
        [("marks", "A2", -1), ("marks", "B1", 1)],
        [("marks", "A1", -1), ("tags", "A1", 1)],
    ],
    ids=str,
)
def test_a_board_with_any_number_changed_or_moved_fails(changes):
    assert not accepted(PLAIN, LEGAL, *changes)


@pytest.mark.parametrize(
    "then",
    [[None, 0], [None] * 4 + [0], [None] * 5 + [0]],
    ids=["its row", "its column", "its direction"],
)
def test_a_ship_cannot_be_left_out_by_sealing_zero_for(then):
    assert not accepted(PLAIN, ("A1 A2 A3", ""), argued=LEGAL, then=then)


def test_the_board_is_sealed_before_x_and_the_rows_before_y_and_z():
    """No cheat that runs in a test could use another order, but one with a large computer could."""
    said = []

    class Noting(Prover):
        def seal(self, value):
            said.append("s")
            return super().seal(value)

        def challenge(self):
            said.append("?")
            return super().challenge()

    fleet_is_legal(Noting(HERE, b"key"), PLAIN, Fleet(tuple(map(squares, LEGAL))).berths)
    assert "".join(said) == "s" * 3 * 16 + "?ss??ssss"


def test_a_sample_of_all_small_fleets_passes_just_when_legal():
    assert {judge_fleet(*case) for case in Random(0).sample(list(fleet_cases()), 30)} == {
        True,
        False,
    }
