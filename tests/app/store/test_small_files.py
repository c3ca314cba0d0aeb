"""Settings, notes and names: saving only what changed, and files that people have edited."""

import os

import pytest
from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import Notes, load_notes, notes_file
from p2pfleet.store.players import Players
from p2pfleet.store.settings import Settings, Setup, load_settings, save_changes
from tests.support.programs import posix_only
from tests.support.records import invoke


def grow_to_8_gb(path):
    """The file is sparse, so it takes no room."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, 8 << 30)


def test_each_menu_saves_only_what_it_changed_even_among_the_setups(home):
    opened, toss, guest = load_settings(home), Setup(clock=30), Setup(first="guest")
    save_changes(home, opened, replace(opened, name="Zoë", setups={"host": toss}))
    save_changes(home, opened, replace(opened, muted=True, setups={"friend": guest}))
    assert load_settings(home) == Settings("Zoë", {"host": toss, "friend": guest}, muted=True)


def test_settings_that_powershell_wrote_are_read(tmp_path):
    (tmp_path / "settings.json").write_text('{"name": "Zoë"}', "utf-16")
    assert load_settings(tmp_path).name == "Zoë"


@posix_only
@pytest.mark.parametrize("command", ["id", "history", "play"])
def test_huge_settings_are_refused_and_left_as_they_are(home, command):
    grow_to_8_gb(file := home / "settings.json")
    with pytest.raises(Failure, match=r"settings\.json is larger than the limit of 1,000,000"):
        invoke(command)
    assert file.stat().st_size == 8 << 30


@posix_only
def test_huge_notes_or_a_huge_name_count_as_damaged(home):
    grow_to_8_gb(notes_file(record := home / "match.fleet"))
    players = Players(Store(home))
    players.named("Bo").identity()
    grow_to_8_gb(players.named("Bo").store.home / "name")
    assert (load_notes(record), players.named("BO").name) == (Notes(), "BO")
