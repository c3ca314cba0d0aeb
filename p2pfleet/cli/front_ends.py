"""Choosing a front end, and running it. Each loads only when it is chosen."""

from enum import Enum, auto

from p2pfleet.cli.terminal import full_screen, plain_console, run
from p2pfleet.model.navigation import Navigation, Start
from p2pfleet.start.plans import Options


class Mode(Enum):
    SCREEN = auto()
    PLAIN = auto()
    BROWSER = auto()

    @property
    def leaves_text(self) -> bool:
        """Whether this front end's output can still be read in the terminal after it has ended."""
        return self is Mode.PLAIN


def choose_mode(*, plain: bool, browser: bool = False) -> Mode:
    """Return the front end that the options ask for, or plain mode if the terminal needs it."""
    if browser:
        return Mode.BROWSER
    return Mode.SCREEN if full_screen(plain) else Mode.PLAIN


def show(mode: Mode, options: Options, first: Start) -> Navigation:
    """Run a front end until the player is done. Returns the navigation, with how it ended."""
    return run(_show(mode, options, first))


async def _show(mode: Mode, options: Options, first: Start) -> Navigation:
    match mode:
        case Mode.SCREEN:
            from p2pfleet.ui.screen.app import FleetApp

            return await FleetApp(options, first).run_until_done()
        case Mode.PLAIN:
            from p2pfleet.ui.plain.app import PlainApp

            return await PlainApp(plain_console(), options, first).run()
        case Mode.BROWSER:
            from p2pfleet.cli.browsing import browse

            return await browse(options, first, plain_console())
