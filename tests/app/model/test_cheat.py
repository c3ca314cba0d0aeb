"""Trying to cheat, as a player does it from the menu."""

import pytest

from p2pfleet.cheat.ways import Way
from p2pfleet.model.grids import Mark
from p2pfleet.model.pages.cheat import AttemptPage, SaltPage, WaysPage
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet_protocol.game.fleet import Fleet
from tests.app.model.person import at
from tests.support.duel import squares
from tests.support.records import json_of


def arrange(red, cruiser, destroyer):
    red.page.draft.fleet = Fleet((squares(cruiser), squares(destroyer)))


def figures(red):
    return {one.label: one.content for one in red.page.scene().working.figures}


async def to_the_moment(red, way):
    red.press("cheat")
    red.press(way)
    await red.reach(AttemptPage)
    arrange(red, "A1 A2 A3", "C1 C2")
    if way is not Way.OVERLAP:
        red.press("lock")


@pytest.mark.parametrize("way", Way)
async def test_the_player_must_make_the_dishonest_move_and_is_then_caught(
    way, home, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with at(home) as red:
        await to_the_moment(red, way)
        if way is not Way.LIE:
            red.press("cheat")
            assert red.page.message.text.startswith("First move")
            assert not red.page.attempt.audit.over
            arrange(red, "E1 E2 E3", "D2 E2" if way is Way.OVERLAP else "B5 C5")
        red.press("cheat")
        assert (red.page.headline().tone, red.page.draft) == ("bad", None)
        footnote = red.page.footnote()
        red.press("record")
        await red.is_told("The record is in")
        red.press("check")
        assert (await red.reach(VerdictPage)).audit.verdict == "cheated"
        red.press("back")
        red.press("another")
        assert (await red.reach(WaysPage)).caught == {way}
    (found,) = json_of("verify", *tmp_path.glob("*.fleet"))
    assert footnote == f"Verdict: cheated. {found['summary']}"
    assert list(home.glob("**/*")) == []


@pytest.mark.parametrize("destroyer", ["A1 A2", "A2 B2"])
async def test_stacked_ships_are_marked_as_wrong_and_not_as_hit(destroyer, home):
    async with at(home) as red:
        await to_the_moment(red, Way.OVERLAP)
        arrange(red, "A1 A2 A3", destroyer)
        picture = red.page.picture()
        assert set(picture.chart.values()) == {Mark.SHIP}
        assert set(picture.wrong) == set(squares("A1 A2 A3")) & set(squares(destroyer))


@pytest.mark.parametrize("way", [Way.MOVE, Way.OVERLAP])
async def test_the_truth_is_offered_even_after_moving_the_ships(way, home):
    async with at(home) as red:
        await to_the_moment(red, way)
        arrange(red, "E1 E2 E3", "D2 E2")
        red.press("truth")
        audit = red.page.attempt.audit
        assert (audit.verdict, red.page.headline().tone) == ("fair", "good")
        assert audit.revealed("host") == red.page.fleet
        red.press("another")
        assert red.page.caught == set()


async def test_the_hash_follows_the_ships_and_the_locked_one_stays(home):
    async with at(home) as red:
        await to_the_moment(red, Way.SWAP)
        before = figures(red)
        red.page.handle(lambda draft: draft.move(1, 0))
        after = figures(red)
        assert before["= hash"] == before["Locked"] == after["Locked"] != after["= hash"]
        assert before["+ salt"] == after["+ salt"]


async def test_the_computer_finds_the_players_own_fleet_until_the_salt_is_added(home):
    async with at(home) as red:
        red.press("cheat")
        red.press(Way.LIE)
        arrange(red, "A1 A2 A3", "A2 B2")
        red.press("lock")
        assert "overlap" in red.page.message.text
        arrange(red, "B1 B2 B3", "D5 E5")
        sent = figures(red)["= hash"]
        red.press("salt")
        await red.reach(SaltPage)
        assert set(red.page.picture().ships) == set(squares("B1 B2 B3 D5 E5"))
        red.press("salt")
        assert (red.page.picture().ships, figures(red)["= hash"]) == ({}, sent)
