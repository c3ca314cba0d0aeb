"""`verify`, for people and for programs."""

import shutil

from tests.fairplay.make_vectors import VECTORS
from tests.fairplay.test_framing import forked
from tests.support.duel import GUEST, KEYS
from tests.support.programs import run, verified

LIE = VECTORS / "cheat-false-answer.fleet"


def test_the_json_has_the_documented_form():
    (found,) = verified(VECTORS / "fair-example.fleet")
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
    (junk := tmp_path / "junk").write_text("not a record")
    files = [VECTORS / "incomplete.fleet", LIE, junk, VECTORS / "fair-salvo-advanced.fleet"]
    found = verified(*files)
    assert [one["verdict"] for one in found] == ["incomplete", "cheated", "invalid", "fair"]
    assert [one["file"] for one in found] == list(map(str, files))
    assert (found[2]["rules"], found[3]["turns"][0]["results"]) == (None, None)
    assert [run("verify", *files[at:]).code for at in range(4)] == [5, 5, 4, 0]
    assert run("verify", files[0], "missing").code == 3


def test_people_see_the_grids_the_checks_the_keys_and_the_lie():
    out = run("verify", VECTORS / "cheat-liar-wins.fleet").out
    fingerprint = KEYS[GUEST].public_key().public_bytes_raw()[:4].hex(" ", 2)
    for part in ("Blue's fleet", "!✖", "signed and chained", fingerprint, "the true count is"):
        assert part in out
    spoken = run("verify", LIE, env={"P2PFLEET_PLAIN": "1"}).out
    assert "○" not in spoken
    assert 'Turn 11: Blue answered "miss" at E3, but their Cruiser is there.' in spoken


def test_two_copies_that_differ_convict_whoever_signed_both(tmp_path):
    files = [tmp_path / name for name in ("a.fleet", "b.fleet")]
    for file, duel in zip(files, forked(6), strict=True):
        file.write_bytes(duel.play().record)
    both = run("verify", *files)
    assert (run("verify", files[0]).code, both.code) == (0, 5)
    assert "disagree" in both.out
    assert "Red signed two different versions of entry 7." in both.out


def test_a_record_is_found_by_the_start_of_its_id_or_as_the_last(home):
    (found,) = verified(LIE)
    (home / "records").mkdir(parents=True)
    shutil.copy(LIE, home / "records" / f"{found['match'][:16]}-host.fleet")
    names = [found["match"][:4].upper(), found["match"], "Last"]
    assert [one["match"] for one in verified(*names)] == [found["match"]] * 3


def test_a_narrow_output_encoding_loses_no_verdict():
    assert (
        run("verify", VECTORS / "fair-classic.fleet", env={"PYTHONIOENCODING": "ascii"}).code == 0
    )
