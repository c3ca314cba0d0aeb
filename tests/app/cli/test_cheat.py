"""`cheat` with no terminal, and the lines of Python on the teacher's page."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from p2pfleet.cheat.ways import Way
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.records import json_of

LESSON = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text("utf-8")


@pytest.mark.parametrize("way", Way)
def test_a_named_way_is_made_explained_and_saved_and_leaves_nothing(way, command, tmp_path, home):
    ran = command("cheat", way.upper(), "--record", record := tmp_path / "cheat.fleet")
    (found,) = json_of("verify", record)
    assert (ran.code, found["verdict"], found["violation"]["by"]) == (0, "cheated", "host")
    assert f"Verdict: cheated. {found['summary']}\n" in ran.out
    assert list(home.glob("**/*")) == []


def run_the_teachers_lines(record):
    (code,) = re.findall(r"```python\n(.*?)```", LESSON, re.S)
    ran = subprocess.run([sys.executable, "-c", code, record], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr, "import p2pfleet" in code) == (0, "", False)
    return ran.stdout.splitlines()


def test_the_teachers_lines_find_the_commitments_that_verify_shows():
    record = VECTORS / "format-2" / "fair-classic.fleet"
    players = json_of("verify", record)[0]["players"]
    assert sorted(run_the_teachers_lines(record)) == [
        f"{seat} {players[seat]['commitment'][:16]} is what was locked" for seat in sorted(players)
    ]


def test_the_teachers_lines_catch_a_swap(command, tmp_path):
    command("cheat", "swap", "--record", record := tmp_path / "swap.fleet")
    lines = [line.split(" ", 2)[::2] for line in run_the_teachers_lines(record)]
    assert lines == [["guest", "is what was locked"], ["host", "IS NOT what was locked"]]
