"""`--browser`: opens the page, and says in the terminal where it is."""

import webbrowser
from collections.abc import Callable
from contextlib import suppress

from p2pfleet.cli.terminal import plain_console, run
from p2pfleet.start.plans import Options, Plan
from p2pfleet.system.background import in_background
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.browser.app import BrowserApp
from p2pfleet.ui.browser.scenes.base import Scene
from p2pfleet.ui.plain.console import Console


def in_browser(options: Options, make_scene: Callable[[BrowserApp], Scene]) -> None:
    """Show that one scene, until it is left."""
    app = BrowserApp(options)
    run(browse(app, make_scene(app), plain_console()))


async def browse(app: BrowserApp, start: Plan | Scene | None, console: Console) -> None:
    def invite() -> None:
        address = app.server.invitation
        assert address
        console.say(f"The game is at {address}")
        in_background(lambda: _open(address))

    async def invite_again() -> None:
        console.say("That address serves once. Enter gives a new one, and Ctrl-C leaves.")
        while await console.read() is not None:
            app.server.new_code()
            invite()

    def listening() -> None:
        invite()
        if console.interactive:
            app.spawn(invite_again())

    with on_signals(app.quit):
        await app.run(start, listening)


def _open(address: str) -> None:
    with suppress(webbrowser.Error, OSError):  # the address is on the screen
        webbrowser.open(address)
