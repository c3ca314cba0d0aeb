"""Long work in a command shows how far it is, and can be left."""

import io
import sys

import pytest

from p2pfleet.cli.terminal import showing_progress
from p2pfleet.system.progress import Progress, Stopped
from tests.support.programs import run, wait_until


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown_of_slow_work(monkeypatch):
    """Return what a terminal is sent by work that waits until each of its steps has been shown."""
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with showing_progress("Reading") as track:
        for number in track(range(4), 4, "Counting"):
            if number == 3:
                wait_until(lambda: "Counting: 75%" in terminal.getvalue())
    return terminal.getvalue()


def test_slow_work_shows_its_progress_on_one_line_and_then_wipes_it(monkeypatch):
    *_, last, _, wiped, rest = (shown := shown_of_slow_work(monkeypatch)).split("\r")
    assert "\n" not in shown
    assert "Ctrl-C stops" in last
    assert (wiped.strip(), rest) == ("", "")
    assert len(wiped) >= len(last)


def test_a_screen_reader_gets_whole_lines(monkeypatch):
    monkeypatch.setenv("P2PFLEET_PLAIN", "1")
    assert shown_of_slow_work(monkeypatch).endswith("Counting: 75%\n")


def test_stopped_work_ends_at_its_next_result_and_closes_its_source():
    progress, events = Progress("Reading"), []

    def results():
        try:
            yield from range(10)
        finally:
            events.append("closed")

    def work(source):
        for number in progress.track(source, 10, "Counting"):
            events.append(number)
            if number == 1:
                progress.stop()

    source = results()  # held here, so that it is not closed merely by being dropped
    with pytest.raises(Stopped):
        work(source)
    assert events == [0, 1, "closed"]


def test_the_help_lists_the_commands_without_loading_any():
    shown = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "  verify      Check that both players" in shown.out
    assert "p2pfleet.cli.main" in shown.err
    assert "p2pfleet.cli.options" not in shown.err  # which every command needs
    assert "cryptography" not in shown.err
