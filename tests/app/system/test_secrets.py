"""Neither the process list nor a crash gives a fleet, a code or a key away."""

import subprocess
import sys

import pytest

from tests.support.programs import Program, posix_only, require_program, run, wait_until
from tests.support.terminal import terminals

TINY = ["--grid", "4x4", "--ships", "2", "--first", "host", "--fleet", "D3 across"]
WITH_A_BUG = [sys.executable, "-m", "tests.app.system.mishaps"]


@pytest.fixture(autouse=True)
def as_users_have_it(home, monkeypatch):
    monkeypatch.delenv("P2PFLEET_TRACEBACK")


@posix_only
@pytest.mark.discovery
@pytest.mark.parametrize(
    "arguments",
    [["host", *TINY, "--port", 0, "--code=918273"], ["JOIN", "—code", 918273]],
    ids=["host", "join"],
)
def test_the_process_list_shows_only_the_command(arguments):
    program = Program(*arguments, stdin=None, env={})
    title = ["p2pfleet", arguments[0].lower()]
    ps = [require_program("ps"), "-ww", "-o", "args=", "-p", str(program.process.pid)]
    wait_until(lambda: subprocess.check_output(ps, text=True).split() == title)


def assert_safe_and_useful(home, shown, name="crash.log"):
    log = (home / name).read_text(encoding="utf-8")
    for line in ("mishaps.py", "{}[secrets]", "\nKeyError\n", "\nValueError\n", "\nExceptionGroup"):
        assert line in log
    assert "SECRETS" not in log + shown
    assert "mishaps.py" not in shown


@pytest.mark.parametrize("where", ["directly", "thread", "callback", "task"])
def test_a_bug_anywhere_gives_a_sentence_a_safe_log_and_a_match_that_resumes(home, where):
    crashed = Program(where, "play", *TINY, stdin=None, command=WITH_A_BUG)
    assert crashed.finish() == 1
    assert crashed.err.splitlines() == [
        "p2pfleet stopped on an unexpected error, which is logged "
        f"in {home / 'crash.log'} with none of your secrets.",
        "`p2pfleet resume` continues any match that had begun.",
    ]
    assert_safe_and_useful(home, crashed.out)
    assert run("resume", stdin="resign\n").code == 0


@pytest.mark.parametrize("where", ["library", "finaliser"])
def test_an_error_that_harms_nothing_is_logged_and_the_match_goes_on(home, where):
    home.mkdir()
    (home / "crash.log").write_text("an earlier crash")
    played = run(where, "play", *TINY, stdin="resign\n", command=WITH_A_BUG)
    assert (played.code, played.err) == (0, "")
    assert_safe_and_useful(home, played.out, "errors.log")
    assert (home / "crash.log").read_text() == "an earlier crash"


def test_with_nowhere_to_save_it_the_safe_log_is_shown(home):
    (home / "crash.log").mkdir(parents=True)
    crashed = run("directly", "play", *TINY, command=WITH_A_BUG)
    assert (crashed.code, "\nKeyError\n" in crashed.err) == (1, True)
    assert "SECRETS" not in crashed.err


@posix_only
@pytest.mark.parametrize("where", ["directly", "thread"])
def test_a_bug_on_the_full_screen_gives_the_same(home, where):
    with terminals() as start:
        terminal = start(where, "play", *TINY, size=(300, 40), command=WITH_A_BUG)
        terminal.expect("exit code 1")
        assert "stopped on an unexpected error" in terminal.text
        assert_safe_and_useful(home, terminal.text)
