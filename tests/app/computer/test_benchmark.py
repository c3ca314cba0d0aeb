import json
import os

import pytest
from click.testing import CliRunner

from tests.benchmarks.shots import interval, main


@pytest.fixture(autouse=True)
def _restore_the_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())


def run(options, fleets=None):
    return CliRunner().invoke(main, options.split(), input=fleets)


def figures(options, fleets=None):
    return json.loads(run(options, fleets).stdout.splitlines()[-1])


def test_the_figures_do_not_depend_on_the_number_of_cores():
    one, two = (figures(f"--grid 5x5 --ships 3,2 --games 6 --cores {cores}") for cores in (1, 2))
    assert one | {"ms_per_turn": 0} == two | {"ms_per_turn": 0}
    assert one["interval"][0] < one["mean_shots"] < one["interval"][1]


def test_fleets_are_read_one_a_line():
    found = figures("--grid 4x4 --ships 2 --shots 4 --cores 1 --fleets -", "A1 down\n\nb2 h\r\n")
    assert (found["games"], found["mean_shots"]) == (2, 4 * found["mean_turns"])


@pytest.mark.parametrize(
    ("fleets", "complaint"), [("A1 down\nD4 down\n", "line 2: The Destroyer"), ("\n", "no fleet")]
)
def test_a_bad_file_of_fleets_is_refused_with_the_reason(fleets, complaint):
    result = run("--grid 4x4 --ships 2 --fleets -", fleets)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_the_interval_is_that_of_the_mean():
    assert interval([40, 50]) == [-18.55, 108.55]  # the standard error is 5, and t is 12.71
    assert interval([40]) is None
