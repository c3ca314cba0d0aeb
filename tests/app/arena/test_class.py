"""A folder of bots, marked against one opponent."""

import csv
import json
import shlex
import subprocess
import sys

import pytest

from p2pfleet.arena.contest import Played
from p2pfleet.arena.files import save_marks
from p2pfleet.arena.results import ArenaTable
from p2pfleet_protocol.fairplay.record import audit
from tests.app.arena.support import QUICK, contest_of, games_of, write
from tests.app.bots.support import Script, from_the_manual
from tests.support.programs import posix_only, run
from tests.support.records import invoke

LEE, LONG = (f"Christopher {who}_assignsubmission_file_" for who in ("Lee_4103", "Long_4104"))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sent(log):
    return list(map(json.loads, log.with_suffix(".jsonl").read_text().splitlines()))


def test_a_folder_gives_its_marks_and_logs_from_one_command(tmp_path):
    folder = tmp_path / "class 7"
    logs, marks = folder / "logs", folder / "marks.csv"
    good = from_the_manual("python")
    write(folder, {"Zoë.py": good, "=1+1.py": good, f"{LEE}/work.zip": "", "notes.txt": ""})
    write(folder, {"marks.csv": "of an earlier run", "logs/old.txt": ""})
    Script(folder, "if kind == 'shoot': print('DEBUG')", "debug")
    Script(folder, "if game > 1: print('Z99', flush=True); continue", "tires")
    ran = run(
        "arena",
        folder,
        "--against",
        "hard",
        *QUICK,
        "--games",
        13,
        "--csv",
        marks,
        "--logs",
        logs,
        "--seed",
        1,
        "--jobs",
        1,
    )
    assert (ran.code, "notes.txt" in ran.err) == (0, True)
    assert "forfeited 2 games unplayed" in ran.out
    rows = {row["name"]: row for row in read_csv(marks)}
    assert {name: (row["played"], row["set_aside"]) for name, row in rows.items()} == {
        **dict.fromkeys(["Zoë", "'=1+1", "tires"], ("13", "no")),
        **dict.fromkeys(["debug", LEE, "notes.txt"], ("0", "yes")),
    }
    assert [rows["tires"][key] for key in ("forfeits", "bad_answer", "not_played")] == [
        *("12", "10", "2")
    ]
    assert "extra line" in rows["debug"]["reason"]
    assert "Unzip it" in rows[LEE]["reason"]
    assert 5 <= float(rows["Zoë"]["shots_to_sink"]) < float(rows["tires"]["shots_to_sink"]) <= 16
    assert "< DEBUG\n< A1\n" in (logs / "debug" / "trial.txt").read_text(encoding="utf-8")
    # The same program met the same fleets, seeds and shots under either name.
    one, other = ([*map(sent, sorted((logs / name).glob("*.txt")))] for name in ("Zoë", "=1+1"))
    assert one == other != []


@posix_only  # for `shlex`
@pytest.mark.parametrize(("others", "against"), [([], "hard"), (["medium"], None)])
def test_a_lost_game_can_be_fed_to_the_bot_and_played_again_alone(tmp_path, others, against):
    bot = tmp_path / f"{LEE}.py"
    notes = "\n    print('note', message['type'], file=sys.stderr)"
    bot.write_text(from_the_manual("python") + notes, encoding="utf-8")
    (tmp_path / "all").mkdir()
    games_of(contest_of([bot, *others], 9, against=against, logs=tmp_path / "all"))
    log = max((tmp_path / "all" / LEE).glob("*-lost.txt"))
    text = log.read_text(encoding="utf-8")
    assert (sent(log)[0]["game"] > 1, "note shoot" in text) == (True, True)
    lines = log.with_suffix(".jsonl").read_text()
    fed = subprocess.run([sys.executable, bot], input=lines, capture_output=True, text=True)
    assert fed.stdout.splitlines() == [line[2:] for line in text.split("\n") if line[:2] == "< "]
    again = shlex.split(text.split("\n")[1].partition(": p2pfleet")[2])
    ran = run(*again, "--logs", tmp_path / "one", "--json")
    assert json.loads(ran.out)["games"] == 1
    (log_again,) = (tmp_path / "one").glob(f"*/{log.name}")
    assert sent(log_again) == sent(log)


def test_replay_of_a_log_says_how_to_get_a_record(tmp_path):
    games_of(contest_of([Script(tmp_path, name="ann").path], against="easy", logs=tmp_path))
    results = [invoke("replay", log) for log in (tmp_path / "ann").iterdir()]
    assert [(one.code, "--records" in one.output) for one in results] == [(4, True)] * 2


def test_shots_to_sink_are_counted_on_the_same_fleets_and_kept_out_of_the_record(tmp_path):
    bot = Script(tmp_path, name=LEE)  # it shoots in reading order
    (records := tmp_path / "records").mkdir()
    contest = contest_of([bot.path], 4, against="medium", records=records)
    games = games_of(contest)
    fleets = [heard["fleet"] for heard in bot.heard if heard["type"] == "end"]
    last = [max(square for ship in fleet for square in ship["squares"]) for fleet in fleets]
    expected = [4 * "ABCD".index(row) + int(column) for row, column in last]
    assert [game.shots_to_sink for game in games] == expected
    assert LEE in [game.loser for game in games]
    players = {one["name"]: one for one in ArenaTable(contest, games).json()["players"]}
    assert players[LEE]["shots_to_sink"] == sum(expected) / 4
    assert players["medium"]["shots_to_sink"] is None
    assert [audit(path.read_bytes()).verdict for path in records.iterdir()] == ["fair"] * 4


def test_bots_that_never_win_are_ranked_by_shots_to_sink_under_the_start_of_their_names(tmp_path):
    write(tmp_path, {f"{LEE}/bot.py": "", f"{LONG}/bot.py": ""})
    games = [Played(1, "hard", LEE, 5, None, 15), Played(1, "hard", LONG, 5, None, 9)]
    table = ArenaTable(contest_of([tmp_path], against="hard"), games)
    assert [(row[0], row[-1]) for row in table.rows()] == [
        ("Player", "Shots to sink"),
        ("Christopher Long_4104_a…", "9.0"),
        ("Christopher Lee_4103_as…", "15.0"),
    ]
    assert [(row["name"], row["shots_to_sink"]) for row in table.marks()] == [(LONG, 9), (LEE, 15)]


def test_a_name_too_long_for_a_folder_once_it_is_escaped_still_gets_its_logs(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    games_of(contest_of([Script(tmp_path, name="%" * 90).path], against="easy", logs=logs))
    assert len(list(logs.glob("*/*.txt"))) == 1


def test_an_opponent_that_cannot_play_stops_the_run_and_leaves_earlier_marks(tmp_path):
    write(tmp_path, {"broken.py": "def (", "marks.csv": "earlier"})
    ran = run(
        "arena",
        "easy",
        "--against",
        tmp_path / "broken.py",
        "--csv",
        tmp_path / "marks.csv",
        "--jobs",
        1,
    )
    assert (ran.code, "another --against" in ran.err) == (1, True)
    assert (tmp_path / "marks.csv").read_text() == "earlier"


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    risky = ["=A1", "+a", "-a", "@a", "007", "1e5", "3-4", "TRUE", "May 5", "5 may"]
    plain = ["Zoë", "May", "e", "Marek 2", "007 ann", 'a, "b"']
    rows = [{"name": name} for name in [*risky, *plain, "a;=A1"]]
    save_marks(tmp_path / "marks.csv", ["name"], rows)
    found = [row["name"] for row in read_csv(tmp_path / "marks.csv")]
    assert found == [*(f"'{name}" for name in risky), *plain, "a;'=A1"]
