"""Folders that release 0.3.0 made. Their files are frozen: never edit them.

Ann's folder is shared with Bo and with Zoë, who was renamed from Kid. Ann has an unfinished match
against Bo's phone, and Zoë one against the computer. Ann organises a tournament in `cup`, in which
Zoë has beaten Bo, and Bo is playing Di, who has a folder of her own. `printed.json` holds what that
release printed, and what the phone's page remembered. The cache is left out, since it holds paths.
"""

import asyncio
import json
import os
import shutil
from pathlib import Path

import aiohttp
import pytest

from p2pfleet.store.settings import Setup, load_settings
from p2pfleet_protocol.game.presets import PRESETS
from tests.app.ui.browser.tab import Tab
from tests.support.duel import NEW_YEAR
from tests.support.programs import Program, every_square
from tests.support.records import invoke, json_of

FROZEN = Path(__file__).with_name("release-0.3.0")
PRINTED = json.loads((FROZEN / "printed.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def ann(home):
    """Git keeps no file times, so they are set again in the order that the records had."""
    shutil.copytree(FROZEN / "ann", home)
    for order, name in enumerate(PRINTED["records"]):
        os.utime(home / "records" / name, (NEW_YEAR + order,) * 2)


def limited_to(then, now):
    """Return `now` without the JSON keys that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: limited_to(then[key], now[key]) for key in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(limited_to, then, now))
    return now


@pytest.mark.parametrize("name", PRINTED["players"])
def test_each_player_has_the_key_and_the_history_that_they_had(name):
    then, now = PRINTED["players"][name], json_of("history", "--player", name)
    for match in now["matches"]:
        match["file"] = Path(match["file"]).name
    for old, new in zip(then["history"]["opponents"], now["opponents"], strict=True):
        new["mistakes"] = old["mistakes"]  # an estimate, which a release may improve
    assert limited_to(then["history"], now) == then["history"]
    told = invoke("id", "--player", name).stdout
    assert told.startswith(f"Name: {name}\nKey: {then['key']}\n")
    assert told.endswith("Players: Ann, Bo, Zoë\n")


def test_the_settings_are_as_they_were(home):
    invoke("id")
    settings = load_settings(home)
    assert (settings.name, settings.player, settings.friend) == ("Ann", "Zoë", "Bo")
    assert (settings.level, settings.light, settings.muted) == ("hard", True, True)
    assert settings.get_hints == ("Bo",)
    assert settings.setups == {"host": Setup(PRESETS["salvo"], "guest", 45)}


def test_the_renamed_players_match_against_the_computer_ends_fair(command):
    shots = "\n".join(square for square in every_square(4, 4) if square != "B2")
    assert command("resume", "d6cd", "--player", "Zoë", stdin=shots).code == 0
    assert json_of("history", "--player", "Zoë")["matches"][0]["verdict"] == "fair"


@pytest.mark.discovery  # it needs the port that it had
async def test_the_same_page_on_the_phone_plays_the_match_to_its_end():
    host = Program("resume", "d1ed", stdin=None)
    host.expect("Waiting for Bo's phone")
    async with aiohttp.ClientSession() as http:
        phone = await Tab(http, PRINTED["phone"]["origin"], PRINTED["phone"]["keys"]).open()
        host.type("D1\nC2\n")
        await phone.fire("D3")
        await phone.at("result")
        host.process.stdin.close()
        assert await asyncio.to_thread(host.finish) == 0
    (found,) = json_of("verify", "d1ed")
    shots = [square for turn in found["turns"] for square in turn["squares"]]
    assert (found["winner"], shots) == ("host", ["C1", "D4", "D1", "D3", "C2"])


@pytest.mark.discovery  # it needs the port that it had
def test_the_tournament_has_the_table_that_it_had_and_goes_on_to_a_champion(tmp_path):
    cup, di = (shutil.copytree(FROZEN / name, tmp_path / name) for name in ("cup", "di"))
    then = PRINTED["standings"]
    assert limited_to(then, json_of("standings", cup)) == then
    (begun,) = json_of("verify", cup / "match-002.fleet")
    organiser = Program("tournament", cup, stdin=None)
    organiser.expect("123-456")
    places = {"7ab6": None, "b43f": None, "2b27": di}
    players = [Program("resume", at, "--auto", "easy", home=places[at]) for at in places]
    assert [program.finish() for program in (organiser, *players)] == [0] * 4
    now = json_of("standings", cup)
    assert (now["champion"] in ("Zoë", "Bo", "Di"), now["damaged"]) == (True, [])
    assert limited_to(then["matches"][0], now["matches"][0]) == then["matches"][0]
    assert {match["basis"] for match in now["matches"]} == {"play"}
    (ended,) = json_of("verify", cup / "match-002.fleet")
    assert (ended["match"], ended["turns"][:2]) == (begun["match"], begun["turns"])
