"""A seat does not check its own signatures and proofs, so it must not be able to make bad ones."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet_protocol.fairplay.bodies import Shot
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.signer import OwnMistake, Signer
from p2pfleet_protocol.game.errors import IllegalSalvo
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import GUEST, HOST, SMALL, Duel, key_from, squares


def test_an_illegal_salvo_is_refused_before_it_is_signed():
    duel = Duel(first=HOST).play(6)
    with pytest.raises(IllegalSalvo):
        duel.seats[HOST].shoot(squares("A5"))
    assert (len(duel.raws), duel.referee.violation) == (6, None)


def test_an_entry_that_would_convict_the_seat_is_never_returned():
    with pytest.raises(OwnMistake):
        Duel(first=HOST).play(6).seats[GUEST].sign(Shot(squares("A1")))


def test_a_seat_with_another_key_signs_nothing():
    duel = Duel(first=HOST).play(6)
    stranger = Signer(HOST, key_from("another"), duel.referee)
    stranger.hidden = duel.seats[HOST].hidden
    with pytest.raises(Unsound):
        stranger.shoot(squares("A1"))


def test_a_seat_with_another_fleet_returns_no_answer():
    duel = Duel(replace(SMALL, answers=Answers.COUNT), first=HOST).play(7)
    duel.seats[GUEST].place(random_fleet(SMALL, Random(9)), duel.secrets[GUEST])
    assert not duel.seats[GUEST].can_open_its_commitment()
    with pytest.raises(OwnMistake):
        duel.step()
