"""Driving the full screen as a player does, and reading what it shows."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, suppress

from rich.cells import cell_len
from textual.geometry import Region

from p2pfleet.computer.levels import Level
from p2pfleet.play.events import Seated
from p2pfleet.start.plans import HostPlan, PlayPlan
from p2pfleet.ui.screen.app import FleetApp
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet_protocol.game.squares import square_name
from tests.app.model.person import FLEET, AtNavigation, at, options
from tests.support.duel import GUEST, HOST, SMALL
from tests.support.programs import PATIENCE
from tests.support.states import state_of


class Driver(AtNavigation):
    def __init__(self, app, pilot):
        self.app, self.pilot, self.navigation = app, pilot, app.navigation
        self._painted = asyncio.Event()
        app.post_display_hook = self._painted.set

    @property
    def strips(self):
        """Textual's only public picture of a screen is an SVG, too slow to poll."""
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    def shows(self, words):
        """Even where they are wrapped."""
        return words in " ".join(self.text.replace("│", " ").split())

    async def until(self, condition):
        """`condition` is a function, or words to wait for."""
        deadline = time.monotonic() + PATIENCE
        while not (self.shows(condition) if isinstance(condition, str) else condition()):
            assert time.monotonic() < deadline, f"gave up waiting for {condition}\n{self.text}"
            self._painted.clear()
            await asyncio.sleep(0.02)
            if isinstance(condition, str):  # reading a screen costs as much as painting it
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._painted.wait(), 1)

    async def reach(self, name):
        """Wait for the screen of a page whose class, or one of its bases, has that name."""

        def there():
            kinds = type(getattr(self.app.screen, "page", None)).__mro__
            return name in (kind.__name__ for kind in kinds) and self.app.screen.is_mounted

        await self.until(there)
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def click_on(self, words):
        """Click the last place where the screen shows them."""
        await self.until(lambda: words in self.text)
        y, line = [(y, line) for y, line in enumerate(self.lines) if words in line][-1]
        await self.pilot.click(offset=(cell_len(line[: line.index(words)]), y))

    async def choose(self, label):
        """A line of the menu, by its number."""
        await self.reach("MenuPage")
        await self.press(re.search(rf"(\d)  {label}", self.text)[1])

    async def click(self, square, sea="#theirs", button=1):
        widget = self.app.screen.query_one(sea, GridView)
        await self.pilot.click(widget, widget.offset_of(square), button=button)

    def glyph(self, square, sea="#theirs"):
        """The three characters at the middle of a square."""
        widget = self.app.screen.query_one(sea, GridView)
        x, y = widget.offset_of(square)
        left, top = widget.region.offset
        assert self.app.screen.get_widget_at(left + x, top + y)[0] is widget
        return widget.render_lines(Region(x - 1, y, 3, 1))[0].text


@asynccontextmanager
async def driving(home, first=None, size=(80, 24), effects=False, **more):
    """Nothing moves without `effects`, until the setting is changed."""
    app = FleetApp(options(home, **more), first)
    app.NOTIFICATION_TIMEOUT = 1e6  # or a toast could be gone before a slow test looks
    if not effects:
        app.animation_level = "none"
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield Driver(app, pilot)
    await app.navigation.stop_work()


def plan(rules=SMALL, first=HOST):
    return PlayPlan(rules, first, Level.EASY)


async def to_battle(red):
    await red.reach("PlacingPage")
    await red.press("enter")
    await red.reach("BattlePage")
    await red.our_turn()


async def fire_at(red, salvo):
    turns = len(red.state.battle.turns)
    await red.press(*"".join(map(square_name, salvo)), "enter")
    await red.until(lambda: len(red.state.battle.turns) > turns)
    await red.our_turn()
    await red.pilot.pause()


@asynccontextmanager
async def seated_at(home, match, **fields):
    """The host's screens for a match that no runner plays on."""
    async with driving(home, HostPlan(SMALL, GUEST, None, 0)) as red:
        await red.reach("LobbyPage")
        red.sitting.show(Seated(state_of(HOST, match, **fields), resumed=True))
        await red.until("Red vs Blue")
        yield red


@asynccontextmanager
async def against_a_person(home, plan):
    """Yields Red, who hosts on the full screen, and Blue, who has no screen and has placed."""
    async with driving(home / "red", plan, fleet=FLEET) as red:
        await red.reach("LobbyPage")
        async with at(home / "blue", red.invitation, name="Blue", fleet=FLEET) as blue:
            await red.reach("BattlePage")
            await red.our_turn()
            yield red, blue
