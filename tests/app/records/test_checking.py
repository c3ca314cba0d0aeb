"""Files that are handed over as bytes get what `verify` and `standings` give them."""

import pytest

from p2pfleet.failure import Failure
from p2pfleet.records.checking import check_files
from p2pfleet.records.findings import verdict_text
from p2pfleet.records.inputs import MOST_READ, File
from p2pfleet_protocol.fairplay.record import HEADER, MAGIC, MAX_RECORD
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST
from tests.support.records import invoke, json_of, scripted, won_by

RECORD = won_by(HOST).record
TOURNAMENT = VECTORS / "tournament-1"
FILES = {
    "sound.fleet": RECORD,
    "mailed.fleet": RECORD + b"\r\n",
    "cut.fleet": RECORD[:-5],
    "altered.fleet": RECORD[:-1] + bytes([RECORD[-1] ^ 1]),
    "empty.fleet": b"",
    "holiday.jpg": b"\xff\xd8" * 5000,
    "newer.fleet": MAGIC + b"\x09" + RECORD[len(HEADER) :],
    "large.fleet": RECORD + bytes(MAX_RECORD),
    "huge.fleet": RECORD + bytes(MOST_READ),
    "cut.html": b"<!doctype html>\n<html",
    "tournament.log": (TOURNAMENT / "tournament.log").read_bytes(),
}


def check(files, progress=lambda done: None):
    return check_files([File(name, data) for name, data in files.items()], progress)


@pytest.mark.parametrize("name", FILES)
def test_the_start_of_any_file_gets_the_verdict_that_verify_gives_the_whole(name, tmp_path):
    (path := tmp_path / name).write_bytes(FILES[name])
    (expected,) = json_of("verify", path)
    audit = check({name: FILES[name][:MOST_READ]}).audit
    assert (audit.verdict, verdict_text(audit)) == (expected["verdict"], expected["summary"])


def test_copies_are_compared_whether_they_come_as_files_or_in_a_report(tmp_path):
    copies = {f"{at}.fleet": scripted(s).record for at, s in enumerate(["A1 D4 A2", "A1 A1 D3 A2"])}
    for name, record in copies.items():
        (tmp_path / name).write_bytes(record)
    invoke("report", tmp_path, "-o", page := tmp_path / "report.html")
    for files in (copies, {"report.html": page.read_bytes()}):
        audit = check(files).audit
        assert (audit.verdict, audit.parts_at, audit.winner) == ("fair", 9, None)


def test_several_matches_are_listed_and_a_folders_other_files_are_passed_over():
    files = {"a/1.fleet": RECORD, "a/2.fleet": won_by(GUEST, 1).record, "a/notes.html": b"<html>"}
    listed = check(files | {"a/3.fleet": b"junk"}).matches
    assert [(one.summaries[0].verdict, one.summaries[0].winner) for one in listed] == [
        ("fair", HOST),
        ("fair", GUEST),
        ("invalid", None),
    ]
    with pytest.raises(Failure, match="no record among these files"):
        check({"a/notes.html": b"<html>"})


def test_progress_rises_to_the_end_and_can_stop_the_check():
    told = []
    check({"a.fleet": RECORD}, told.append)
    assert (len(told), told) == (14, sorted(told))
    assert 0.99 < told[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        check({"a.fleet": RECORD}, lambda done: 1 / 0)


def test_a_tournaments_files_give_its_table_and_nothing_is_stored(home):
    files = {path.name: path.read_bytes() for path in TOURNAMENT.iterdir()}
    told = []
    checked = check(files, told.append)
    assert (list(home.glob("**/*")), told[-1], len(checked.records)) == ([], 1, 6)
    assert checked.standings.json()["players"] == json_of("standings", TOURNAMENT)["players"]
    files["match-002.fleet"] = files["match-001.fleet"]
    notes = check(files).standings.notes(paths=False)
    assert [line.split(":")[0] for line in notes["Damaged"]] == ["match-002.fleet"]


def test_a_log_that_cannot_be_read_is_refused_under_its_own_name():
    with pytest.raises(Failure, match=r"^The log cup\.log is damaged"):
        check({"cup.log": FILES["tournament.log"][:40], "match-001.fleet": RECORD})
