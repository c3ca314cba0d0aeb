"""The watch command, in real processes."""

import json

import pytest

from tests.support.programs import PATIENCE, Program, run, verified

SMALL = ["--grid", 4, "--ships", "3,2"]


@pytest.mark.discovery
def test_a_watcher_and_a_projector_both_end_with_the_players_record(home, tmp_path):
    projector = Program("watch", "--all", "--records", tmp_path / "seen" / "today")
    red = Program("host", *SMALL, "--port", 0, "--watchers", "--name", "Red", stdin=None)
    player = ["--name", "[b]Blue", "--auto", "easy"]
    blue = Program(*red.join_arguments, *player, home=tmp_path / "blue")
    red.expect("Place your fleet")
    watcher = Program(
        "watch", "[B]blue", "--timeout", PATIENCE, "--record", tmp_path / "copy.fleet"
    )
    watcher.expect("Red vs")
    projector.expect("Red vs")
    red.type("\n".join(["random", *(row + column for row in "ABCD" for column in "1234"), ""]))
    assert [program.finish() for program in (red, blue, watcher)] == [0, 0, 0]
    projector.expect("1 match decided")
    projector.interrupt()
    assert projector.finish() == 0
    copies = verified(red.record, tmp_path / "copy.fleet", tmp_path / "seen")
    assert [(copy["verdict"], copy["agrees"]) for copy in copies] == [("fair", True)] * 3
    assert copies[0]["summary"] in watcher.out
    assert watcher.out.count("\nShot ") == len(copies[0]["turns"])
    table = json.loads(run("standings", "--json", tmp_path / "seen").out)
    assert [player["won"] for player in table["players"]] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--all"], "needs --records"), (["--records", "x"], "goes with --all")],
)
def test_options_that_do_not_go_together_are_refused(arguments, said):
    refused = run("watch", *arguments)
    assert (refused.code, said in refused.err) == (2, True)
