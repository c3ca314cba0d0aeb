"""The review of shots, against chances that counting gives."""

import pytest

from p2pfleet.model.ending import Figures
from p2pfleet.records.review import costliest, review_match, review_player, review_turns
from p2pfleet.records.summary import Shooting
from p2pfleet_protocol.fairplay.verdict import Audit
from tests.support.duel import GUEST, HOST, Duel
from tests.support.records import invoke, keep, scripted


def test_the_review_gives_the_chances_that_counting_gives():
    """A ship of 2 has 24 places on a 4x4 grid: 2 cover a corner, and 4 a central square."""
    audit = Audit(scripted("A1 B2 A2").referee)
    reviews = list(review_turns(audit))
    assert [(r.expected, r.best) for r in reviews] == [
        pytest.approx(pair, abs=0.01) for pair in [(2 / 24, 4 / 24), (4 / 24, 4 / 24), (0.5, 0.5)]
    ]
    red = review_player(reviews, HOST)
    assert (red.accuracy, red.luck) == pytest.approx((14 / 16, 2 - 14 / 24), abs=0.02)
    figures = dict(Figures(Shooting.of(audit.turns, HOST), red).labelled)
    assert figures.pop("Accuracy") in ("87%", "88%")
    assert figures == {"Shots": "2", "Hit rate": "100%", "Best streak": "2", "Luck": "+1.4"}


def test_the_costliest_shots_are_those_that_gave_up_most(home):
    """Red ignores a hit on turn 3, and begins in a corner. Blue takes the best each time."""
    duel = scripted("A1 B2 D4 C3 A2")
    reviews = list(review_turns(Audit(duel.referee)))
    assert [review.turn.number for review in costliest(reviews, HOST)] == [3, 1]
    assert costliest(reviews, GUEST) == []
    lines = invoke("replay", keep(home, duel)).stdout.splitlines()
    assert lines[3] == "Your costliest shots:"
    assert lines[4].startswith("  Turn 3: D4 had a chance of 0%, and ")


def test_a_review_in_batches_is_the_same_as_in_one_go():
    audit = Audit(Duel(format=1, seed=1).play().referee)
    assert len(audit.turns) > 8
    assert list(review_match(audit)) == list(review_turns(audit))
