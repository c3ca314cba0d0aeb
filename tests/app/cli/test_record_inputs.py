"""Records as people hand them over, to every command that takes one."""

from itertools import count

import pytest

from p2pfleet.failure import Misuse
from p2pfleet_protocol.fairplay.record import MAGIC, audit
from tests.support.duel import GUEST, HOST
from tests.support.records import invoke, json_of, won_by

RECORD = won_by(HOST).record


@pytest.fixture
def forms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (deep := tmp_path / "box" / "deep").mkdir(parents=True)
    for path, data in {
        "clean.fleet": RECORD,
        "newline.fleet": RECORD + b"\r\n",
        "odd [1].fleet": RECORD,
        deep / "MATCH.FLEET": RECORD,
        deep / "._MATCH.FLEET": b"what macOS adds",
        deep / "notes.txt": b"notes",
        deep / "other.html": b"<html>no record</html>",
    }.items():
        (tmp_path / path).write_bytes(data)
    invoke("report", "clean.fleet", "-o", "page.html")
    return tmp_path


@pytest.mark.parametrize(
    "name", ["newline.fleet", "page.html", "box", "-", "cl*.fleet", "odd [1].fleet"]
)
def test_every_form_gives_what_the_clean_record_gives(forms, name):
    def results(name):
        (verified,) = json_of("verify", name, input=RECORD)
        invoke("report", name, "-o", "out.html", input=RECORD)
        return (
            verified | {"file": None, "unwrapped": None},
            invoke("replay", name, input=RECORD).stdout,
            invoke("standings", name, input=RECORD).stdout,
            (forms / "out.html").read_bytes(),
        )

    assert results(name) == results("clean.fleet")


def test_verify_checks_the_record_in_a_page_and_says_so(forms):
    page = (forms / "page.html").read_bytes()
    out = invoke("verify", "-", input=page.replace(b"Red won", b"Blue won")).stdout
    assert "inside the page, not what the page says" in out
    assert out.endswith("Verdict: fair. Red won on turn 3. Both players answered truthfully.\n")
    assert invoke("verify", "box/deep/other.html").code == 4


def test_only_white_space_after_a_whole_entry_comes_off():
    """A signature can itself end in a byte that reads as white space."""
    records = (won_by(HOST, seed).record for seed in count())
    ending_in_space = next(record for record in records if record[-1:].isspace())
    verdicts = [
        json_of("verify", "-", input=data)[0]["verdict"]
        for data in (ending_in_space, ending_in_space + b"\n", RECORD[:-9] + b"\n", RECORD + b"\nx")
    ]
    assert verdicts == ["fair", "fair", "invalid", "invalid"]
    assert audit(RECORD + b"\n").verdict == "invalid"


def test_nothing_found_or_several_matches_is_named(forms):
    (forms / "empty").mkdir()
    results = [invoke("verify", name) for name in ("empty", "*.nothing")]
    assert [(result.code, result.stderr.splitlines()[0]) for result in results] == [
        (1, "There is no record in empty."),
        (1, "No file matches *.nothing."),
    ]
    (forms / "box" / "second.fleet").write_bytes(won_by(GUEST, 1).record)
    with pytest.raises(Misuse, match="names 2 matches"):
        invoke("replay", "box")


@pytest.mark.parametrize("command", ["verify", "replay", "report", "standings"])
def test_a_newer_record_says_so_and_is_not_called_damaged(command):
    result = invoke(command, "-", input=MAGIC + b"\x09" + RECORD[len(MAGIC) + 1 :])
    assert ("Upgrade p2pfleet" in result.output, "damaged" in result.output) == (True, False)
