"""Folders in which an earlier release left the players' names unclear."""

import getpass

import pytest

from p2pfleet.store.folder import Store
from p2pfleet.store.migration import migrate
from p2pfleet.store.players import Players
from p2pfleet.store.settings import Settings, load_settings, save_settings
from tests.support.duel import GUEST, HOST, KEYS, NAMES
from tests.support.records import invoke, keep, won_by


@pytest.fixture(autouse=True)
def logged_in_as_ann(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "ann")


def old_folder(home, played_as, chosen=None, marked=(), others=()):
    store = Store(home)
    for seed, name in enumerate(played_as):
        keep(home, won_by(HOST, seed, names=NAMES | {HOST: name}))
    save_settings(home, Settings(chosen))
    for name in marked:
        store.disk.write(store.friend(name).home / "owner", b"")
    for name in others:
        store.friend(name).identity()
    return store


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ({"played_as": ["Annie", "ANNIE"]}, "ANNIE"),
        ({"played_as": ["Kid", "Mum"]}, "ann"),
        ({"played_as": ["Kid", "Mum"], "marked": ["Kid"]}, "Kid"),
        ({"played_as": ["ann", "Kid"], "marked": ["Kid"], "others": ["ann"]}, "ann"),
        ({"played_as": ["Kid"], "marked": ["Kid"], "others": ["ann"]}, "Kid"),
        ({"played_as": ["Kid"], "chosen": "Zoë", "others": ["Zoë"]}, "Kid"),
        ({"played_as": ["Annie"], "chosen": "Zoë"}, "Zoë"),
        ({"played_as": ["Bo"], "others": ["Bo"]}, "ann"),
    ],
    ids=[
        "always one name",
        "several names",
        "one of them marked",
        "also the login name",
        "another has the login name",
        "another has the chosen name",
        "a chosen name",
        "another has the one name",
    ],
)
def test_the_first_player_gets_one_name_and_no_key_or_record_changes(home, folder, name):
    old_folder(home, **folder)
    kept = {p: data for p, data in files_in(home).items() if p.suffix in (".key", ".fleet")}
    assert f"Name: {name}\n" in invoke("id").stdout
    assert kept.items() <= files_in(home).items()
    assert list(home.rglob("owner")) == []


def test_a_friend_whose_name_was_only_in_the_records_keeps_it_when_they_are_gone(home):
    store = Store(home)
    keys = KEYS | {GUEST: store.friend("Zoë Ира").identity()}
    record = keep(home, won_by(HOST, keys=keys, names={HOST: "ann", GUEST: "Zoë Ира"}))
    migrate(store)
    record.unlink()
    assert [player.name for player in Players(store).everyone()] == ["ann", "Zoë Ира"]


def test_it_happens_once_and_then_looking_players_up_writes_nothing(home):
    migrate(store := old_folder(home, [], others=["Bo"]))
    keep(home, won_by(HOST))
    before, players = files_in(home), Players(store)
    migrate(store)
    assert [one.first for one in players.at_keyboard("Red", "ann")] == [False, True]
    assert ([one.name for one in players.everyone()], files_in(home)) == (["ann", "bo"], before)


def test_a_first_player_who_is_given_their_name_keeps_their_hints(home):
    store = old_folder(home, ["Annie"])
    (home / "settings.json").write_text('{"friend": "Bo", "hinted": "both"}')
    migrate(store)
    assert load_settings(home).get_hints == ("Annie", "Bo")
