"""A second version of an entry is no offence, and records that part are each judged alone."""

import pytest

from p2pfleet_protocol.fairplay.bodies import Shot
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, sign_entry
from p2pfleet_protocol.fairplay.record import audit, record_of
from p2pfleet_protocol.game.battle import Seat
from tests.protocol.fairplay.matches import forked, match
from tests.support.cheats import BY_NAME, run
from tests.support.duel import GUEST, HOST, KEYS, Duel, squares


def together(*records):
    return compare([audit(record) for record in records])


@pytest.mark.parametrize(
    "name",
    [
        "two versions of a shot",
        "two versions of a commitment",
        "a reveal hung on a point before the lies",
    ],
)
def test_a_second_version_is_noise_and_the_match_goes_on(name):
    duel = run(BY_NAME[name], GUEST, "named")
    assert (len(duel.ignored), audit(duel.record).verdict) == (1, "fair")


def test_a_second_version_inside_a_record_is_damage_that_blames_nobody():
    one, other = forked(6)
    found = audit(one.record + other.raws[-1])
    assert (found.verdict, found.violations) == ("invalid", ())
    assert "entry 8 is a second version of entry 7" in found.damage


@pytest.mark.parametrize("format", [1, 2])
def test_a_chain_finds_the_rival_of_a_second_version_and_does_not_change(format):
    one, other = forked(6, format)
    chain = one.play(12).referee.chain
    assert chain.rival(other.raws[6]) == (other.referee.chain.entries[6], chain.entries[6])
    assert len(chain) == 12


@pytest.mark.parametrize("format", [1, 2])
def test_nothing_else_has_a_rival(format):
    one, other = forked(6, format)
    sixth, shot = one.referee.chain.entries[5].hash, other.referee.chain.entries[6].body
    others = [
        b"junk",
        one.raws[6],
        one.forge(GUEST, b"the next entry"),
        one.forge(GUEST, shot, sixth),
        one.forge(HOST, shot, NO_ENTRY),
        one.forge(HOST, shot, bytes(range(32))),
        sign_entry(KEYS[GUEST], HOST, sixth, shot),
    ]
    assert [one.referee.chain.rival(raw) for raw in others] == [None] * len(others)


def test_an_entry_that_follows_a_second_version_is_noise():
    one, other = forked(6)
    with pytest.raises(Unsound):
        one.referee.take(other.step().raw)


def test_a_record_and_its_prefix_agree():
    raws = match(0).raws
    whole, part = together(record_of(raws), record_of(raws[:9]))
    assert (whole.verdict, part.verdict, part.winner) == ("fair", "incomplete", None)
    assert {(f.agrees, f.agrees_until, f.parts_at) for f in (whole, part)} == {(True, None, None)}


def test_a_record_cut_mid_entry_agrees_as_far_as_the_damage():
    raws = match(0).raws
    compared = together(record_of(raws), record_of(raws[:10])[:-5])
    assert [(f.verdict, f.agrees, f.agrees_until) for f in compared] == [
        ("fair", True, 9),
        ("invalid", True, 9),
    ]


def test_records_of_different_matches_are_not_compared():
    assert [found.agrees for found in together(match(0).record, match(1).record)] == [None, None]


def resigned_by(duel, seat):
    while duel.referee.owed is not seat:
        duel.step()
    duel.seats[seat].resign()
    return duel.play().record


def test_records_that_part_convict_nobody_and_say_where():
    one, other = forked(10)
    compared = together(resigned_by(one, GUEST), other.record)
    assert [(f.verdict, f.own_winner) for f in compared] == [("fair", HOST), ("incomplete", None)]
    assert {(f.agrees, f.parts_at, f.winner) for f in compared} == {(False, 11, HOST)}


def test_nobody_wins_a_match_that_each_seat_won_on_one_branch():
    one, other = forked(6)
    compared = together(resigned_by(one, GUEST), resigned_by(other, HOST))
    assert [(f.verdict, f.own_winner, f.winner) for f in compared] == [
        ("fair", HOST, None),
        ("fair", GUEST, None),
    ]


def test_a_loser_cannot_void_a_match_by_signing_a_branch_that_both_are_on():
    one, other = forked(6)
    lost, abandoned = resigned_by(one, HOST), other.play(12).record
    assert {found.winner for found in together(lost, abandoned)} == {GUEST}


def test_a_conviction_on_one_branch_applies_to_all():
    one, other = forked(6)
    lying = one.record + one.forge(GUEST, Shot(squares("A1")))
    for found in together(lying, resigned_by(other, HOST)):
        assert (found.verdict, found.winner) == ("cheated", HOST)


def test_nobody_wins_when_two_branches_convict_different_seats():
    one, other = forked(6)
    records = one.record + one.forge(GUEST, b""), other.record + other.forge(HOST, b"")
    for found in together(*records):
        assert (found.verdict, found.winner) == ("cheated", None)
        assert {found.status(seat) for seat in Seat} == {"cheated"}


def test_three_records_part_where_the_first_two_do():
    records = [duel.record for duel in (*forked(10), *forked(6))]
    assert {found.parts_at for found in together(*records)} == {7}


def test_in_format_1_two_copies_still_convict_the_seat_that_signed_two_versions():
    records = [duel.play().record for duel in forked(10, format=1)]
    assert [audit(record).verdict for record in records] == ["fair", "fair"]
    for found in together(*records):
        assert (found.parts_at, found.verdict, found.winner) == (11, "cheated", GUEST)
        assert [(v.by, v.kind) for v in found.violations] == [(HOST, "two-versions")]


def test_two_copies_of_a_seat_sign_the_same_bytes_where_they_decide_nothing():
    one, other = Duel(first=HOST).play(7), Duel(first=HOST).play(7)
    other.seats[GUEST].place(other.fleets[GUEST], other.secrets[GUEST])
    assert one.step().raw == other.step().raw
