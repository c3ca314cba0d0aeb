"""Files that are handed over as bytes get what `verify` and `standings` give them."""

import re

import pytest

from p2pfleet.failure import Failure
from p2pfleet.records.checking import check_files
from p2pfleet.records.findings import verdict_text
from p2pfleet.records.inputs import MOST_READ, File
from p2pfleet.store.settings import data_folder
from p2pfleet.system.progress import Progress, Stopped, untracked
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


def check(files, track=untracked):
    return check_files([File(name, data) for name, data in files.items()], data_folder(), track)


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


def test_progress_is_counted_within_one_record_and_can_stop_the_check():
    progress, told = Progress(""), []

    def track(*arguments):
        for step in progress.track(*arguments):
            told.append(int(progress.text.split()[-1][:-1]))
            yield step

    check({"a.fleet": RECORD}, track)
    assert (told[0], told) == (0, sorted(told))
    assert 85 < told[-1] <= 100
    progress.stop()
    with pytest.raises(Stopped):
        check({"a.fleet": RECORD}, track)


def test_a_tournaments_files_give_its_table_and_nothing_is_stored(home):
    files = {path.name: path.read_bytes() for path in TOURNAMENT.iterdir()}
    checked = check(files)
    assert (list(home.glob("**/*")), len(checked.records)) == ([], 6)
    assert checked.standings.json()["players"] == json_of("standings", TOURNAMENT)["players"]
    files["match-002.fleet"] = files["match-001.fleet"]
    notes = check(files).standings.notes(paths=False)
    assert [line.split(":")[0] for line in notes["Damaged"]] == ["match-002.fleet"]


def test_two_folders_of_one_tournament_are_compared():
    files = {f"{at}/{p.name}": p.read_bytes() for at in "ab" for p in TOURNAMENT.iterdir()}
    (other,) = check(files).standings.findings.logs
    assert other.agrees


def test_a_log_that_cannot_be_read_is_refused_without_a_temporary_path():
    with pytest.raises(Failure, match=r"^The log cup/tournament\.log is damaged"):
        check({"cup/tournament.log": FILES["tournament.log"][:40], "cup/match-001.fleet": RECORD})


def test_the_hint_of_that_refusal_names_the_other_log_as_it_was_given():
    def log(case):
        return (VECTORS / "tournament-2" / case / "tournament.log").read_bytes()

    files = {
        "a/tournament.log": log("unsound-newer-header"),
        "b/tournament.log": log("unsound-illegal-name"),
    }
    with pytest.raises(Failure) as refusal:
        check(files)
    assert refusal.value.hint.startswith("b/tournament.log shows that the organiser has signed two")


def test_a_report_that_is_cut_off_is_known_whatever_its_title_says_and_so_is_an_older_one(tmp_path):
    (record := tmp_path / "match.fleet").write_bytes(RECORD)
    invoke("report", record, "--output", report := tmp_path / "report.html")
    start = report.read_bytes()[:2000]
    reworded, titles = re.subn(rb"<title>.*?</title>", b"<title>Rot gegen Blau</title>", start)
    older, marks = re.subn(rb'<meta name="generator".*?>', b"", start)
    assert (titles, marks) == (1, 1)
    for page in reworded, older:
        assert "cut short" in check({"folder/report.html": page}).audit.damage
