"""Driving the full screen as a player does, and reading what it shows."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from rich.cells import cell_len
from textual.geometry import Region

from p2pfleet.start.plans import Options
from p2pfleet.ui.screen.app import FleetApp
from p2pfleet.ui.screen.widgets.grid import GridView
from tests.support.programs import PATIENCE


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self._painted = asyncio.Event()
        app.post_display_hook = self._painted.set

    @property
    def model(self):
        return self.app.sittings.model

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
        await self.until(
            lambda: type(self.app.screen).__name__ == name and self.app.screen.is_mounted
        )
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
        await self.reach("MenuScreen")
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

    async def our_turn(self):
        """False once the match is decided."""
        await self.until(lambda: self.model.our_turn or self.model.state.audit.victor)
        return self.model.our_turn


@asynccontextmanager
async def driving(home, start=None, size=(80, 24), effects=False, **options):
    """Nothing moves without `effects`, until the setting is changed."""
    app = FleetApp(Options(home, bind=ip_address("127.0.0.1"), **{"name": "Red", **options}), start)
    app.NOTIFICATION_TIMEOUT = 1e6  # or a toast could be gone before a slow test looks
    if not effects:
        app.animation_level = "none"
    async with app.run_test(size=size, notifications=True) as pilot:
        yield Driver(app, pilot)
