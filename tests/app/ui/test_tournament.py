"""A tournament in the full screen: its organiser, and a player."""

import re

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.start.invitations import parse_invitation
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist, organiser


@pytest.mark.discovery
async def test_from_the_menu_to_a_champion_by_a_ruling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with driving(tmp_path / "olga", name="Olga") as desk:
        await desk.choose("Run a tournament")
        await desk.reach("FormPage")
        await desk.press("enter")
        await desk.until("0 players are here")
        plan = parse_invitation(re.search(r"p2pfleet join \S+ --code \S+", desk.text)[0])
        await desk.press("s")
        await desk.until("needs at least two players")
        bo = Typist().sit(plan, tmp_path / "bo", "Bo", auto=Level.EASY)
        async with driving(tmp_path / "ann", plan, name="[b]Ann") as ann:
            await ann.until("Waiting for Olga to start")
            await desk.until("2 players are here")
            await desk.press("s")
            await ann.until("Round 1 of 1: you play Bo")
            await desk.until("for [b]Ann to place")
            await desk.press("r", "enter")
            await desk.click_on("Award match 1 to [b]Ann")
            await desk.until("The table marks it as your ruling")
            await desk.press("y")
            await ann.until("You are the champion")
            assert ann.shows("1 [b]Ann 1 1 W*")
            await desk.until("[b]Ann is the champion")
            await ann.press("escape")
        assert (await bo).tournament.champion.name == "[b]Ann"
    assert len(list(tmp_path.glob("tournament-*/tournament.html"))) == 1


async def test_a_help_that_is_open_gives_way_to_the_next_match(home):
    async with organiser(home / "olga") as (olga, plan), driving(home / "ann", plan) as ann:
        bo = Typist()
        sitting = bo.sit(plan, home / "bo", "Bo")
        await ann.until("Waiting for Olga to start")
        await bo.expect("Waiting for Olga to start")
        await ann.press("?")
        await ann.reach("HelpPage")
        olga.type("start")
        await ann.reach("PlacingPage")
        bo.type(None)
        await sitting
