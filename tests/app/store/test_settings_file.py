"""What the menu remembers."""

import getpass
from dataclasses import replace

import msgspec
import pytest

from p2pfleet.store.settings import Settings, Setup, load_settings, save_settings
from p2pfleet_protocol.game.presets import CLASSIC
from tests.support.duel import SMALL

FIRST_RELEASE = '{"name": "Zoë", "level": "hard", "first": "toss", "open": true, "light": true}'


def loaded(folder, text, encoding="utf-8"):
    (folder / "settings.json").write_text(text, encoding)
    return load_settings(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_first_releases_file_loads_even_after_notepad(tmp_path, encoding):
    settings = loaded(tmp_path, FIRST_RELEASE, encoding)
    assert (settings.name, settings.level, settings.light) == ("Zoë", "hard", True)
    assert (settings.effects, settings.setup("host").clock, settings.watchers) == (
        True,
        None,
        False,
    )


@pytest.mark.parametrize("text", ['{"clock": 1}', '{"friend": "\\u001b[2J"}', "[", ""])
def test_a_file_that_no_form_could_have_written_means_the_defaults(tmp_path, text):
    assert loaded(tmp_path, text) == Settings()


def test_rules_that_only_the_first_release_allowed_cost_no_other_setting(tmp_path):
    save_settings(tmp_path, Settings("Zoë", {"host": Setup(replace(SMALL, shots=16))}))
    assert load_settings(tmp_path) == Settings("Zoë", {"host": Setup(CLASSIC)})


def test_the_one_setup_of_an_earlier_release_starts_off_every_way_to_play(tmp_path):
    stored = {"name": "Zoë", "rules": SMALL, "first": "guest", "clock": 30, "effects": True}
    settings = loaded(tmp_path, msgspec.json.encode(stored).decode())
    assert settings.setups == dict.fromkeys(
        ("computer", "friend", "host"), Setup(SMALL, "guest", 30)
    )


@pytest.mark.parametrize(
    ("seats", "people"),
    [("nobody", ()), ("guest", ("Mia",)), ("host", ("Ann",)), ("both", ("Ann", "Mia"))],
)
def test_hints_that_an_earlier_release_gave_to_a_seat_go_to_whoever_had_it(tmp_path, seats, people):
    stored = {"name": "Ann", "friend": "Mia", "hinted": seats}
    assert loaded(tmp_path, msgspec.json.encode(stored).decode()).get_hints == people


@pytest.mark.parametrize("error", [ImportError, KeyError, OSError])
def test_a_user_with_no_login_name_is_a_player(monkeypatch, error):
    def nameless():
        raise error

    monkeypatch.setattr(getpass, "getuser", nameless)
    assert Settings().player_name == "Player"


def test_dark_is_a_choice_only_in_a_file_from_after_the_first_release(tmp_path):
    assert loaded(tmp_path, FIRST_RELEASE.replace('"light": true', '"light": false')).light is None
    save_settings(tmp_path, Settings(light=False))
    assert load_settings(tmp_path).light is False
