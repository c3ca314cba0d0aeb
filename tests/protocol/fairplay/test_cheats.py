"""No cheat wins: each is convicted of the stated violation, at the stated entry."""

import pytest

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.answers import HIT, MISS, Answer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.support.cheats import BY_NAME, CHEATS, FLEET, REVEAL, Cheat, kinds_in, run, stonewall
from tests.support.duel import GUEST, HOST, Duel, squares


def cases():
    """Every cheat under every kind of answer, from each seat in turn."""
    for format in (1, 2):
        for cheat in CHEATS:
            for number, answers in enumerate(cheat.caught_in(format), format):
                seat = list(Seat)[number % 2]
                yield pytest.param(
                    cheat, answers, seat, format, id=f"{cheat.name}, {answers}, {format}"
                )


@pytest.mark.parametrize(("cheat", "answers", "seat", "format"), list(cases()))
def test_the_cheat_is_convicted(cheat, answers, seat, format):
    found = audit(run(cheat, seat, answers, format).record)
    (violation,) = found.violations
    assert (violation.kind, violation.entry) == cheat.caught_at(answers, seat, format)
    assert (found.verdict, violation.by, found.winner) == ("cheated", seat, seat.other)
    assert found.status(seat.other) != "cheated"
    assert f"{found.players[seat].name} ({seat}) " in violation.message
    if cheat.turn:
        assert violation.message == f"Turn {cheat.turn}: {violation.finding}"


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("seat", Seat)
@pytest.mark.parametrize("answers", Answers)
def test_the_same_script_without_a_trick_is_a_fair_win(answers, seat, format):
    found = audit(run(Cheat("none", {}), seat, answers, format).record)
    assert (found.verdict, found.winner, len(found.entries)) == ("fair", seat, REVEAL)


def test_the_catalogue_reaches_every_kind_of_violation():
    assert kinds_in(1) == set(Kind)
    assert kinds_in(2) == set(Kind) - {"two-versions", "impossible-answer"}


LIES = [
    "false miss",
    "false hit",
    "hidden sinking",
    "early sinking",
    "misnamed sinking",
    "a ship moved during play",
    "overlapping ships",
    "a short ship",
]


@pytest.mark.parametrize("name", LIES)
def test_one_who_could_forge_proofs_would_still_be_convicted_at_the_reveal(name):
    cheat = BY_NAME[name]
    violation = run(cheat, GUEST, "count", forges_proofs=True).referee.violation
    assert (violation.by, violation.kind, violation.entry) == (GUEST, cheat.was["count"][0], REVEAL)


@pytest.mark.parametrize(("format", "forges_proofs"), [(1, False), (2, True)])
def test_a_liar_who_sinks_the_whole_fleet_is_convicted_at_its_reveal(format, forges_proofs):
    rules = PRESETS["salvo-advanced"]
    referee = stonewall(rules, GUEST, 3, format, forges_proofs=forges_proofs).referee
    assert referee.battle.winner is GUEST
    first_lie = next(
        turn.number
        for turn in referee.battle.turns
        if turn.by is HOST and any(square in FLEET.ship_at for square in turn.salvo)
    )
    assert (referee.violation.kind, referee.violation.turn) == ("false-answer", first_lie)
    assert referee.revealed(HOST) is None  # whoever catches a cheat need not reveal


def test_a_liar_never_plays_on_after_its_first_lie():
    found = Audit(stonewall(PRESETS["salvo-advanced"], GUEST, 3).referee)
    assert not any(square in FLEET.ship_at for t in found.answers(GUEST) for square in t.salvo)
    assert any(square in FLEET.ship_at for square in found.violation.salvo)
    assert (found.violation.kind, found.violation.turn) == ("bad-proof", len(found.turns) + 1)


def test_a_sealed_board_may_differ_from_the_hashed_fleet_only_where_no_answer_tells():
    """Both were fixed before the first shot, and each answer is true of both."""
    cheat = BY_NAME["squares that differ from the fleet, unshot"]
    assert audit(run(cheat, GUEST, "plain").record).verdict == "fair"


NO_PROOF = ", with a proof that does not hold."


@pytest.mark.parametrize(
    ("name", "answers", "format", "deed"),
    [
        ("false miss", "named", 2, 'answered "miss" at E3' + NO_PROOF),
        ("false miss", "count", 2, 'answered "0 hits" to E3' + NO_PROOF),
        ("hidden sinking", "plain", 2, 'answered "hit" at E3 and that no ship sank' + NO_PROOF),
        ("early sinking", "count", 2, '"1 hit" to G1 and that their Destroyer sank' + NO_PROOF),
        ("hidden sinking", "named", 2, "Blue (guest) did not announce that their Cruiser sank."),
        ("a bent ship", "named", 2, "Blue (guest) failed to prove that their fleet is legal."),
        ("a repeated shot", "named", 2, "Blue (guest) fired an illegal shot. J10 was shot before."),
        ("false miss", "named", 1, 'answered "miss" at E3, but their Cruiser is there.'),
        ("false miss", "plain", 1, 'answered "miss" at E3, but a ship is there.'),
        ("false miss", "count", 1, 'answered "0 hits" to E3, but the true count is 1.'),
        ("false hit", "plain", 1, 'answered "hit" at J10, but no ship is there.'),
    ],
)
def test_the_finding_names_the_lie(name, answers, format, deed):
    assert run(BY_NAME[name], GUEST, answers, format).referee.violation.message.endswith(deed)


@pytest.mark.parametrize("name", ["Ann\u200b", "Ann", "You", "Ann (host)"])
def test_a_conviction_names_the_seat_whatever_the_cheat_is_called(name):
    duel = Duel(names={HOST: "Ann", GUEST: name}).play(2)
    duel.referee.take(duel.forge(GUEST, b""))
    assert duel.referee.violation.message == f"{name} (guest) signed an entry out of turn."


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    ("name", "answers", "shooter", "salvo", "claim"),
    [
        ("false miss", "plain", HOST, squares("E3"), Answer(0, (MISS,), ())),
        ("false miss", "count", HOST, squares("E3"), Answer(0, None, ())),
        ("early sinking", "plain", HOST, squares("G1"), Answer(1, (HIT,), (4,))),
        ("an answer that the rules lack", "plain", HOST, squares("J10"), None),
        ("a repeated shot", "named", GUEST, squares("J10"), None),
        ("a shot past the edge", "named", GUEST, (Square(0, 10),), None),
        ("a false secret", "named", None, (), None),
    ],
)
def test_a_violation_holds_the_offending_turn(name, answers, shooter, salvo, claim, format):
    violation = run(BY_NAME[name], GUEST, answers, format).referee.violation
    assert (violation.shooter, violation.salvo, violation.claim) == (shooter, salvo, claim)
