import json

import pytest
from click.testing import CliRunner

from tests.benchmarks.shots import interval, main


@pytest.fixture(autouse=True)
def _restore_the_environment(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


def run(options, fleets=None):
    return CliRunner().invoke(main, options.split(), input=fleets)


def figures(options, fleets=None):
    return json.loads(run(options, fleets).stdout.splitlines()[-1])


def test_the_figures_do_not_depend_on_the_number_of_cores():
    one, two = (figures(f"--grid 5x5 --ships 3,2 --games 6 --cores {cores}") for cores in (1, 2))
    assert one | {"ms_per_turn": 0} == two | {"ms_per_turn": 0}
    assert one["interval"][0] < one["mean_shots"] < one["interval"][1]


def test_fleets_are_read_one_a_line():
    # A salvo of sixteen is the whole grid.
    found = figures("--grid 4x4 --ships 2 --shots 16 --cores 1 --fleets -", "A1 down\n\nb2 h\r\n")
    assert (found["games"], found["mean_turns"], found["median_shots"]) == (2, 1, 16)


@pytest.mark.parametrize(
    ("fleets", "complaint"), [("A1 down\nD4 down\n", "line 2: The Destroyer"), ("\n", "no fleet")]
)
def test_a_bad_file_of_fleets_is_refused_with_the_reason(fleets, complaint):
    result = run("--grid 4x4 --ships 2 --fleets -", fleets)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_the_interval_is_that_of_the_mean():
    assert interval([40, 50]) == [35.2, 54.8]  # the standard error is 5
    assert interval([40]) is None
