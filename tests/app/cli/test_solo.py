"""Playing the computer in plain mode."""

import re
import shutil

import pytest

from tests.support.programs import Program, every_square, posix_only, run
from tests.support.records import json_of

FLEET = "A1 across, C1 down, E5 across, G5 across, J9 across"
SMALL = ["--grid", "4x4", "--ships", "3,2"]


def test_a_whole_match_can_be_piped_in(home):
    played = run("play", "--fleet", FLEET, "--level", "hard", stdin="\n".join(every_square()))
    (found,) = json_of("verify", played.expect(r"run: p2pfleet replay (\w+)")[1])
    assert (played.code, found["verdict"], found["file"]) == (0, "fair", played.record)
    assert found["players"]["host"]["fleet"][4]["squares"] == ["J9", "J10"]
    assert found["players"]["host"]["key"] != found["players"]["guest"]["key"]
    assert [path.name for path in (home / "computer").rglob("*") if path.is_file()] == [
        "identity.key"
    ]


def test_the_words_of_the_prompt_speak_and_cost_no_turn(command):
    lines = "\nA1\nBoard\nboard a\nboard z\nHELP\nhint\n"
    out = command("play", *SMALL, "--first", "host", stdin=lines).out
    assert re.search(r"Your fleet: Cruiser \w+ to \w+, Destroyer", out)
    assert re.search(r"\nRow A: (miss|hit) at 1\.\n", out)
    for part in (
        "Their ships afloat: Cruiser",
        "Their row A",
        "Name a row",
        "resign: give",
        "score: ships sunk",
        "likeliest",
    ):
        assert part in out
    assert out.isascii()
    assert len(json_of("verify", "last")[0]["turns"]) == 2


def test_a_killed_match_against_the_computer_resumes(command, home):
    # With extra shots, the computer could win before the third of ours.
    rules = "--rules", "russian", "--no-extra-shot", "--grid", "6x6", "--ships", "3,2,1,1"
    first = Program("play", *rules, stdin=None)
    first.type("\nA1\nA2\nA3\n")
    first.expect("You fired at A3")
    match = next(home.glob("unfinished/*.secret")).name[:16]
    assert "open in another p2pfleet" in command("resume").err
    first.kill()
    assert command("resume", "--auto", "medium").code == 0
    (found,) = json_of("verify", "last")
    assert (found["verdict"], found["match"][:16]) == ("fair", match)


def test_with_several_unfinished_matches_one_must_be_named(command, home):
    left = [command("play", *SMALL, stdin="\n") for _ in range(2)]
    stems = [re.search(r"resume (\S+)", one.out)[1] for one in left]
    asked = command("resume")
    assert (asked.code, all(stem in asked.out for stem in stems)) == (1, True)
    assert command("resume", stems[0][:8], "--discard").code == 0
    assert command("resume", stdin="resign\n").code == 0
    assert len(list(home.glob("records/*"))) == 2
    assert list(home.rglob("*.secret")) == []


def test_id_shows_the_key_that_signs(command):
    shown = command("id").out
    command("play", *SMALL)
    key = json_of("verify", "last")[0]["players"]["host"]["key"]
    assert bytes.fromhex(key[:32]).hex(" ", 2) in shown


def test_commands_load_only_the_libraries_that_they_need():
    for arguments in (["id"], ["verify", "last"], ["history"], ["--help"], ["rules"]):
        imports = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        assert re.search(r"\| +click\b", imports)
        assert not re.search(r"\| +(textual|numpy|zeroconf|jinja2)\b", imports), arguments


@pytest.mark.parametrize(
    ("who", "hinted"), [(" mia", ["Mia"]), ("Both", ["Ann", "Mia"]), ("Bo", [])]
)
def test_a_hint_is_given_by_name_or_by_seat(command, who, hinted):
    players = "--name", "Ann", "--friend", "Mia", "--first", "host"
    ran = command("play", *SMALL, *players, "--hint", who, stdin="\n\nA1\n")
    assert re.findall(r"Hint for (\w+)", ran.out) == hinted
    assert ("Give Mia or guest" in ran.err) == (not hinted)


@posix_only
@pytest.mark.parametrize("shots", ["", "B2\n"], ids=["and they leave", "and they play on"])
def test_no_resuming_is_promised_once_the_data_folder_is_removed(home, tmp_path, shots):
    rules = "--grid", "4x4", "--ships", "3", "--first", "host", "--level", "easy"
    game = Program("play", *rules, "--record", tmp_path / "copy.fleet", stdin=None)
    game.type("random\nA1\n")
    game.expect(r"Computer \(easy\) fired")
    shutil.rmtree(home)
    game.type(shots)
    game.process.stdin.close()
    assert game.finish() == 3
    assert ("cannot be resumed" in game.out, "p2pfleet resume" in game.out) == (True, False)
    assert ("Record: " in game.out) == bool(shots)
    assert len(json_of("verify", tmp_path / "copy.fleet")[0]["turns"]) >= 2
