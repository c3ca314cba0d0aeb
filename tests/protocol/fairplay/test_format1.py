"""What only format 1 needs: contradictions, since nothing else stops a false fleet there."""

from dataclasses import replace

import pytest

from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers
from tests.support.cheats import Cheat, Rogue
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares


def against_fleet(fleet, answers, shots, tricks=None):
    """The turn at which a guest who committed to `fleet` is stopped, as the host reads the grid."""
    rules = replace(SMALL, answers=answers)
    far = Fleet((squares("A1 A2 A3"), squares("B1 B2")))
    duel = Duel(rules, first=HOST, fleets={HOST: far}, format=1)
    rogue = Rogue(Cheat("", {}, tricks or {}, fleet), GUEST, duel.referee)
    targets = iter(squares(shots))
    duel.aim = lambda knowledge, allowance: (next(targets),)
    while duel.referee.phase is not Phase.OVER:
        duel.referee.take(*rogue.entries()) if duel.referee.owed is GUEST else duel.step()
    return duel.referee.violation


READING = "A1 A2 A3 A4 B1 B2 B3 B4 C1 C2 C3 C4 D1 D2 D3 D4"


@pytest.mark.parametrize("answers", Answers)
def test_a_match_against_an_empty_sea_ends_when_five_squares_no_longer_fit(answers):
    violation = against_fleet(Fleet(()), answers, READING)
    assert (violation.kind, violation.turn) == ("impossible-answer", 23)  # the host's 12th shot


def test_a_named_ship_with_no_place_left_convicts_at_once():
    violation = against_fleet(Fleet(()), Answers.NAMED, "A2 B3 C2 B1 D3 C4 A3 D2 " + READING)
    assert "Cruiser has no place left" in violation.message
    assert violation.turn == 11  # after C4, no three squares in a line are unshot


def test_hits_on_one_named_ship_must_lie_in_a_line():
    fleet = Fleet((squares("A1 B2 C3"), squares("D1 D2")))
    assert against_fleet(fleet, Answers.NAMED, "A1 B2").turn == 3


@pytest.mark.parametrize("answers", [Answers.PLAIN, Answers.COUNT])
def test_a_ship_cannot_float_once_the_whole_fleet_is_hit(answers):
    fleet = Fleet((squares("A1 A2 A3 A4"), squares("B1 B2 B3")))
    violation = against_fleet(fleet, answers, "A1 A2 A3 B1 B2")
    assert (violation.kind, violation.turn) == ("impossible-answer", 9)
