"""The log's format is frozen, and no change to a tournament's files goes unnoticed."""

import json
from dataclasses import replace

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.tournament.client import TournamentClient, UnsoundEntry
from p2pfleet_protocol.tournament.evidence import check_record, signed_hashes, signed_twice_at
from p2pfleet_protocol.tournament.log import (
    MAX_LOG,
    BadFact,
    Basis,
    Concluded,
    Decided,
    Removed,
    log_header,
    record_digest,
    sign_fact,
)
from p2pfleet_protocol.tournament.messages import Logged
from p2pfleet_protocol.tournament.state import read_log
from tests.protocol.proofs import by_the_spec as spec
from tests.protocol.tournament.make_vectors import comparison_of, findings_in
from tests.protocol.tournament.room import FORMAT_1, FORMAT_2, TINY, cut, founded, rows, write
from tests.support.duel import HOST, key_from

EXPECTED = json.loads((FORMAT_2 / "expected.json").read_text())
COPIES = json.loads((FORMAT_2 / "copies.json").read_text())
SWISS = FORMAT_2 / "swiss"
LOG = (SWISS / "tournament.log").read_bytes()


def record(number, folder=SWISS):
    path = folder / f"match-{number + 1:03}.fleet"
    return path.read_bytes() if path.exists() else None


def tournament_in(folder):
    return read_log((folder / "tournament.log").read_bytes())[0]


def test_the_frozen_tournament_of_format_1_keeps_its_table():
    found = findings_in(FORMAT_1)
    assert (found["log_damaged"], found["damaged_records"], found["champion"]) == (False, [], "Ann")
    assert rows(tournament_in(FORMAT_1)) == [
        [1, "Ann", 1],
        [2, "Cy", 1],
        [3, "Bo", 1],
        [3, "Di", 1],
        [5, "Ed", 0],
    ]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_frozen_tournament_of_format_2_is_judged_as_it_was(name):
    found = findings_in(FORMAT_2 / name)
    assert found == EXPECTED[name]
    assert found["log_damaged"] is name.startswith("unsound-")
    assert bool(found["damaged_records"]) is name.startswith("false-")


@pytest.mark.parametrize("name", COPIES)
def test_each_frozen_pair_of_copies_compares_as_it_did_in_either_order(name):
    one, other = (FORMAT_2 / folder for folder in COPIES[name]["folders"])
    expected = COPIES[name]["same_tournament"], COPIES[name]["signed_twice_at"]
    assert comparison_of(one, other) == comparison_of(other, one) == expected


def test_the_frozen_tournaments_have_every_kind_of_result():
    pairings = tournament_in(SWISS).pairings + tournament_in(FORMAT_2 / "all-meet").pairings
    assert {pairing.result.basis for pairing in pairings} == set(Basis)
    assert {path.name for path in FORMAT_2.iterdir() if path.is_dir()} == set(EXPECTED)


@pytest.mark.parametrize(("folder", "version"), [(FORMAT_1, 1), (SWISS, 2)])
def test_the_frozen_log_reads_as_the_specification_says(folder, version):
    log = (folder / "tournament.log").read_bytes()
    assert log[:20] == b"p2pfleet tournament" + bytes([version])
    (unpacker := msgpack.Unpacker()).feed(log[20:])
    previous, tags, ids = bytes(32), set(), []
    for body, signature in unpacker:
        tag, *fields = msgpack.unpackb(body)
        if tag == "founded":
            key = Ed25519PublicKey.from_public_bytes(fields[1])
        key.verify(signature, spec.L("log-signature", previous, body))
        previous = spec.H("log-entry", previous, body)
        if tag == "entered":
            assert len(fields) == 1 + version
        for _ in range(len(fields[1]) if tag == "round" else tag == "replayed"):
            ids.append(spec.H("pairing-id", previous, len(ids)))
        if tag == "decided" and fields[3]:
            assert fields[3] == spec.H("record", record(fields[0], folder))
            offer = msgpack.unpackb(spec.entries_of(record(fields[0], folder))[0][2])
            assert offer[7] == spec.H("pairing-tag", ids[fields[0]])
        tags.add(tag)
    assert tags >= {"founded", "entered", "removed", "round", "decided", "replayed", "ended"}


def test_a_changed_byte_of_the_log_is_damage():
    for at in (*range(24), *range(24, len(LOG), 17)):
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
        assert read_log(log_header(2) + b"".join(edited))[1]


def test_a_header_that_names_another_format_than_the_entries_is_damage():
    assert read_log(log_header(1) + LOG[20:])[1]
    assert "later release" in read_log(log_header(3) + LOG[20:])[1]


def test_a_record_that_is_changed_cut_swapped_or_missing_is_damage():
    pairing, whole = tournament_in(SWISS).pairings[3], record(3)
    for edited in (whole[:-1] + b"\0", whole[:-200], whole + b"\0", record(4), b"", None):
        assert check_record(pairing, edited)[1]


def test_the_organiser_cannot_prove_a_result_with_the_record_of_another_match():
    tournament = cut(tournament_in(FORMAT_2 / "false-play"), 5)
    write(tournament, Decided(0, HOST, Basis.PLAY, record_digest(record(3))))
    assert (
        check_record(tournament.pairings[0], record(3))[1] == "it is not the match of its pairing"
    )


def test_an_unsound_entry_changes_nothing():
    tournament = tournament_in(FORMAT_2 / "unsound-champion-who-does-not-lead")
    before = tournament.log
    with pytest.raises(BadFact):
        write(tournament, Concluded(1))
    assert (tournament.log, tournament.champion) == (before, None)


def test_two_entries_that_follow_the_same_one_are_found_but_a_shorter_copy_is_no_offence():
    whole = tournament_in(SWISS)
    branch = cut(whole, 5)
    assert signed_twice_at(whole.hashes, branch.hashes) is None
    write(branch, Removed(0))
    assert signed_twice_at(whole.hashes, branch.hashes) == 6


def test_no_change_to_the_header_or_the_size_hides_what_the_organiser_signed():
    hashes = tournament_in(SWISS).hashes
    for edited in (bytes(20) + LOG[20:], log_header(3) + LOG[20:], LOG + bytes(MAX_LOG)):
        assert (read_log(edited)[0].hashes, list(signed_hashes(edited))) == ([], hashes)


def test_a_player_does_not_enter_under_rules_that_no_fleet_fits():
    (entry, _) = founded(replace(TINY, ships=name_ships([1] * 5), touching=False)).entries
    client = TournamentClient("Ann", key_from("Ann"), person=False)
    assert [type(effect) for effect in client.receive(encode(Logged(0, entry)))] == [UnsoundEntry]
