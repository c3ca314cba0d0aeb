"""The four cheats are real: a fresh audit of each record convicts it, and clears the truth."""

import pytest

from p2pfleet.cheat import story
from p2pfleet.cheat.attempt import PLAYER, Attempt
from p2pfleet.cheat.fleets import NO_SALT, Shortfall, legal_fleets, search, shortfall
from p2pfleet.cheat.ways import Way
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.fleet import Fleet
from tests.support.duel import squares


def fleet(cruiser, destroyer):
    return Fleet((squares(cruiser), squares(destroyer)))


LOCKED = fleet("A1 A2 A3", "C1 C2")
ELSEWHERE = fleet("E1 E2 E3", "B5 C5")
STACKED = fleet("A1 A2 A3", "A2 B2")
CHEATS = {
    Way.LIE: (LOCKED, "bad-proof"),
    Way.MOVE: (ELSEWHERE, "bad-proof"),
    Way.OVERLAP: (STACKED, "bad-proof"),
    Way.SWAP: (ELSEWHERE, "moved-fleet"),
}


def at_the_moment(way):
    attempt = Attempt(way)
    if way is not Way.OVERLAP:
        attempt.lock(LOCKED)
    return attempt


@pytest.mark.parametrize("way", Way)
def test_the_dishonest_move_is_the_entry_that_convicts(way):
    attempt, (moved, kind) = at_the_moment(way), CHEATS[way]
    before = len(attempt.audit.entries)
    assert shortfall(attempt, moved) is None
    attempt.cheat(moved)
    violation = audit(attempt.record).violation
    assert (violation.by, violation.kind, violation.entry) == (PLAYER, kind, before + 1)
    assert story.outcome(attempt).working.holds is False
    if way in (Way.LIE, Way.MOVE):
        assert attempt.shot in LOCKED.ship_at
        assert (violation.salvo, violation.claim.hits) == ((attempt.shot,), 0)


@pytest.mark.parametrize("way", Way)
def test_the_truth_at_the_same_moment_is_accepted(way):
    attempt = at_the_moment(way)
    attempt.be_honest(LOCKED)
    audited = audit(attempt.record)
    assert (audited.verdict, audited.revealed(PLAYER)) == ("fair", LOCKED)
    assert story.outcome(attempt).working.holds is True


def test_the_outcome_follows_the_referee_and_not_the_button():
    attempt = at_the_moment(Way.SWAP)
    attempt.cheat(LOCKED)  # which is no swap at all
    assert attempt.audit.verdict == "fair"
    assert story.outcome(attempt).headline.startswith("Accepted")


def test_the_hash_and_salt_on_show_are_those_in_the_record():
    attempt = Attempt(Way.SWAP)
    _, salt, shown = (one.content for one in story.locking(attempt, LOCKED).working.figures)
    attempt.lock(LOCKED)
    attempt.cheat(ELSEWHERE)
    audited = audit(attempt.record)
    assert (audited.commitment(PLAYER), audited.opening(PLAYER).salt) == (shown, salt)


@pytest.mark.parametrize(
    ("way", "ships", "expected"),
    [
        (Way.OVERLAP, LOCKED, Shortfall.NOT_STACKED),
        (Way.MOVE, LOCKED, Shortfall.STILL_HIT),
        (Way.MOVE, STACKED, Shortfall.STACKED),
        (Way.SWAP, LOCKED, Shortfall.NOT_MOVED),
    ],
)
def test_what_is_not_yet_the_cheat_is_named(way, ships, expected):
    assert shortfall(at_the_moment(way), ships) is expected


def test_a_search_finds_the_fleet_behind_a_hash_only_if_it_has_no_salt():
    attempt = Attempt(Way.LIE)
    # 30 berths of three squares and 40 of two, less 244 pairs that share a square.
    assert len(legal_fleets()) == 956
    assert search(attempt.scope, attempt.scope.salted_hash(ELSEWHERE, NO_SALT)).found == ELSEWHERE
    salted = search(attempt.scope, attempt.hash_of(ELSEWHERE))
    assert (salted.found, salted.tried) == (None, 956)
