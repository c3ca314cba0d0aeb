"""`verify`, for people and for programs."""

import re
import shutil

import pytest

from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, KEYS
from tests.support.programs import run
from tests.support.records import invoke, json_of, scripted

LIE = VECTORS / "cheat-false-answer.fleet"


def test_the_json_has_the_documented_form():
    (found,) = json_of("verify", VECTORS / "fair-example.fleet")
    guest = found["players"]["guest"]
    assert found["rules"] == {
        "rows": 4,
        "columns": 4,
        "ships": [{"name": "Cruiser", "length": 3}, {"name": "Destroyer", "length": 2}],
        "touching": True,
        "shots": 1,
        "extra_shot": False,
        "answers": "named",
    }
    target = guest["fleet"][0]["squares"][0]
    assert found["turns"] == [
        {"by": "host", "squares": [target], "hits": 1, "results": ["Cruiser"], "sunk": []}
    ]
    assert (guest["status"], guest["key"]) == (
        "honest",
        KEYS[GUEST].public_key().public_bytes_raw().hex(),
    )
    assert [found[key] for key in ("verdict", "winner", "first")] == ["fair", "host", "host"]
    assert [found[key] for key in ("waiting_for", "violation", "agrees")] == [None] * 3


def test_several_records_come_in_the_order_given_and_the_highest_code_wins(tmp_path):
    (junk := tmp_path / "junk").write_bytes(b"not a record")
    files = [VECTORS / "incomplete.fleet", LIE, junk, VECTORS / "fair-salvo-advanced.fleet"]
    found = json_of("verify", *files)
    assert [one["verdict"] for one in found] == ["incomplete", "cheated", "invalid", "fair"]
    assert [one["file"] for one in found] == list(map(str, files))
    assert (found[2]["rules"], found[3]["turns"][0]["results"]) == (None, None)
    assert [invoke("verify", *files[at:]).code for at in range(4)] == [5, 5, 4, 0]
    assert invoke("verify", files[0], "missing").code == 3


def test_people_see_the_grids_the_checks_the_keys_and_the_lie():
    out = invoke("verify", VECTORS / "cheat-liar-wins.fleet").stdout
    fingerprint = KEYS[GUEST].public_key().public_bytes_raw()[:4].hex(" ", 2)
    for part in ("Blue's fleet", "!X", "signed and chained", fingerprint, "the true count is"):
        assert part in out
    spoken = invoke("verify", LIE, env={"P2PFLEET_PLAIN": "1"}).stdout
    assert "○" not in spoken
    assert 'Turn 11: Blue (guest) answered "miss" at E3, but their Cruiser is there.' in spoken


def verify_both(folder, *records):
    for name, record in zip("ab", records, strict=True):
        (folder / f"{name}.fleet").write_bytes(record)
    return invoke("verify", folder)


def test_in_format_1_two_copies_that_differ_convict_whoever_signed_both(tmp_path):
    copies = (scripted(shots, format=1).record for shots in ("A1 D4 A2", "A2 D4 A1"))
    both = verify_both(tmp_path, *copies)
    assert (invoke("verify", tmp_path / "a.fleet").code, both.code) == (0, 5)
    assert "Red (host) signed two different versions of entry 7." in both.stdout


def test_in_format_2_verify_says_where_records_part_and_who_wins_then(tmp_path):
    copies = (scripted(shots, format=2).record for shots in ("A1 D4 A2", "A1 A1 D3 A2"))
    both = verify_both(tmp_path, *copies)
    assert (both.code, both.stdout.count("they part at entry 9.")) == (0, 2)
    assert both.stdout.count("has the other winner, so nobody wins it.") == 2
    assert [
        (one["format"], one["parts_at"], one["winner"]) for one in json_of("verify", tmp_path)
    ] == [(2, 9, None)] * 2


def test_a_cut_record_agrees_with_a_whole_one_as_far_as_the_damage(tmp_path):
    record = scripted("A1 D4 A2").record
    out = verify_both(tmp_path, record, record[:-5]).stdout
    assert out.count("agree as far as the damage, up to entry 13.") == 2


def test_an_unfinished_match_gives_its_hits_and_who_owed_the_next_entry():
    record = scripted("A1 D4", entries=10).record
    out = invoke("verify", "-", input=record).stdout
    assert "Hits: Red 1, Blue 0, of the 2 that sink a fleet." in out
    assert "the next shot is owed by Red" in out
    (found,) = json_of("verify", "-", input=record)
    assert ([player["hits"] for player in found["players"].values()], found["format"]) == (
        [1, 0],
        2,
    )


def test_a_record_is_found_by_the_start_of_its_id_or_as_the_last(home):
    (found,) = json_of("verify", LIE)
    (home / "records").mkdir(parents=True)
    shutil.copy(LIE, home / "records" / f"{found['match'][:16]}-host.fleet")
    names = [found["match"][:4].upper(), found["match"], "Last"]
    assert [one["match"] for one in json_of("verify", *names)] == [found["match"]] * 3


def test_a_narrow_output_encoding_still_tells_the_marks_apart():
    program = run("verify", VECTORS / "incomplete.fleet", env={"PYTHONIOENCODING": "cp1252"})
    miss, hit = re.search(r"(\S) miss +(\S) hit", program.out).groups()
    assert (program.code, len({miss, hit, "?"})) == (3, 3)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("fair-example", "Both players told the truth, and Red won."),
        ("cheat-false-answer", "Blue (guest) cheated: they sealed one fleet and revealed another."),
        ("cheat-shot-count", "Blue (guest) cheated: they fired the wrong number of shots."),
        ("incomplete", "Nobody has been caught cheating, but this record stops before the end."),
        ("invalid-torn", "This file cannot be checked as a whole record, so it proves nothing"),
    ],
)
def test_the_first_line_answers_the_question_and_the_verdict_is_the_last(name, sentence):
    first, *_, last = invoke("verify", VECTORS / "format-2" / f"{name}.fleet").stdout.splitlines()
    assert first.startswith(sentence)
    assert last.startswith("Verdict: ")


def test_the_commitment_and_salt_are_those_of_the_specifications_example(tmp_path):
    example = VECTORS / "format-2" / "fair-example.fleet"
    commitment = "339c876c26872224279d38bbb2d9bdaead828ef6189645bf71bbf81f87cbddfa"
    salt = "d848f694a0fc6ef709ad1503af349d2228af02dcd90c0a37d46d0090d531b549"
    guest = json_of("verify", example)[0]["players"]["guest"]
    assert (guest["commitment"], guest["salt"]) == (commitment, salt)
    invoke("report", example, "-o", page := tmp_path / "report.html")
    for text in (invoke("verify", example).stdout, page.read_text("utf-8")):
        assert (text.count(salt), text.count(commitment)) == (1, 2)


def test_a_salt_is_null_until_the_reveal_and_a_false_reveal_shows_both_hashes():
    (early,) = json_of("verify", "-", input=scripted("", entries=3).record)
    host, guest = early["players"].values()
    assert (len(host["commitment"]), host["salt"], guest["commitment"]) == (64, None, None)
    out = invoke("verify", VECTORS / "format-2" / "cheat-moved-fleet.fleet").stdout
    pairs = re.findall(r"= hash: (\w+)\n  Locked: (\w+)\nThe hashes (\w+)", out)
    assert [(one == other, word) for one, other, word in pairs] == [
        (True, "are"),
        (False, "differ"),
    ]
