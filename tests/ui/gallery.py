"""Pictures of the screens, as the program draws them.

`python -m tests.ui.gallery FOLDER` takes every screen at two sizes.
`python -m tests.ui.gallery docs/battle.png` takes the one in the README.
"""

import asyncio
import html
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright
from rich.cells import cell_len

from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet.start.plans import HostPlan, PlayPlan
from p2pfleet.ui.screen import sitting
from p2pfleet.ui.screen.screens.replay import ReplayScreen
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.squares import square_name
from tests.fairplay.make_vectors import VECTORS
from tests.support.duel import HOST
from tests.ui.driving import driving

_STYLE = """
body { margin: 0 } main { display: inline-block; font: 15px/18px 'DejaVu Sans Mono', monospace }
div { display: flex; height: 18px } span { flex: none; white-space: pre; text-align: center }
"""
# Block elements fill their cell in a terminal, whatever the font would do.
_BLOCKS = {"█": "0 0/100% 100%", "▀": "0 0/100% 50%", "▄": "0 100%/100% 50%"}
_BLOCKS |= {"▌": "0 0/50% 100%", "▐": "100% 0/50% 100%"}


def _cell(character, style):
    ink, paper = (colour.get_truecolor().hex for colour in (style.color, style.bgcolor))
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    css = f"width:{9 * cell_len(character)}px;color:{ink};background:"
    if character in _BLOCKS:
        css += f"linear-gradient({ink},{ink}) {_BLOCKS[character]} no-repeat {paper}"
        return f'<span style="{css}"></span>'
    css += paper + ";font-weight:bold" * bool(style.bold)
    css += ";text-decoration:line-through" * bool(style.strike)
    css += ";text-decoration:underline" * bool(style.underline)
    return f'<span style="{css}">{html.escape(character)}</span>'


def page(app):
    base = app.screen.rich_style
    rows = (
        "".join(_cell(c, base + segment.style) for segment in strip for c in segment.text)
        for strip in app.screen._compositor.render_strips()
    )
    return f"<style>{_STYLE}</style><main>{''.join(f'<div>{row}</div>' for row in rows)}</main>"


async def fire(driver, turns, level=Level.MEDIUM):
    player = ComputerPlayer(level, Random(0))
    for _ in range(turns):
        if not await driver.our_turn():
            return
        table = driver.live.table
        salvo = await player.shoot(table.knowledge(table.seat), table.battle.allowance)
        for character in ",".join(map(square_name, salvo)):
            driver.app.screen.take_character(character)
        await driver.press("enter")
    await driver.our_turn()


async def network_match(home, size, shoot):
    async with driving(home / "red", HostPlan(CLASSIC, None, "204718", 0), size) as red:
        await red.reach("LobbyScreen")
        await shoot("host", red)
        async with driving(home / "blue", None, size, name="Blue") as blue:
            await blue.press("3")
            await blue.until("Red")
            await blue.press("enter", *"204717", "enter")
            await blue.until("is wrong")
            await shoot("join", blue)
            await blue.press(*"204718", "enter")
            await blue.reach("PlacingScreen")
            await blue.press("enter")
            await red.until("is ready")
            await shoot("placing", red)
            await red.press("enter")
            await asyncio.gather(red.reach("BattleScreen"), blue.reach("BattleScreen"))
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
            await red.press("n")
            await asyncio.gather(fire(red, 100, Level.HARD), playing)
            await blue.reach("ResultScreen")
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
            await red.reach("PlacingScreen")
            await red.press("enter")
            await red.reach("BattleScreen")
            await fire(red, turns)
            await red.press(*(["+", "left", "+", "+", "up", "space"] if name == "count" else []))
            await shoot(name, red)
            if name == "russian":
                await red.press("ctrl+t", "*")
                await red.until(lambda: red.app.screen._odds[1])
                await shoot("hint-light", red)
                await red.press("ctrl+t")
    async with driving(home / "red", None, size) as red:
        await shoot("menu", red)
        for key, name in (("1", "setup"), ("4", "resume"), ("5", "history")):
            await red.press(key)
            await asyncio.sleep(1)
            await shoot(name, red)
            await red.press("escape")
            await red.reach("MenuScreen")
        await red.app.push_screen(
            ReplayScreen(audit((VECTORS / "cheat-liar-wins.fleet").read_bytes()))
        )
        await red.press("l")
        await red.until("accuracy")
        await shoot("replay", red)


async def take(target):
    pages, readme = {}, target.suffix == ".png"
    sitting.COMPUTER_PAUSE = 0
    for size in [(124, 43)] if readme else [(80, 24), (140, 45)]:

        async def shoot(name, driver, size=size):
            await driver.pilot.pause(0.1)
            pages[target / f"{name}-{size[0]}.png"] = page(driver.app)

        with tempfile.TemporaryDirectory() as home:
            for scenes in [network_match] if readme else [network_match, other_screens]:
                await scenes(Path(home), size, shoot)
    return {target: pages[target / "battle-124.png"]} if readme else pages


if __name__ == "__main__":
    taken = asyncio.run(take(Path(sys.argv[1])))
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for path, content in taken.items():
            tab.set_content(content)
            tab.locator("main").screenshot(path=path)
