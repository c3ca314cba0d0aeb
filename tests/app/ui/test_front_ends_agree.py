"""The full screen and plain mode, given the same match, offer and tell the same things."""

import asyncio
import re
from contextlib import nullcontext
from dataclasses import replace

import pytest

from p2pfleet.model.menu import Profile
from p2pfleet.start.plans import FriendPlan, Options
from p2pfleet.ui.plain.menu import choose_plan
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist
from tests.support.records import IN_THE_CORNER, ONE_SHIP


async def test_both_menus_offer_the_same_lines(home):
    console = Typist(None)
    await choose_plan(console, Profile(Options(home)))
    async with driving(home) as driver:
        await driver.reach("MenuScreen")
        on_screen = re.findall(r"\d  (\S.*?)  ", driver.text)
    in_lines = re.findall(r"\d\. ([^:\n]+)", console.text)
    assert len(on_screen) >= 9
    assert in_lines[: len(on_screen)] == on_screen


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
            await driver.until(lambda: "…" not in driver.text)
            logged, shown = [line.text for line in driver.model.log], driver.text
    assert len(logged) > len(shots)
    assert [text for text in logged if text not in console.text] == []
    for news in ("Blue wins in 2 shots", "Blue: Your quickest win yet: 2 shots, down from 3."):
        assert (news in shown, news in console.text) == (True, True)
