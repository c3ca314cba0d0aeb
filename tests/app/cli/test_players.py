"""People who share a data folder."""

import getpass
import re

import pytest

from p2pfleet.failure import Failure
from p2pfleet.model.profile import Profile
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from tests.support.records import invoke, json_of

RULES = "--grid", "4x4", "--ships", "2", "--first", "host"
HOST_WINS = "A1 across\nA1 across\nA1\nD4\nA2\n"


@pytest.fixture(autouse=True)
def logged_in_as_ann(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "ann")


@pytest.fixture
def play(command):
    def resign_or_win(*options):
        lines = HOST_WINS if "--friend" in options else "random\nresign\n"
        ran = command("play", *RULES, *options, stdin=lines)
        assert ran.code == 0, ran.err
        return ran.out

    return resign_or_win


def results(*options):
    matches = json_of("history", *options)["matches"]
    return [(one["opponent"], one["result"]) for one in matches if one["seat"]]


def key(*options):
    return re.search(r"Key: (.*)", invoke("id", *options).stdout)[1]


@pytest.mark.parametrize("ann", [[], ["--name", "Annie"]], ids=["by login", "always by --name"])
def test_nobodys_match_is_filed_under_another_person(play, ann):
    play(*ann)
    play("--name", "Kid", "--friend", "Pal")
    play(*ann, "--friend", "Kid")
    assert results() == [("Kid", "won"), ("Computer (medium)", "lost")]
    assert results("--player", "kid") == [(ann[1] if ann else "ann", "lost"), ("Pal", "won")]
    assert results("--player", "Pal") == [("Kid", "lost")]
    assert len({key(), key("--player", "Kid"), key("--player", "Pal")}) == 3


def test_a_players_name_means_that_player_unless_another_is_chosen(play, home):
    play()
    Profile(Options(home)).switch("Kid")
    play("--name", "kid", "--level", "easy")
    play("--name", "Kid", "--player", "ann", "--level", "hard")
    assert results("--player", "Kid") == [("Computer (easy)", "lost")]
    assert results() == [("Computer (hard)", "lost"), ("Computer (medium)", "lost")]


@pytest.mark.parametrize(("options", "name"), [([], "Annie"), (["--auto", "easy"], "ann")])
def test_only_a_persons_name_in_the_first_match_becomes_the_first_players(play, options, name):
    play("--name", "Annie", *options)
    play("--name", "Captain")
    assert f"Name: {name}\n" in invoke("id").stdout


def test_two_open_menus_each_save_only_what_they_changed(play, home):
    play("--player", "Kid")
    Profile(Options(home)).switch("Kid")
    one, other = (Profile(Options(home), menu=True) for _ in range(2))
    one.rename("Zoë")
    other.remember(muted=True)
    later = Profile(Options(home), menu=True)
    assert (later.name, later.settings.muted, len(results("--player", later.name))) == (
        "Zoë",
        True,
        1,
    )


def test_a_players_damaged_key_is_named(play, command, home):
    play("--player", "Kid")
    (Store(home).friend("Kid").home / "identity.key").write_bytes(b"")
    assert "is damaged" in command("history", "--player", "Kid").err


def test_whoever_hosts_a_folders_first_match_is_its_first_player(play, command):
    play("--name", "Kid", "--friend", "Pal")
    assert (results(), "Name: Kid" in invoke("id").stdout) == ([("Pal", "won")], True)
    refused = command("play", "--friend", "Kid")
    assert (refused.code, "Both players are called Kid" in refused.err) == (2, True)
    play("--player", "Ann", "--friend", "Kid")
    assert results("--player", "Ann") == [("Kid", "won")]


def test_a_player_has_their_own_history_and_the_computer_learns_each_apart(play):
    play("--level", "hard")
    assert "learnt" not in play("--player", "Kid", "--level", "hard")
    play("--player", "KID", "--name", "Captain", "--level", "easy")
    assert [len(json_of("history", *who)["matches"]) for who in ([], ["--player", "Kid"])] == [1, 2]
    assert invoke("history", "--player", "kid").stdout.startswith("The history of Kid.")
    (anns,), (kids,) = json_of("verify", "--player", "ann"), json_of("verify")
    assert [one["players"]["host"]["name"] for one in (anns, kids)] == ["ann", "Captain"]


def test_someone_alone_in_a_folder_meets_none_of_this(play, home):
    play(), play("--name", "Captain")
    told = invoke("history").stdout + invoke("id").stdout
    assert (len(results()), "player" in told.lower(), "history of" in told) == (2, False, False)
    assert not (home / "friends").exists()


def test_reading_a_history_makes_no_player(home):
    assert (results("--player", "Nobody"), (home / "friends").exists()) == ([], False)


def test_each_resumes_under_the_key_that_began_the_match(command):
    command("play", *RULES, "--player", "Kid", stdin="random\n")
    assert command("resume", "--player", "ann").code == 1
    assert command("resume", stdin="resign\n").code == 0
    assert (results(), len(results("--player", "Kid"))) == ([], 1)


@pytest.mark.parametrize("who", [None, "Kid"])
def test_renaming_keeps_the_key_and_frees_the_old_name(play, command, home, who):
    old = who or "ann"
    play()
    command("play", *RULES, "--name", "Pal", "--friend", old, stdin="random\nrandom\n")
    before = key("--player", old)
    Profile(Options(home, player=who)).rename("Zoë")
    assert command("resume", stdin="resign\n").code == 0
    assert (key("--player", "zoë"), results("--player", "Zoë")[0]) == (before, ("Pal", "won"))
    assert key("--player", old) != before
    with pytest.raises(Failure, match="Another player here is called Pal"):
        Profile(Options(home)).rename("pal")


@pytest.mark.parametrize("option", ["--name", "--player", "--friend"])
def test_nobody_but_the_computer_may_have_its_name(command, option):
    refused = command("play", option, "computer  (HARD)")
    assert (refused.code, "Only the computer" in refused.err) == (2, True)
