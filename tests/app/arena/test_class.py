"""A folder of bots, marked against one opponent."""

import csv
import json
import shlex
import subprocess
import sys

import pytest

from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.arena.files import save_marks
from p2pfleet.bots.bot import Fault
from tests.app.arena.support import QUICK
from tests.app.bots.support import Script, from_the_manual
from tests.support.programs import posix_only, run


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sent(log):
    return list(map(json.loads, log.with_suffix(".jsonl").read_text().splitlines()))


def test_a_folder_gives_its_marks_and_logs_from_one_command(tmp_path):
    folder, logs, marks = tmp_path / "class 7", tmp_path / "logs", tmp_path / "marks.csv"
    good = from_the_manual("python")
    write(folder, {"Zoë.py": good, "=1+1.py": good, "syntax.py": "def (", "notes.txt": ""})
    Script(folder, "if kind == 'shoot': print('DEBUG')", "debug")
    Script(folder, "if game > 1: print('Z99', flush=True); continue", "tires")
    ran = run(
        "arena", folder, "--against", "hard", *QUICK, "--games", 13, "--csv", marks, "--logs", logs
    )
    assert (ran.code, "notes.txt" in ran.err) == (0, True)
    assert "forfeited 2 games unplayed" in ran.out
    rows = {row["name"]: row for row in read_csv(marks)}
    assert {name: (row["played"], row["set_aside"]) for name, row in rows.items()} == {
        **dict.fromkeys(["Zoë", "'=1+1", "tires"], ("13", "no")),
        **dict.fromkeys(["debug", "syntax"], ("0", "yes")),
    }
    assert [rows["tires"][key] for key in ("forfeits", "bad_answer", "not_played")] == [
        *("12", "10", "2")
    ]
    assert "extra line" in rows["debug"]["reason"]
    assert "SyntaxError" in rows["syntax"]["reason"]
    assert "< DEBUG\n< A1\n" in (logs / "debug" / "trial.txt").read_text(encoding="utf-8")
    # The same program met the same fleets, seeds and shots under either name.
    one, other = ([*map(sent, sorted((logs / name).glob("*.txt")))] for name in ("Zoë", "=1+1"))
    assert one == other != []


@posix_only  # for `shlex`
@pytest.mark.parametrize("opponent", [["--against", "hard"], ["medium"]])
def test_a_lost_game_can_be_fed_to_the_bot_and_played_again_alone(tmp_path, opponent):
    bot = tmp_path / "a pupil.py"
    notes = "\n    print('note', message['type'], file=sys.stderr)"
    bot.write_text(from_the_manual("python") + notes, encoding="utf-8")
    run("arena", bot, *opponent, *QUICK, "--games", 9, "--seed", 1, "--logs", tmp_path / "all")
    log = max((tmp_path / "all" / "a pupil").glob("*-lost.txt"))
    text = log.read_text(encoding="utf-8")
    assert (sent(log)[0]["game"] > 1, "note shoot" in text) == (True, True)
    lines = log.with_suffix(".jsonl").read_text()
    fed = subprocess.run([sys.executable, bot], input=lines, capture_output=True, text=True)
    assert fed.stdout.splitlines() == [line[2:] for line in text.split("\n") if line[:2] == "< "]
    again = shlex.split(text.split("\n")[1].partition(": p2pfleet")[2])
    assert json.loads(run(*again, "--logs", tmp_path / "one", "--json").out)["games"] == 1
    assert sent(tmp_path / "one" / "a pupil" / log.name) == sent(log)


def test_what_a_folder_of_submissions_holds_is_named_or_left_out(tmp_path):
    long = "assignment_three_{}_battleship_final"
    bots = ["ann.py", "ann.js", "hard.py", "teacher.py", "Bo/bot.py", "Cy/unzipped/solver.py"]
    bots += [f"{long.format(who)}.py" for who in ("dee", "eve")]
    clutter = [".DS_Store", "._ann.py", "__MACOSX/ann.py", "__pycache__/ann.pyc", "Bo/helper.py"]
    unclear, strays = ["Di/one.py", "Di/two.py"], ["README.md", "ann.py.txt", "old/notes.txt"]
    write(tmp_path, dict.fromkeys(bots + clutter + unclear + strays, ""))
    (tmp_path / "README.md").chmod(0o755)
    entries = parse_entrants([str(tmp_path), "hard"], str(tmp_path / "teacher.py"))
    by_name = {entrant.name: entrant for entrant in entries.entrants}
    assert sorted(by_name) == [
        *("Bo", "Cy", "Di", "ann.js", "ann.py", "assignment_t…eship_final"),
        *("assignment_t…hip_final 2", "hard", "hard.py", "teacher"),
    ]
    assert entries.against.name == "teacher"
    assert by_name["Cy"].plays_by.folder == tmp_path / "Cy" / "unzipped"
    assert isinstance(by_name["Di"].plays_by, Fault)
    assert {path.name for path in entries.left_out} == {"README.md", "ann.py.txt", "old"}


def test_a_pattern_that_the_shell_left_alone_is_expanded(tmp_path):
    write(tmp_path, dict.fromkeys(["a.py", "b.py", "c.js"], ""))
    assert [one.name for one in parse_entrants([str(tmp_path / "*.py")]).entrants] == ["a", "b"]


def test_an_opponent_that_cannot_play_stops_the_run_and_leaves_earlier_marks(tmp_path):
    write(tmp_path, {"broken.py": "def (", "marks.csv": "earlier"})
    ran = run("arena", "easy", "--against", tmp_path / "broken.py", "--csv", tmp_path / "marks.csv")
    assert (ran.code, "another --against" in ran.err) == (1, True)
    assert (tmp_path / "marks.csv").read_text() == "earlier"


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    risky = ["=A1", "+a", "-a", "@a", "007", "1e5", "3-4", "TRUE", "May 5", "5 may"]
    plain = ["Zoë", "May", "e", "Marek 2", "007 ann", 'a, "b"']
    rows = [{"name": name} for name in [*risky, *plain, "a;=A1"]]
    save_marks(tmp_path / "marks.csv", ["name"], rows)
    found = [row["name"] for row in read_csv(tmp_path / "marks.csv")]
    assert found == [*(f"'{name}" for name in risky), *plain, "a;'=A1"]
