"""The menu and the screens that it leads to."""

import asyncio
import secrets
import subprocess
import sys

import pytest
from textual import constants
from textual.widget import Widget

from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import FriendPlan, HostPlan, JoinPlan, PlayPlan
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import Settings, save_settings
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC
from tests.app.ui.driving import driving
from tests.support.duel import HOST, SMALL
from tests.support.records import keep, won_by


async def test_rules_are_described_adjusted_and_remembered_with_the_name(home):
    async with driving(home, name=None) as red:
        await red.press("enter")
        await red.reach("FormScreen")
        await red.press("left")
        assert red.shows("‹ russian ›")
        assert red.shows("Ships may not touch")
        await red.press("down", *"3x3")
        assert red.shows("4 to 26 rows")
        await red.press("enter", "ctrl+u", *"12x9", *["up"] * 5, *"Zoë", "enter")
        await red.reach("PlacingScreen")
        assert red.shows("Zoë vs Computer (medium) · custom 12x9")
    async with driving(home, name=None) as red:
        await red.press("2")
        await red.reach("FormScreen")
        await red.press("escape")
        await red.until("Zoë")
        await red.press("1")
        await red.reach("FormScreen")
        assert [red.shows(words) for words in ("Clock", "12x9", "‹ custom ›", "keep apart")] == [
            True
        ] * 4


@pytest.mark.discovery
async def test_every_screen_of_the_menu_has_help_and_a_way_back(home):
    async with driving(home) as red:
        screens = ["Form", "Form", "Join", "Form", "Projector", "Resume", "History", "Settings"]
        for key, screen in enumerate(screens, 1):
            await red.press(str(key))
            await red.reach(f"{screen}Screen")
            await red.press("?")
            await red.until("ctrl+q quit")
            await red.press("escape", "escape")
            await red.reach("MenuScreen")
        await red.choose("How to play")
        await red.until("These are classic rules")
        await red.press("left", "left")
        await red.until("the liar loses")


def test_the_first_frame_waits_for_no_heavy_library():
    script = "import sys, p2pfleet.cli.commands.menu, p2pfleet.ui.screen.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "textual" in loaded
    assert not {"cryptography", "nacl", "numpy", "zeroconf"} & set(loaded)


@pytest.mark.parametrize(
    ("label", "keys", "plan"),
    [
        ("Play", ["up", "right"], PlayPlan(CLASSIC, None, Level.MEDIUM, clock=5)),
        (
            "Two",
            [*"Bo ", "down", "left", "down", "right"],
            FriendPlan(CLASSIC, HOST, "Bo", hinted=frozenset(Seat)),
        ),
        (
            "Host",
            ["up", "left", "up", "up", "right", "up", "right"],
            HostPlan(CLASSIC, None, None, clock=600, watchers=True),
        ),
    ],
    ids=["play", "friend", "host"],
)
async def test_a_form_gives_its_plan_and_remembers_it(home, label, keys, plan):
    for pressed in (keys, []):
        async with driving(home) as red:
            red.app.begin = (begun := []).append
            await red.choose(label)
            await red.until("Who starts")
            await red.press(*pressed, "enter")
            assert begun == [plan]


async def test_a_friend_needs_a_name(home):
    async with driving(home) as red:
        await red.choose("Two at one keyboard")
        await red.until("Who starts")
        await red.press("down", "enter")
        await red.until("Type your friend's name")
        assert (red.app.focused.id, red.app.sittings.model) == ("friend", None)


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
        red.app.profile.remember(effects=True)
        red.app.apply_settings()
        assert not red.app.effects


async def test_the_menu_the_bar_of_keys_and_the_tabs_take_clicks(home):
    async with driving(home) as red:
        await red.click_on("Host a game")
        await red.reach("FormScreen")
        await red.click_on("esc back")
        await red.reach("MenuScreen")
        await red.click_on("? help")
        await red.click_on("Fairness")
        await red.until("the liar loses")


async def test_the_menu_leads_with_an_unfinished_match_until_it_is_discarded(home):
    async with driving(home) as red:
        assert not red.shows("Continue")
        await red.press("1", "enter")
        await red.reach("PlacingScreen")
        await red.press("enter", "enter")
        await red.until("You fired at E5")
        await red.press("escape", "y")
        await red.until("vs Computer (medium), ")
        await red.press("enter")
        await red.until("You fired at E5")
        await red.press("escape", "y")
        await red.choose("Resume")
        await red.until("vs Computer (medium), classic")
        await red.press("delete", "y")
        await red.until("no unfinished match")
        await red.press("escape")
        await red.reach("MenuScreen")
        assert not red.shows("Continue")
    assert red.app.sittings.outcome is None  # or leaving would say how to resume it
    assert len(Store(home).record_files()) == 1


async def test_the_menu_does_not_lead_with_a_match_that_is_open_elsewhere(home):
    async with driving(home, PlayPlan(SMALL, HOST, Level.EASY)) as red:
        await red.reach("PlacingScreen")
        async with driving(home) as other:
            await other.until(lambda: other.shows("History") and not other.shows("Continue"))
            await other.press("enter")
            await other.reach("FormScreen")


@pytest.mark.discovery
async def test_a_guest_picks_a_game_retypes_a_wrong_code_chats_and_leaves(home):
    name = f"[b]{secrets.token_hex(4)}"
    async with driving(home / "red", HostPlan(SMALL, HOST, "204718", 0), name=name) as red:
        await red.until("--code 204-718")
        async with driving(home / "blue", name="Blue") as blue:
            await blue.press("3")
            await blue.until(name)
            await blue.press("enter", *"204717", "enter")
            await blue.until("That code is wrong")
            await red.until("1 try with a wrong code")
            await blue.press(*"204 718", "enter")
            await blue.reach("PlacingScreen")
            await blue.press("/", *"[/x] rs?", "enter", "enter")
            await red.until('Blue said: "[/x] rs?"')
            await red.until("Blue is ready")
            assert red.shows("You have not played Blue before")
            assert red.shows("● connected")
            await blue.reach("BattleScreen")
            await blue.press("escape", "y")
            await red.until("they left")


async def test_a_join_from_the_command_line_that_fails_ends_the_program_with_the_reason(home):
    async with driving(home, JoinPlan((("127.0.0.1", 9),)), timeout=0.3) as blue:
        await blue.until(lambda: blue.app.sittings.outcome)
    assert "127.0.0.1, UDP port 9" in blue.app.sittings.outcome.failure.sentence


async def test_work_that_ends_while_its_screen_is_being_taken_down_draws_nothing(home):
    going, drawn = asyncio.Event(), []

    class SlowToGo(Widget):
        async def on_unmount(self):
            going.set()
            await asyncio.sleep(0.01)

    async def work():
        await going.wait()
        drawn.append(True)

    async with driving(home) as red:
        await red.reach("MenuScreen")
        await red.app.screen.mount(SlowToGo())
        red.app.screen.run_worker(work())
        await red.choose("Settings")
        await red.reach("SettingsScreen")
    assert (going.is_set(), drawn) == (True, [])


async def test_the_menu_shows_who_is_playing_and_switches_in_two_keys(home):
    keep(home, won_by(HOST))
    save_settings(home, Settings("Ann"))
    async with driving(home, name=None) as ann:
        await ann.until(lambda: ann.lines[0].strip().endswith("Ann"))
        await ann.press("1")
        await ann.reach("FormScreen")
        assert not ann.shows("Your name")  # which a child would type over
        await ann.press("escape")
        await ann.reach("MenuScreen")
        await ann.press("p")
        await ann.reach("PlayersScreen")
        await ann.press(*"Kid", "enter")
        await ann.until(lambda: ann.lines[0].strip().endswith("Kid"))
    async with driving(home, name=None) as kid:
        await kid.choose("History")
        await kid.until("No match has been played yet")
        await kid.press("escape")
        await kid.reach("MenuScreen")
        await kid.press("p", "1")
        await kid.until(lambda: kid.lines[0].strip().endswith("Ann"))
