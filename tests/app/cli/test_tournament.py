"""`tournament`, `join` and `standings`, as an organiser and the players run them."""

import errno
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from p2pfleet.cli.main import cli
from p2pfleet.failure import Failure
from p2pfleet.play.participant import Machine
from p2pfleet.start.plans import TournamentPlan
from p2pfleet.start.tournament_folder import open_tournament
from p2pfleet.store.folder import Store
from p2pfleet.store.tournaments import OrganiserFile, OrganiserSecrets, TournamentFolder
from p2pfleet_protocol.tournament.log import log_header
from p2pfleet_protocol.tournament.state import read_log
from tests.protocol.tournament.room import FORMAT_1, FORMAT_2, ORGANISER, Room
from tests.support.disks import on_sync
from tests.support.programs import Program

RULES = ["--grid", "4x4", "--ships", "2", "--shots", "4"]


def invoke(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), standalone_mode=False)


@pytest.fixture
def cup(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "cup")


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
    (ordinary := tmp_path / "ordinary").mkdir()
    assert folder.stat().st_mode == ordinary.stat().st_mode
    assert len({path.stat().st_mode for path in folder.iterdir()}) == 1


def test_all_the_files_of_a_tournament_give_its_own_table(cup):
    assert invoke("standings", *cup.iterdir()).output == invoke("standings", cup).output


def test_the_table_marks_what_rests_on_the_organisers_word(cup):
    result = invoke("standings", cup)
    assert result.return_value == 0
    assert [" ".join(line.split()) for line in result.output.splitlines()[4:10]] == [
        "# Player Played Points Results",
        "1 Ann 1 1 W* V* | W W",
        "2 Cy 0 1 B V* | W L",
        "3 Bo 1 1 L* B | C",
        "3 Di 1 1 - W* | L",
        "5 Ed (removed) 1 0 - L*",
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
    assert invoke("standings", cup).return_value == 0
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


def test_a_log_that_is_older_than_the_records_is_refused_and_no_record_is_lost(cup, home):
    Store(home).disk.write(home / "identity.key", ORGANISER.private_bytes_raw())
    entries = read_log((cup / "tournament.log").read_bytes())[0].entries
    (cup / "tournament.log").write_bytes(log_header(1) + b"".join(entries[:5]))
    before = {path: path.read_bytes() for path in cup.iterdir()}
    failure = invoke("tournament", cup, "--port", 0).exception
    assert "is an older copy" in failure.sentence
    assert {path: path.read_bytes() for path in cup.iterdir()} == before


def test_standings_audits_a_tournaments_records_only_once(cup, monkeypatch):
    first = invoke("standings", cup).output
    monkeypatch.delattr("p2pfleet.records.tournament_check.check_record")
    assert invoke("standings", cup).output == first


def test_the_log_is_called_a_log_and_is_never_overwritten(cup, command):
    verified = command("verify", log := cup / "tournament.log")
    assert ("tournament's log" in verified.out, "Upgrade" in verified.out) == (True, False)
    refused = command("sheet", "-o", log)
    assert (refused.code, "tournament's log" in refused.err) == (2, True)


@pytest.mark.parametrize("name", ["a.organiser", "a.place"])
def test_a_tournaments_secrets_are_never_overwritten(home, command, name):
    (store := Store(home)).disk.write(path := store.live / name, b"secret")
    assert (command("sheet", "-o", path).code, path.read_bytes()) == (2, b"secret")


@pytest.mark.parametrize(
    ("error", "advice"), [(errno.ENOSPC, "Free some"), (errno.EROFS, "read-only")]
)
def test_a_refused_write_is_explained_in_terms_of_the_tournament(
    cup, home, monkeypatch, error, advice
):
    def refuse(_descriptor):
        raise OSError(error, "No")

    secrets = OrganiserSecrets(Store(home), bytes(8))
    on_sync(monkeypatch, refuse)
    with closing(secrets), pytest.raises(Failure, match=f"{advice}.*takes the tournament up"):
        secrets.save(OrganiserFile(None, 4000, None))
    with pytest.raises(Failure, match=f"{advice}.*takes the tournament up") as raised:
        (folder := TournamentFolder(cup)).append(folder.log, b"an entry")
    assert "P2PFLEET_HOME" not in raised.value.hint


@pytest.mark.parametrize(
    "name", ["swiss", "all-meet", "false-time", "unsound-cut-before-a-pairing"]
)
def test_standings_finds_what_the_frozen_tournaments_expect(name):
    expected = json.loads((FORMAT_2 / "expected.json").read_text())[name]
    result = invoke("standings", FORMAT_2 / name, "--json")
    players = json.loads(result.output)["players"]
    table = [[one[key] for key in ("place", "name", "played", "points")] for one in players]
    damaged = expected["log_damaged"] or expected["damaged_records"]
    assert (table, result.return_value) == (expected["table"], 4 if damaged else 0)
    assert [one["name"] for one in players if one["phone"]] == ["Di"] * (name == "swiss")


@pytest.mark.parametrize(
    ("name", "damaged"),
    [
        ("records-with-other-names", []),
        ("unsound-record-without-a-pairing", ["tournament.log"]),
        ("false-record-missing", ["match-001.fleet"]),
    ],
)
def test_standings_goes_by_the_exact_names_of_records(name, damaged):
    found = json.loads(invoke("standings", FORMAT_2 / name, "--json").output)
    assert [Path(one["file"]).name for one in found["damaged"]] == damaged


def test_a_record_that_cannot_be_read_is_damaged_even_before_its_result(tmp_path):
    cup = shutil.copytree(FORMAT_2 / "records-with-other-names", tmp_path / "cup")
    (record := cup / "match-001.fleet").mkdir()
    found = json.loads(invoke("standings", cup, "--json").output)
    assert [one["file"] for one in found["damaged"]] == [str(record)]
    assert TournamentFolder(cup).recorded_pairings() == [0]


@pytest.mark.parametrize(
    ("names", "follows"),
    [
        (["table-removed", "unsound-unknown-player"], 5),
        (["unsound-unknown-player", "table-removed"], 5),
        (["unsound-illegal-name", "unsound-wrong-header"], 2),
        (["unsound-wrong-header", "unsound-illegal-name"], 2),
        (["unsound-wrong-header", "unsound-illegal-name", "table-removed"], 2),
        (["unsound-header", "false-play", "false-time"], 5),
    ],
)
def test_an_unsound_entry_a_header_or_a_short_log_hides_no_second_signing(command, names, follows):
    ran = command("standings", *(FORMAT_2 / name for name in names))
    said = " ".join((ran.out + ran.err).split())
    assert ran.code == 4
    assert said.count(f"signed two different entries to follow entry {follows}.") == 1


def test_the_table_marks_phones_and_walkovers_and_explains_places_that_points_do_not():
    swiss, all_meet = (invoke("standings", FORMAT_2 / one).output for one in ("swiss", "all-meet"))
    assert "Ann, Bo, Cy and Di (phone) have equal points, so the play-off decides" in swiss
    assert "Bo beat Ann by walkover." in all_meet
    assert "Bo beat Ed by the organiser's ruling. The record proves that Ed beat Bo." in all_meet


def test_two_copies_that_the_organiser_signed_differently_give_exit_code_4(cup):
    assert invoke("standings", cup, FORMAT_2 / "taken-up").return_value == 0
    result = invoke("standings", FORMAT_2 / "false-play", FORMAT_2 / "false-time", "--json")
    assert (result.return_value, json.loads(result.output)["copies"][0]["signed_twice_at"]) == (
        4,
        6,
    )


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(path.read_bytes().replace(b"Bo", b"Bu")),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Olga", b"Olgu")),
        lambda path: path.write_bytes(path.read_bytes()[:400]),
        lambda path: path.write_bytes(b""),
        lambda path: path.unlink(),
    ],
    ids=["a later entry", "the first entry", "cut", "emptied", "deleted"],
)
@pytest.mark.parametrize("name", ["tournament.log", "match-004.fleet"])
def test_the_organisers_program_mends_its_folder_from_its_own_copy(tmp_path, home, name, spoil):
    cup = shutil.copytree(FORMAT_2 / "swiss", tmp_path / "cup")
    arguments = Machine(Store(home)), TournamentPlan(cup), "Olga", ORGANISER
    assert open_tournament(*arguments)[1] == []
    whole = (cup / name).read_bytes()
    spoil(cup / name)
    spoilt = not (cup / name).exists() or (cup / name).read_bytes() != whole
    assert (len(open_tournament(*arguments)[1]), (cup / name).read_bytes()) == (spoilt, whole)


def test_a_second_organiser_is_kept_out_of_the_folder_whatever_their_data_folder(tmp_path, home):
    cup = Room(["Ann"]).save(tmp_path / "cup")
    Store(home).disk.write(home / "identity.key", ORGANISER.private_bytes_raw())
    with TournamentFolder(cup).locked():
        failure = invoke("tournament", cup, "--port", 0).exception
    assert failure.sentence == "This tournament is open in another p2pfleet."


def test_a_ruling_after_the_end_changes_the_champion_and_the_page(cup, home):
    Store(home).disk.write(home / "identity.key", ORGANISER.private_bytes_raw())
    organiser = Program("tournament", cup, "--port", 0, stdin=None)
    organiser.type("award 7 Cy\n")  # and its input stays open
    assert organiser.finish() == 0
    assert json.loads(invoke("standings", cup, "--json").output)["champion"] == "Cy"
    assert "Cy is the champion" in (cup / "tournament.html").read_text("utf-8")
    assert not list(Store(home).live.iterdir())


def test_a_replay_after_the_end_tells_the_code_with_which_to_join_again(cup, home):
    Store(home).disk.write(home / "identity.key", ORGANISER.private_bytes_raw())
    organiser = Program("tournament", cup, "--port", 0, stdin=None)
    organiser.type("replay 7\n")
    guest = Program(*organiser.join_arguments, "--auto", "easy", "--name", "Zoe", home=home / "zoe")
    # The code gets a stranger as far as the roster, which takes nobody new during a play-off.
    assert (guest.finish(), "That tournament is over" in guest.err) == (1, True)
    organiser.kill()
