"""The proof of an answer, against provers that seal what they like."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.fairplay.commitments import Asked
from p2pfleet_protocol.game.answers import HIT, MISS, Answer, true_answer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import MAX_SHIPS, MAX_SIDE, Answers
from p2pfleet_protocol.proofs.answer import answer_is_true
from p2pfleet_protocol.proofs.fleet import TAG_BASE
from p2pfleet_protocol.proofs.group import ORDER
from tests.protocol.proofs.exhaustive import judge_turn, turn_cases
from tests.protocol.proofs.support import HERE, holds, proof_of
from tests.support.duel import SMALL, squares
from tests.support.forgery import Liar, layers_from, seal_board

RULES = replace(SMALL, ships=name_ships([3, 2, 1]), answers=Answers.COUNT)
FLEET = Fleet((squares("A1 A2 A3"), squares("B1 B2"), squares("B3")))
_, BOARD = seal_board(HERE, RULES, layers_from(RULES, FLEET.berths), FLEET.berths)


def accepted(before, salvo, hits, sunk=(), results=None, seals=()):
    known = Knowledge(RULES)
    known.record(squares(before), true_answer(RULES, FLEET, (), squares(before)))

    def statement(party):
        answer_is_true(party, BOARD, known, squares(salvo), Answer(hits, results, sunk))

    return holds(statement, proof_of(statement, Liar(HERE, values=seals)))


def test_only_the_true_count_passes():
    assert [hits for hits in (0, 1, 2, 3, 2**64 - 1) if accepted("", "A1 B1 D4", hits)] == [2]


def test_each_mark_is_proved_and_not_only_their_sum():
    assert accepted("", "A1 D4", 1, results=(HIT, MISS))
    assert not accepted("", "A1 D4", 1, results=(MISS, HIT))


@pytest.mark.parametrize("results", [None, (MISS, HIT)], ids=["count", "plain"])
def test_a_sinking_cannot_be_hidden_among_unshot_neighbours(results):
    assert accepted("B1", "D4 B2", 1, (1,), results)
    assert not accepted("B1", "D4 B2", 1, (), results)


def test_a_ship_floats_by_a_square_beyond_those_that_were_shot():
    assert accepted("A2", "A1", 1)
    assert accepted("A2", "A3", 1)


@pytest.mark.parametrize("seals", [(), (None, 0), (2, 1), (3 - TAG_BASE**2, TAG_BASE**2)], ids=str)
def test_one_sinking_cannot_hide_another(seals):
    assert accepted("B1", "B2 B3", 2, (1, 2))
    assert not accepted("B1", "B2 B3", 2, (1,), seals=seals)


@pytest.mark.parametrize("seals", [(), (3 + TAG_BASE, None)], ids=str)
def test_a_ship_that_floats_cannot_be_announced_sunk(seals):
    assert not accepted("", "B1", 1, (1,), seals=seals)


def test_a_match_can_end_on_the_last_unshot_square():
    everything_else = "A2 A3 A4 B1 B2 B3 B4 C1 C2 C3 C4 D1 D2 D3 D4"
    assert accepted(everything_else, "A1", 1, (0,))
    assert not accepted(everything_else, "A1", 1)


def test_a_sum_of_tags_never_carries_or_wraps():
    assert MAX_SIDE < TAG_BASE
    assert TAG_BASE**MAX_SHIPS < ORDER


def test_the_context_holds_the_shot_and_the_whole_claim():
    asked = Asked(bytes(32), 1, squares("A1"), Knowledge(RULES))
    said = Answer(1, (HIT,), ())
    others = [replace(said, hits=0), replace(said, results=(MISS,)), replace(said, sunk=(2,))]
    contexts = {*map(asked.context, [said, *others]), replace(asked, entry=b"other").context(said)}
    assert len(contexts) == 5


def test_in_a_sample_of_all_small_turns_only_the_true_answer_passes():
    cases = list(turn_cases())
    fleets = Random(0).sample([case[1] for case in cases], 3)
    sample = Random(0).sample([case for case in cases if case[1] in fleets], 60)
    assert sum(judge_turn(*case) for case in sample) > 300
