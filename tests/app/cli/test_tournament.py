"""`tournament`, `join` and `standings`, as an organiser and the players run them."""

import json
import shutil

import pytest
from click.testing import CliRunner

from p2pfleet.cli.main import cli
from p2pfleet.failure import Failure
from tests.protocol.tournament.test_log import FROZEN
from tests.support.programs import Program

RULES = ["--grid", "4x4", "--ships", "2", "--shots", "4"]


def invoke(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), standalone_mode=False)


@pytest.fixture
def cup(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "cup")


def test_one_command_each_gives_a_champion_a_table_and_a_page(tmp_path):
    folder = tmp_path / "new" / "cup"
    organiser = Program("tournament", folder, *RULES, "--port", 0, "--name", "Olga", stdin=None)

    def join(name):
        auto = ["--name", name, "--auto", "easy"]
        return Program(*organiser.join_arguments, *auto, home=tmp_path / name.encode().hex())

    players = [join("Ann"), join("<b>Bo")]
    organiser.expect(r"(?s)has joined.*has joined")
    assert (second := join("ANN")).finish() == 1
    assert "Someone else has entered as Ann" in second.err
    organiser.type("award nobody\nvoid 1\nremove\nStart\n")
    assert [program.finish() for program in (organiser, *players)] == [0, 0, 0]
    for answer in ('is called "nobody"', "There is no match 1", "remove NAME:"):
        assert answer in organiser.out
    found = json.loads(invoke("standings", folder, "--json").output)
    assert (found["rounds"], found["players"][0]["name"]) == (1, found["champion"])
    assert f"{found['champion']} is the champion" in organiser.out
    assert sum("You are the champion" in player.out for player in players) == 1
    page = (folder / "tournament.html").read_text("utf-8")
    assert ("&lt;b&gt;Bo" in page, "<b>Bo" in page) == (True, False)


def test_the_table_marks_what_rests_on_the_organisers_word(cup):
    result = invoke("standings", cup)
    assert result.return_value == 0
    assert [" ".join(line.split()) for line in result.output.splitlines()[4:10]] == [
        "# Player Points Results",
        "1 Ann 1 W* V* | W W",
        "2 Cy 1 B V* | W L",
        "3 Bo 1 L* B | C",
        "3 Di 1 - W* | L",
        "5 Ed (removed) 0 - L*",
    ]


@pytest.mark.parametrize(
    ("file", "edit"),
    [
        ("tournament.log", lambda data: data.replace(b"Di", b"Du")),
        ("tournament.log", lambda data: data[: data.index(b"\xa5round") - 4]),
        ("match-005.fleet", lambda data: data[:-1]),
    ],
    ids=["a name", "cut between entries", "a record"],
)
def test_an_edited_file_is_named_as_damaged(cup, file, edit):
    (cup / file).write_bytes(edit((cup / file).read_bytes()))
    result = invoke("standings", cup, "--json")
    damaged = json.loads(result.output)["damaged"]
    assert (result.return_value, [one["file"] for one in damaged]) == (4, [str(cup / file)])


def test_a_finished_tournament_is_shown_again_and_gets_its_page(cup):
    result = invoke("tournament", cup)
    assert (result.return_value, (cup / "tournament.html").exists()) == (0, True)
    assert "Ann is the champion" in result.output


@pytest.mark.parametrize(
    ("options", "edit", "sentence"),
    [
        (["--rules", "classic"], bytes, "holds a tournament with custom 4x4 rules"),
        ([], lambda log: log.replace(b"Di", b"Du"), "is damaged"),
        ([], lambda log: log[:-9], "founded by Olga, with another key"),
    ],
)
def test_a_folder_that_cannot_be_taken_up_is_left_as_it_is(cup, options, edit, sentence):
    (cup / "tournament.log").write_bytes(log := edit((cup / "tournament.log").read_bytes()))
    failure = invoke("tournament", cup, *options).exception
    assert isinstance(failure, Failure)
    assert (sentence in failure.sentence, (cup / "tournament.log").read_bytes()) == (True, log)
