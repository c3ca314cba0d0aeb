"""Tournaments that release 0.3.0 held. Their files are frozen: never edit them.

`finished.json` is what it printed for `finished/`. In `cup/`, Bo has beaten Ann, and all four
programs were killed while Cy was placing ships against Bo. The rest are their data folders.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.programs import Program
from tests.support.records import json_of

FROZEN = Path(__file__).with_name("tournament-1")


@pytest.fixture
def party(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "party")


def has_all_of(now, then):
    if isinstance(then, dict):
        return all(has_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(has_all_of, now, then))
    return now == then


def test_a_finished_tournament_gives_the_table_that_0_3_0_gave(party):
    printed = json.loads((FROZEN / "finished.json").read_text())
    assert has_all_of(json_of("standings", party / "finished"), printed)


def test_a_half_played_tournament_is_finished_with_the_match_that_was_in_hand(party):
    organiser = Program("tournament", party / "cup", "--port", 0, home=party / "olga")
    resume = ["resume", "--address", organiser.join_arguments[1], "--auto", "easy"]
    players = [Program(*resume, home=party / name) for name in ("ann", "bo", "cy")]
    assert [program.finish() for program in (organiser, *players)] == [0] * 4
    found = json_of("standings", party / "cup", party / "cy")
    assert [player["played"] for player in found["players"]] == [2, 2, 2]
    assert {match["basis"] for match in found["matches"]} == {"play"}
    assert (found["damaged"], [copy["agrees"] for copy in found["copies"]]) == ([], [True])
    for name, header in (("tournament.log", 20), ("match-001.fleet", 0), ("match-002.fleet", 0)):
        now, then = ((folder / "cup" / name).read_bytes()[header:] for folder in (party, FROZEN))
        assert now.startswith(then)
