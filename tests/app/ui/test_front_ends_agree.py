"""The full screen, plain mode and the browser offer and tell the same things."""

import asyncio
import re
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace

import aiohttp
import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.model.menu import Profile
from p2pfleet.records.history import read_history
from p2pfleet.start.plans import FriendPlan, Options, PlayPlan
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import load_settings
from p2pfleet.ui.plain.menu import choose_plan
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers
from tests.app.browser.sockets import running, words
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.records import IN_THE_CORNER, ONE_SHIP, keep, won_by


@asynccontextmanager
async def page(home, start=None, **options):
    async with aiohttp.ClientSession() as http, running(http, home, start, **options) as (_, tab):
        yield await (await tab.open()).until(lambda scene: scene.get("moment"))


async def test_all_menus_offer_the_same_lines_by_the_same_numbers(home):
    console = Typist(None)
    await choose_plan(console, Profile(Options(home)))
    async with driving(home) as driver:
        await driver.reach("MenuScreen")
        on_screen = dict(re.findall(r" ([\dF])  (\S.*?)  ", driver.text))
    async with page(home) as tab:
        in_page = {one["key"].upper(): one["label"] for one in tab.scene["blocks"][0]["buttons"]}
    in_lines = re.findall(r"\d\. ([^:\n]+)", console.text)
    assert in_page == on_screen
    assert in_lines[:11] == [on_screen[key] for key in "1234567890F"]


async def test_all_histories_name_a_cheat_and_their_key(home):
    keep(home, won_by(Seat.HOST)).write_bytes((VECTORS / "cheat-false-answer.fleet").read_bytes())
    (opponent,) = read_history(Store(home), None).opponents
    key, console = fingerprint(opponent.key)[:19], Typist("7", None)
    await choose_plan(console, Profile(Options(home)))
    async with driving(home, name=None) as driver:
        await driver.choose("History")
        await driver.reach("HistoryScreen")
        await driver.press("right")
        await driver.until(f"Key {key}. Cheated: 1.")
    async with page(home) as tab:
        await tab.wish("history")
        await tab.until("Replay")
    table = tab.scene["blocks"][0]
    facts = dict(zip(table["columns"], table["rows"][0], strict=True))
    assert (facts["Key"], facts["Cheated"]) == (key, "1")
    assert " ".join(facts.values()) in " ".join(console.text.split())


async def test_all_say_the_same_of_what_is_proved_and_label_a_hint(home):
    plan, proved = PlayPlan(ONE_SHIP, Seat.HOST, Level.EASY), "Both fleets are proved legal."
    console = Typist("keys", None)
    await console.sit(plan, home, fleet="random")
    assert proved in console.text
    async with driving(home, plan, fleet="random") as driver:
        await driver.until("Your turn")
        await driver.press("*")
        await driver.until("Hint, in %")
        await driver.press("#")
        await driver.until(proved)
    async with page(home, plan, fleet="random") as tab:
        await tab.has_turn()
        await tab.wish("hint")
        await tab.until("Hint, in %")
    assert (proved in words(tab.scene["tools"]), tab.board("aim")["caption"]) == (True, "")


async def test_each_offers_the_settings_that_it_obeys_and_keeps_a_name_on_leaving(home):
    console = Typist("8", "2", "Ann", "back", None, interactive=True)
    await choose_plan(console, Profile(Options(home)))
    assert (load_settings(home).name, "Effects" in console.text) == ("Ann", False)
    async with driving(home, name=None) as driver:
        await driver.choose("Settings")
        await driver.until("Colours")
        driver.app.screen.field("name").value = "Bo"
        await driver.press("escape")
        await driver.reach("MenuScreen")
    assert load_settings(home).name == "Bo"
    async with page(home) as tab:
        await tab.wish("settings")
        assert [one["label"] for one in tab.scene["blocks"][0]["fields"]][1:] == ["Effects"]
        await tab.wish("put name", text="Cy")
        await tab.wish("back")
    assert load_settings(home).name == "Cy"


@pytest.mark.parametrize("question", ["Clock", "Who starts", "Who may watch", "Who may join"])
async def test_both_host_forms_ask_the_same(home, question):
    console = Typist("host", "", interactive=True)
    await choose_plan(console, Profile(Options(home)))
    async with driving(home) as driver:
        await driver.choose("Host")
        await driver.until(question)
    assert question in console.text


@pytest.mark.parametrize("rules", [ONE_SHIP, replace(ONE_SHIP, answers=Answers.COUNT)])
async def test_both_tell_the_same_of_a_series_at_one_keyboard(home, tmp_path, monkeypatch, rules):
    """Blue wins twice, the second time in fewer shots: a personal best for the guest."""
    monkeypatch.setattr("p2pfleet.ui.plain.player.no_echo", nullcontext)
    monkeypatch.setattr("p2pfleet.ui.plain.sitting._REVIEW_WAIT", None)
    plan, fleet = FriendPlan(rules, Seat.HOST, "Blue"), "A1 across"
    matches = [["D4", "C1", "D3", "A1", "D2", "A2"], ["D4", "A1", "D3", "A2"]]
    for shots in matches:
        console = Typist(fleet, fleet, *shots, "no", interactive=True)
        await console.sit(plan, home, name="Red")
    for shots in matches:
        async with driving(tmp_path / "screen", plan) as driver:
            for _ in Seat:
                await driver.until(lambda: driver.app.sittings.model and driver.model.fleet_wanted)
                driver.model.set_fleet(IN_THE_CORNER)
                await asyncio.sleep(0.05)
            await driver.reach("BattleScreen")
            for shot in shots:
                await driver.our_turn()
                await driver.press(*shot.lower(), "enter")
            await driver.reach("ResultScreen")
            await driver.until(lambda: driver.model.ending.reviewed)
            await driver.until(driver.model.ending.lessons[0])  # drawn together with the news
            logged, shown = [line.text for line in driver.model.log], driver.text
    assert len(logged) > len(shots)
    assert [text for text in logged if text not in console.text] == []
    for news in (
        "Blue wins in 2 shots",
        "Blue: Your quickest win under custom 4x4 rules: 2 shots, down from 3.",
    ):
        assert (news in shown, news in console.text) == (True, True)
