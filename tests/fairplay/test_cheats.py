"""No cheat wins: each is convicted of the stated violation, at the stated entry."""

from dataclasses import replace

import pytest

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Answers
from tests.support.cheats import BY_NAME, CHEATS, FLEET, REVEAL, Cheat, Rogue, run, stonewall
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares

CASES = [pytest.param(c, a, id=f"{c.name}, {a}") for c in CHEATS for a in c.caught]


@pytest.mark.parametrize("seat", Seat)
@pytest.mark.parametrize(("cheat", "answers"), CASES)
def test_the_cheat_is_convicted(cheat, answers, seat):
    found = audit(run(cheat, seat, answers).record)
    (violation,) = found.violations
    assert (violation.kind, violation.entry) == cheat.caught_at(answers, seat)
    assert (found.verdict, violation.by, found.winner) == ("cheated", seat, seat.other)
    assert found.status(seat.other) != "cheated"
    if cheat.turn:
        assert violation.message.startswith(f"Turn {cheat.turn}: ")


@pytest.mark.parametrize("seat", Seat)
@pytest.mark.parametrize("answers", Answers)
def test_the_same_script_without_a_trick_is_a_fair_win(answers, seat):
    found = audit(run(Cheat("none", {}), seat, answers).record)
    assert (found.verdict, found.winner, len(found.referee.chain)) == ("fair", seat, REVEAL)


def test_the_catalogue_reaches_every_kind_of_violation():
    assert {kind for cheat in CHEATS for kind, _ in cheat.caught.values()} == set(Kind)


@pytest.mark.parametrize(
    ("name", "answers", "message"),
    [
        ("false miss", "named", 'Turn 11: Blue answered "miss" at E3, but their Cruiser is there.'),
        ("false miss", "plain", 'Turn 11: Blue answered "miss" at E3, but a ship is there.'),
        ("false miss", "count", 'Turn 11: Blue answered "0 hits" to E3, but the true count is 1.'),
        ("false hit", "plain", 'Turn 1: Blue answered "hit" at J10, but no ship is there.'),
        ("hidden sinking", "plain", "Turn 11: Blue did not announce that their Cruiser sank."),
        ("a repeated shot", "named", "Turn 4: Blue fired an illegal shot. J10 was shot before."),
    ],
)
def test_the_finding_names_the_turn_and_the_lie(name, answers, message):
    assert run(BY_NAME[name], GUEST, answers).referee.violation.message == message


@pytest.mark.parametrize("seat", Seat)
def test_a_liar_who_sinks_the_whole_fleet_is_convicted_at_its_reveal(seat):
    referee = stonewall(PRESETS["salvo-advanced"], seat, seed=3).referee
    assert referee.battle.winner is seat
    first_lie = next(
        turn.number
        for turn in referee.battle.turns
        if turn.by is not seat and any(square in FLEET.ship_at for square in turn.salvo)
    )
    assert (referee.violation.kind, referee.violation.turn) == ("false-answer", first_lie)
    assert referee.revealed(seat.other) is None  # whoever catches a cheat need not reveal


def against_fleet(fleet, answers, shots, tricks=None):
    """The turn at which a guest who committed to `fleet` is stopped, as the host reads the grid."""
    rules = replace(SMALL, answers=answers)
    far = Fleet((squares("A1 A2 A3"), squares("B1 B2")))
    duel = Duel(rules, first=HOST, fleets={HOST: far})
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
