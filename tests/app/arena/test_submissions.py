"""Which file runs for each submission in a class's folder, and under which name."""

import subprocess

import pytest

from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.arena.submissions import program_in
from p2pfleet.bots.bot import Fault
from p2pfleet.bots.commands import file_command, other_java_source
from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command
from tests.app.arena.support import contest_of, games_of, write
from tests.support.programs import require_program


def touch(folder, *names):
    write(folder, dict.fromkeys(names, ""))


@pytest.mark.parametrize(
    ("program", "others"),
    [
        ("src/bot.py", ["test_bot.py"]),
        ("src/bot.py", ["setup.py", "tests/test_bot.py"]),
        ("mybot/__main__.py", ["helper.py", "mybot/__init__.py"]),
        ("Main.java", ["Board.java", "old/Main.java"]),
        ("bot.js", ["node_modules/left/main.js", "main.txt"]),
        ("a/b/solver.py", ["a/notes.txt", "c/report.pdf", "a/b/__init__.py", "a/b.zip"]),
        ("solver.py", ["env/pyvenv.cfg", "env/pip/__main__.py", "__MACOSX/bot.py", ".git/main.py"]),
    ],
)
def test_the_shallowest_bot_or_main_runs_or_else_the_only_program(tmp_path, program, others):
    touch(tmp_path, program, *others)
    assert program_in(tmp_path) == tmp_path / program


def test_an_object_file_is_no_program(tmp_path):
    write(tmp_path, {"bot.o": "\x7fELF", "solver.py": ""})
    assert program_in(tmp_path).name == "solver.py"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (["one.py", "old/two.py"], "any of one.py and old/two.py"),
        (["bot.py", "main.py", "helper.py"], "any of bot.py and main.py"),
        (["v1/bot.py", "v2/bot.py"], "any of v1/bot.py and v2/bot.py"),
        ([f"{n}.py" for n in range(9)], "4.py and 4 others"),
        (["report.pdf", "code/Work.ZIP"], "code/Work.ZIP is an archive. Unzip it"),
        (["bot.ipynb", "bot.py.txt"], "no program, only bot.ipynb and bot.py.txt"),
        ([".DS_Store"], "folder is empty"),
    ],
)
def test_any_other_folder_is_set_aside_with_the_reason(tmp_path, files, reason):
    touch(tmp_path / "class" / "Ann", *files)
    _, ann = parse_entrants([str(tmp_path / "class")], "easy").entrants
    assert (ann.name, reason in ann.plays_by.reason) == ("Ann", True), ann.plays_by.reason


def test_each_thing_in_the_folder_is_entered_under_a_name_of_its_own(tmp_path):
    long = [f"battleship_assignment_three_{who}" for who in ("dee", "eve")]
    touch(tmp_path, "ann.py", "ann.js", "hard.py", "teacher.py", *(f"{name}.py" for name in long))
    touch(tmp_path, "Bo/solver.py", "Bo.py", "cy.py", "cy.pdf", "README.md", "old/notes.txt")
    touch(tmp_path, ".DS_Store", "._ann.py", "__MACOSX/ann.py", "__pycache__/ann.pyc")
    (tmp_path / "README.md").chmod(0o755)
    entries = parse_entrants([str(tmp_path), "hard"], str(tmp_path / "teacher.py"))
    by_name = {entrant.name: entrant for entrant in entries.entrants}
    assert sorted(by_name) == [
        *("Bo", "Bo.py", "README.md", "ann.js", "ann.py", *long, "cy", "cy.pdf"),
        *("hard", "hard.py", "old", "teacher"),
    ]
    assert entries.against.name == "teacher"
    assert [by_name[name].short_name for name in long] == [
        "battleship_assignment_t…",
        "battleship_assignment… 2",
    ]
    assert all(isinstance(by_name[name].plays_by, Fault) for name in ("README.md", "cy.pdf", "old"))


def test_a_pattern_that_the_shell_left_alone_is_expanded(tmp_path):
    touch(tmp_path, "a.py", "b.py", "c.js")
    assert [one.name for one in parse_entrants([str(tmp_path / "*.py")]).entrants] == ["a", "b"]


def test_the_downloaded_zip_is_refused_with_the_advice_to_unzip_it(tmp_path):
    touch(tmp_path, "class.zip")
    for player, against in (str(tmp_path / "class.zip"), "easy"), ("easy", str(tmp_path / "*.zip")):
        with pytest.raises(Misuse, match=r"class\.zip is an archive\. Unzip it"):
            parse_entrants([player], against)


def test_a_loose_file_that_would_break_the_bots_beside_it_is_refused(tmp_path):
    touch(tmp_path, "random.py", "Bo/bot.py", "Bo/statistics.py")
    assert len(parse_entrants([str(tmp_path)]).entrants) == 2
    touch(tmp_path, "ann.py")
    with pytest.raises(Misuse, match="hide Python's own random module"):
        parse_entrants([str(tmp_path)])


@pytest.mark.parametrize(
    ("folder", "imports"),
    [
        ("mybot", "import above, beside, mybot.beside; from . import beside"),
        ("code", "import beside"),
        ("J. Smith", "import beside"),
    ],
)
def test_a_main_module_finds_what_it_imports(tmp_path, folder, imports):
    main = f"{imports}; import sys; print(__name__, sys.argv[1:], open('data').read())"
    write(tmp_path / folder, {"__main__.py": main, "beside.py": "", "data": "read"})
    touch(tmp_path, "above.py")
    words, where = file_command(tmp_path / folder / "__main__.py")
    said = subprocess.check_output([*words, "3"], cwd=where, text=True)
    assert said == "__main__ ['3'] read\n"


def test_a_java_bot_of_two_files_that_fails_to_start_is_told_what_it_needs(tmp_path):
    require_program("java")
    # It ends at once even where Java can find the second file.
    main = "class Main { public static void main(String[] words) { new Board(); } }"
    write(tmp_path, {"Main.java": main, "Board.java": "class Board {}"})
    (game,) = games_of(contest_of([tmp_path / "Main.java"], against="easy"))
    assert "uses Board.java, and a bot of several source files needs Java 22" in game.fault.reason


def test_a_classmates_java_file_is_not_taken_for_a_second_source(tmp_path):
    write(tmp_path, {"Main.java": "class Main {}", "Bo.java": "", "Cy/Main.java": ""})
    assert other_java_source(Command(["java", str(tmp_path / "Main.java")], tmp_path)) is None
