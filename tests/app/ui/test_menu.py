"""The menu and the screens that it leads to."""

import secrets
import subprocess
import sys

import pytest
from textual import constants, events

from p2pfleet.start.plans import HostPlan
from p2pfleet.store.settings import Settings, save_settings
from tests.app.model.person import at
from tests.app.ui.driving import driving, plan
from tests.support.duel import HOST, SMALL


async def test_a_form_takes_arrows_and_typing_and_explains_each_row(home):
    async with driving(home) as red:
        await red.press("enter")
        await red.reach("FormPage")
        await red.press("left")
        assert red.shows("‹ russian ›")
        assert red.shows("Ships may not touch")
        await red.press("down", *"3x3")
        assert red.shows("4 to 26 rows")
        await red.press("enter", "ctrl+u", *"12x9", "enter")
        await red.until("Red vs Computer (medium) · custom 12x9")


@pytest.mark.discovery
async def test_every_screen_of_the_menu_has_help_and_a_way_back(home):
    async with driving(home) as red:
        screens = ["Form", "Form", "Join", "Form", "Projector", "Resume", "History", "Form"]
        for key, screen in enumerate(screens, 1):
            await red.press(str(key))
            await red.reach(f"{screen}Page")
            await red.press("?")
            await red.until("ctrl+q quit")
            await red.press("escape", "escape")
            await red.reach("MenuPage")
        await red.choose("How to play")
        await red.until("These are classic rules")
        await red.press("left", "left")
        await red.until("the liar loses")


def test_the_first_frame_waits_for_no_heavy_library():
    script = "import sys, p2pfleet.cli.commands.menu, p2pfleet.ui.screen.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "textual" in loaded
    assert not {"cryptography", "nacl", "numpy", "zeroconf"} & set(loaded)


async def test_a_refusal_moves_the_focus_to_its_field(home):
    async with driving(home) as red:
        await red.choose("Two at one keyboard")
        await red.until("Who starts")
        await red.press("down", "enter")
        await red.until("Type your friend's name")
        assert red.app.focused.id == "friend"


async def test_settings_take_effect_at_once_and_last(home):
    async with driving(home, effects=True) as red:
        await red.choose("Settings")
        await red.until("Splashes")
        assert (red.app.effects, red.app.palette.dark) == (True, True)
        await red.press("right", "up", "left")
        assert (red.app.effects, red.app.palette.dark) == (False, False)
    async with driving(home, effects=True) as red:
        assert (red.app.effects, red.app.palette.dark) == (False, False)


async def test_textual_animations_none_overrules_the_setting(home, monkeypatch):
    monkeypatch.setattr(constants, "TEXTUAL_ANIMATIONS", "none")  # read once, at import
    async with driving(home, effects=True) as red:
        red.navigation.profile.remember(effects=True)
        red.app.apply_settings()
        assert not red.app.effects


async def test_the_menu_the_bar_of_keys_and_the_tabs_take_clicks(home):
    async with driving(home) as red:
        await red.click_on("Host a game")
        await red.reach("FormPage")
        await red.click_on("esc back")
        await red.reach("MenuPage")
        await red.click_on("? help")
        await red.click_on("Fairness")
        await red.until("the liar loses")


async def test_enter_continues_an_unfinished_match_and_delete_discards_it(home):
    async with at(home, plan(), fleet="random") as before:
        await before.fire("b2")
    async with driving(home) as red:
        await red.until("vs Computer (easy), ")
        await red.press("enter")
        await red.until("You fired at B2")
        await red.press("escape", "y")
        await red.choose("Resume")
        await red.until("Unfinished matches")
        await red.press("delete", "y")
        await red.until("no unfinished match")


@pytest.mark.discovery
async def test_a_guest_picks_a_game_retypes_a_wrong_code_and_chats(home):
    name = f"[b]{secrets.token_hex(4)}"
    async with (
        at(home / "red", HostPlan(SMALL, HOST, "204718", 0, 30, True), name=name) as red,
        driving(home / "blue", name="Blue") as blue,
    ):
        await blue.press("3")
        await blue.until(f"{name} custom 4x4, code, 30 s, watchers")
        await blue.press("enter", *"204717", "enter")
        await blue.until("That code is wrong")
        await blue.press(*"204 718", "enter")
        await blue.reach("PlacingPage")
        await blue.press("/", *"[/x] rs?", "enter")
        await red.is_told('Blue said: "[/x] rs?"')
        assert blue.shows("● connected")
        red.press("leave", answer=True)
        await blue.until("they left")


@pytest.mark.discovery
async def test_a_name_that_is_typed_at_the_list_of_games_goes_to_the_address(home):
    async with at(home / "red", HostPlan(SMALL, HOST, None, 0)), driving(home) as blue:
        await blue.choose("Join a game")
        await blue.until("Red custom 4x4, open")
        await blue.press(*"amy")
        assert blue.app.screen.field("address").value == "amy"


async def test_the_menu_shows_who_is_playing_and_switches_in_two_keys(home):
    save_settings(home, Settings("Ann"))
    async with driving(home, name=None) as ann:
        await ann.until(lambda: ann.lines[0].strip().endswith("Ann"))
        await ann.press("p")
        await ann.reach("PlayersPage")
        await ann.press(*"Kid", "enter")
        await ann.until(lambda: ann.lines[0].strip().endswith("Kid"))
        await ann.press("p", "1")
        await ann.until(lambda: ann.lines[0].strip().endswith("Ann"))


def burst(driver, *keys):
    """Send keys as a slow connection delivers them: all before any has been handled."""
    for key in keys:
        typed = isinstance(key, str)
        driver.app.post_message(events.Key(key, key if len(key) == 1 else None) if typed else key)


async def test_keys_that_come_all_at_once_act_in_the_order_typed(home):
    async with driving(home) as red:
        await red.reach("MenuPage")
        burst(red, "enter", "escape", "4", *"Bx", "backspace", *"ob", "down", "down", "right")
        burst(red, "down", "down", "down", *"8x9", "enter")
        await red.until("Red vs Bob · custom 8x9")
        assert red.state.audit.offer.first is HOST


@pytest.mark.discovery
async def test_an_address_that_is_pasted_at_the_list_of_games_is_joined(home):
    async with driving(home) as red:
        await red.reach("MenuPage")
        burst(red, "3", events.Paste("127.0.0.1:9\n"), "enter")
        await red.until("127.0.0.1, UDP port 9")
