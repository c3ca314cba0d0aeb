"""The log's format is frozen, and no change to a tournament's files goes unnoticed."""

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.tournament.log import (
    LOG_HEADER,
    BadFact,
    Basis,
    Concluded,
    Decided,
    Entered,
    Removed,
    Replayed,
    Round,
    record_digest,
    sign_fact,
)
from p2pfleet_protocol.tournament.state import read_log, record_fault
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.protocol.proofs import by_the_spec as spec
from tests.protocol.tournament.room import Room, founded, rows, write
from tests.support.duel import GUEST, HOST, key_from

FROZEN = VECTORS / "tournament-1"
LOG = (FROZEN / "tournament.log").read_bytes()


def record(number):
    path = FROZEN / f"match-{number + 1:03}.fleet"
    return path.read_bytes() if path.exists() else None


def test_the_frozen_tournament_keeps_its_table():
    tournament, damage = read_log(LOG)
    assert damage is None
    assert rows(tournament) == [
        [1, "Ann", 1],
        [2, "Cy", 1],
        [3, "Bo", 1],
        [3, "Di", 1],
        [5, "Ed", 0],
    ]
    assert {pairing.result.basis for pairing in tournament.pairings} == set(Basis)
    assert not any(record_fault(each, record(each.number)) for each in tournament.pairings)


def test_the_frozen_log_reads_as_the_specification_says():
    assert LOG[:20] == b"p2pfleet tournament\x01"
    (unpacker := msgpack.Unpacker()).feed(LOG[20:])
    previous, tags, ids = bytes(32), set(), []
    for body, signature in unpacker:
        tag, *fields = msgpack.unpackb(body)
        if tag == "founded":
            key = Ed25519PublicKey.from_public_bytes(fields[1])
        key.verify(signature, spec.L("log-signature", previous, body))
        previous = spec.H("log-entry", previous, body)
        for _ in range(len(fields[1]) if tag == "round" else tag == "replayed"):
            ids.append(spec.H("pairing-id", previous, len(ids)))
        if tag == "decided" and fields[3]:
            assert fields[3] == spec.H("record", record(fields[0]))
            offer = msgpack.unpackb(spec.entries_of(record(fields[0]))[0][2])
            assert offer[7] == spec.H("pairing-tag", ids[fields[0]])
        tags.add(tag)
    assert tags == {"founded", "entered", "removed", "round", "decided", "replayed", "ended"}


def test_a_changed_byte_of_the_log_is_damage():
    for at in (*range(24), *range(24, len(LOG), 7)):
        assert read_log(LOG[:at] + bytes([LOG[at] ^ 1]) + LOG[at + 1 :])[1], at


def test_an_entry_that_is_dropped_moved_repeated_or_added_is_damage():
    tournament = read_log(LOG)[0]
    entries = tournament.entries
    forged = sign_fact(key_from("Bo"), tournament.hashes[-2], Concluded(1))
    for edited in (
        entries[:5] + entries[6:],
        [entries[0], entries[2], entries[1], *entries[3:]],
        entries[:2] + entries[1:],
        [*entries[:-1], forged],
        [*entries, b"\0"],
        [*entries[:-1], entries[-1][:-1]],
        [],
    ):
        assert read_log(LOG_HEADER + b"".join(edited))[1]


def test_a_record_that_is_changed_cut_swapped_or_missing_is_damage():
    pairing = read_log(LOG)[0].pairings[2]
    whole = record(2)
    for edited in (whole[:-1] + b"\0", whole[:-200], whole + b"\0", record(1), b"", None):
        assert record_fault(pairing, edited)


def test_the_organiser_cannot_pass_its_word_off_as_a_proved_result():
    room = Room(["Ann", "Bo"], start_at=2).run()
    real, played = room.tournament.pairings[0].result, room.records[0]
    for winner, basis, shown in (
        (real.winner.other, Basis.PLAY, played),
        (real.winner, Basis.CONVICTION, played),
        (real.winner, Basis.PLAY, record(2)),
    ):
        tournament = read_log(LOG_HEADER + b"".join(room.tournament.entries[:4]))[0]
        write(tournament, Decided(0, winner, basis, record_digest(shown)))
        assert record_fault(tournament.pairings[0], shown)


@pytest.mark.parametrize(
    "fact",
    [
        Entered("Cy", bytes([1] * 32)),
        Entered("\x1b[2J", bytes([3] * 32)),
        Removed(9),
        Round(1, ((0, 1),), None),
        Decided(1, HOST, Basis.AWARD, None),
        Decided(0, None, Basis.AWARD, None),
        Decided(0, GUEST, Basis.VOID, None),
        Decided(0, HOST, Basis.PLAY, None),
        Replayed(0),
        Concluded(0),
    ],
    ids=lambda fact: type(fact).__name__,
)
def test_a_signed_fact_that_makes_no_sense_changes_nothing(fact):
    tournament = founded()
    write(tournament, Entered("Ann", bytes([1] * 32)))
    write(tournament, Entered("Bo", bytes([2] * 32)))
    write(tournament, Round(1, ((0, 1),), None))
    with pytest.raises(BadFact):
        write(tournament, fact)
    assert (len(tournament.entries), len(tournament.under_way())) == (4, 1)
