"""`--browser`: opens the page, and says in the terminal where it is."""

import os
import sys
import webbrowser
from contextlib import suppress

from p2pfleet.model.navigation import Navigation, Start
from p2pfleet.start.plans import Options
from p2pfleet.system.background import in_background
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.browser.app import BrowserApp
from p2pfleet.ui.plain.console import Console


async def browse(options: Options, first: Start, console: Console) -> Navigation:
    """Serve the game to the player's browser until they are done."""
    app = BrowserApp(options, first)

    def invite() -> None:
        address = app.server.invitation(app.seat)
        assert address
        console.say(f"The game is at {address}")
        in_background(lambda: _open(address))

    async def invite_again() -> None:
        console.say("That address serves once. Enter gives a new one, and Ctrl-C leaves.")
        while await console.read() is not None:
            app.seat.new_code()
            invite()

    def listening() -> None:
        invite()
        if console.interactive:
            app.navigation.spawn(invite_again())

    with on_signals(app.navigation.quit):
        return await app.run(listening)


def _open(address: str) -> None:
    """Open the player's browser. With no desktop, `webbrowser` would start lynx in our terminal."""
    has_desktop = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if not (has_desktop or sys.platform in ("win32", "darwin")):
        return
    with suppress(webbrowser.Error, OSError):  # the address is on the screen
        webbrowser.open(address)
