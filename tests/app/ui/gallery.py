"""`python -m tests.app.ui.gallery FOLDER [PALETTE]` photographs every screen, at two sizes."""

import asyncio
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet.model.match import launch
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.start.plans import FriendPlan, HostPlan, PlayPlan
from p2pfleet.ui.screen import base_app
from p2pfleet.ui.screen.palette import PALETTES
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.squares import square_name
from tests.app.ui.camera import photograph
from tests.app.ui.driving import driving
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST


async def fire(driver, turns, level=Level.MEDIUM):
    player = ComputerPlayer(level, Random(0))
    for _ in range(turns):
        if not await driver.our_turn():
            return
        table = driver.state
        salvo = await player.shoot(
            table.knowledge(driver.match.keyboard.seat), table.battle.allowance
        )
        for character in ",".join(map(square_name, salvo)):
            driver.app.screen.take_character(character)
        driver.app.screen.action_fire()
    await driver.our_turn()


async def network_match(home, size, shoot):
    async with driving(home / "red", HostPlan(CLASSIC, None, "204718", 0, 60), size) as red:
        await red.reach("LobbyPage")
        await shoot("host", red)
        async with driving(home / "blue", None, size, name="Blue") as blue:
            await blue.choose("Join")
            await blue.until("Red")
            await blue.press("enter", *"204717", "enter")
            await blue.until("is wrong")
            await shoot("join", blue)
            await blue.press(*"204718", "enter")
            await blue.reach("PlacingPage")
            await blue.press("enter")
            await red.until("is ready")
            await shoot("placing", red)
            await red.press("enter")
            await asyncio.gather(red.reach("BattlePage"), blue.reach("BattlePage"))
            playing = asyncio.ensure_future(fire(blue, 100))
            await fire(red, 24, Level.HARD)
            await blue.press("/", *"You'll never find the last one", "enter")
            await red.until("never find")
            await red.press("down", "right")
            await shoot("battle", red)
            await red.press("?")
            await shoot("help", red)
            await red.press("escape", "ctrl+r")
            await shoot("resign", red)
            await red.press("n", "#")
            await shoot("proofs", red)
            await red.press("escape")
            await red.reach("BattlePage")
            await asyncio.gather(fire(red, 100, Level.HARD), playing)
            await blue.reach("ResultPage")
            await blue.press("r")
            await red.until("offers a rematch")
            await shoot("result", red)


async def other_screens(home, size, shoot):
    large = replace(CLASSIC, rows=26, columns=26, ships=name_ships([9, 8, 7, *[5, 4, 3] * 4]))
    for name, rules, turns in (
        ("russian", PRESETS["russian"], 25),
        ("count", PRESETS["salvo-advanced"], 7),
        ("large", large, 12),
    ):
        async with driving(home / "red", PlayPlan(rules, HOST, Level.MEDIUM), size) as red:
            await red.reach("PlacingPage")
            await red.press("enter")
            await red.reach("BattlePage")
            await fire(red, turns)
            await red.press(*(["+", "left", "+", "+", "up", "space"] if name == "count" else []))
            await shoot(name, red)
            if name != "large":
                await red.press("*")
                await red.until(lambda: red.shows("in %"))
                await shoot(f"{name}-hint", red)
    plan = FriendPlan(PRESETS["quick"], HOST, "Blue", hinted=frozenset({GUEST}))
    async with driving(home / "red", plan, size) as both:
        for name in "Red", "Blue":
            await both.until(f"Pass the keyboard to {name}")
            await shoot("handover", both)
            await both.press("space")
            await both.reach("PlacingPage")
            await both.press("enter")
        await both.reach("BattlePage")
        await fire(both, 9)
        await both.until("Blue fires here")
        await shoot("friend", both)
        await fire(both, 100)
        await both.reach("ResultPage")
        await shoot("friend-result", both)
    async with driving(home / "red", None, size) as red:
        await shoot("menu", red)
        for name in "Play the computer", "Two", "Resume", "History":
            await red.choose(name)
            await asyncio.sleep(1)
            await shoot(name.split()[0].lower(), red)
            await red.press("escape")
            await red.reach("MenuPage")
        model = ReplayModel(audit((VECTORS / "cheat-liar-wins.fleet").read_bytes()), home)
        red.navigation.open(ReplayPage(red.navigation, model))
        await red.press("l")
        await asyncio.sleep(1)
        await shoot("replay", red)


async def take(folder, palette="night"):
    launch.COMPUTER_PAUSE = 0
    base_app.palette_for = lambda *_: PALETTES[palette]
    for size in (80, 24), (140, 40):

        async def shoot(name, driver, size=size):
            await driver.pilot.pause(0.1)
            photograph(driver).save(Path(folder) / f"{name}-{size[0]}.png")

        with tempfile.TemporaryDirectory() as home:
            for scenes in network_match, other_screens:
                await scenes(Path(home), size, shoot)


if __name__ == "__main__":
    asyncio.run(take(*sys.argv[1:]))
