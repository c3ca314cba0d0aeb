"""No edit of a record frames an honest player, even by someone who holds the other key."""

from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pfleet_protocol.fairplay.bodies import Shot
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.entries import Unsound, read_entry, sign_entry
from p2pfleet_protocol.fairplay.record import audit, record_of
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.game.battle import Seat
from tests.protocol.fairplay.matches import match
from tests.support.duel import KEYS, SMALL

SEEDS = st.integers(0, 11)
FORMATS = st.sampled_from([1, 2])
SEATS = st.sampled_from(Seat)


MATCHES = st.builds(match, SEEDS, st.none() | st.sampled_from([6, 7, 12, 21]), FORMATS)


@cache
def truth_of(duel):
    return audit(duel.record)


def assert_not_framed(record, honest, duels):
    """Alone, and when set beside the true records. `honest` means that seat under its real key."""
    truths, alone = list(map(truth_of, duels)), audit(record)
    for found in (alone, *compare([alone, *truths])):
        assert found.status(honest) != "cheated"
        if found.winner is honest.other:
            lost = {truth.referee.chain.match for truth in truths if truth.winner is honest.other}
            assert found.referee.chain.match in lost


@given(MATCHES, st.data())
def test_a_cut_or_flipped_record_convicts_nobody(duel, data):
    record = bytearray(duel.record[: data.draw(st.integers(0, len(duel.record)))])
    for _ in range(data.draw(st.integers(0, 3)) if record else 0):
        record[data.draw(st.integers(0, len(record) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    for seat in Seat:
        assert_not_framed(bytes(record), seat, [duel])


@pytest.mark.parametrize(("format", "stride"), [(1, 1), (2, 13)])
def test_a_flipped_byte_anywhere_in_a_record_makes_it_invalid(format, stride):
    record = match(0, 8, format).record
    for at in range(0, len(record), stride):
        flipped = record[:at] + bytes([record[at] ^ 1 << at % 8]) + record[at + 1 :]
        assert audit(flipped).verdict == "invalid"


@given(st.lists(SEEDS, min_size=2, max_size=2, unique=True), FORMATS, st.data())
def test_entries_of_two_matches_reordered_and_spliced_convict_nobody(seeds, format, data):
    duels = [match(seed, data.draw(st.sampled_from([None, 7, 12])), format) for seed in seeds]
    one, other = (duel.raws for duel in duels)
    cut = data.draw(st.integers(0, len(one)))
    tail = data.draw(
        st.lists(st.sampled_from(one + other), max_size=6)
        | st.just(other[cut:])
        | st.permutations(one[cut:])
    )
    for seat in Seat:
        assert_not_framed(record_of(one[:cut] + tail), seat, duels)


@settings(max_examples=200)
@given(MATCHES, SEATS, st.randoms(use_true_random=False))
def test_an_attacker_who_re_signs_anything_frames_nobody(duel, attacker, rng):
    """It builds on any prefix, keeping whatever a referee will take, so that attempts run deep."""
    other = match(12, None, duel.referee.chain.format.version)
    write = duel.referee.chain.format.write
    entries = duel.referee.chain.entries + other.referee.chain.entries
    bodies = [entry.body for entry in entries] + [
        write(duel.seats[attacker].hidden.reveal),
        *(write(Shot((square,))) for square in SMALL.squares()),
    ]
    referee = Referee()
    for raw in duel.raws[: rng.randint(1, len(duel.raws))]:
        referee.take(raw, trusted=True)
    for _ in range(25):
        chain = referee.chain
        previous = chain.head if rng.random() < 0.8 else rng.choice(chain.entries).hash
        claimed = attacker if rng.random() < 0.8 else attacker.other
        raw = rng.choice(
            [
                sign_entry(KEYS[attacker], claimed, previous, rng.choice(bodies)),
                rng.choice(entries).raw,
                duel.raws[min(len(chain), len(duel.raws) - 1)],
            ]
        )
        try:
            referee.take(raw)
        except Unsound:
            continue
    record = record_of(entry.raw for entry in referee.chain.entries)
    assert_not_framed(record, attacker.other, [duel, other])


@pytest.mark.parametrize(("seed", "format"), [(0, 1), (1, 2)])
def test_a_resignation_at_any_point_loses_for_whoever_signed_it(seed, format):
    whole = match(seed, None, format)
    for at in range(6, len(whole.raws) - 2):
        resigner = read_entry(whole.raws[at]).seat
        resigned = match(seed, at, format)
        found = audit(resigned.record)
        assert (found.verdict, found.winner) == ("fair", resigner.other)
        # Its opponent's reveal cannot be moved to where it would read as a resignation.
        moved = record_of([*resigned.raws[:at], resigned.raws[-1]])
        assert (audit(moved).verdict, audit(moved).winner) == ("invalid", None)


@pytest.mark.parametrize(("seed", "format"), [(0, 1), (1, 2), (2, 2)])
def test_a_loser_gains_nothing_by_hanging_its_reveal_anywhere(seed, format):
    duel = match(seed, None, format)
    winner = duel.referee.victor
    reveal = duel.seats[winner.other].hidden.reveal
    for at in range(2, len(duel.raws)):
        forged = duel.forge(winner.other, reveal, read_entry(duel.raws[at - 1]).hash)
        for tail in ([], duel.raws[at:], duel.raws[-2:]):
            assert_not_framed(record_of([*duel.raws[:at], forged, *tail]), winner, [duel])


def test_a_comparison_does_not_depend_on_the_order_of_the_records():
    duel = match(0)
    entries, winner = duel.referee.chain.entries, duel.referee.victor
    at = next(n for n in range(6, len(entries)) if entries[n].seat is not winner)
    stray = duel.forge(winner, Shot(()), entries[at - 1].hash)
    records = [duel.record, record_of([*duel.raws[: at + 2], stray]), duel.record + stray]
    findings = {
        frozenset((len(a.entries), a.verdict, a.agrees) for a in compare(list(order)))
        for order in permutations(map(audit, records))
    }
    assert [{finding[1:] for finding in each} for each in findings] == [{("cheated", False)}]
