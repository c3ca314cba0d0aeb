"""The full screen: it keeps one screen for each open page, and passes the keys to the top one.

A screen's module loads when it is first needed, so that the menu comes up at once.
"""

import asyncio
import os
import sys
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, ClassVar

from rich.console import Console, RenderableType
from textual import events
from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.worker import WorkerFailed

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.navigation import Navigation, Start
from p2pfleet.model.page import Layout, Page
from p2pfleet.start.plans import Options
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.browser.services import MachineServices
from p2pfleet.ui.screen.base_app import BaseApp
from p2pfleet.ui.screen.screens.base import LEAST_SIZE, PageScreen
from p2pfleet.ui.screen.screens.question import QuestionScreen
from p2pfleet_protocol.game.typed import layout_hint

_SCREENS = {
    Layout.MENU: "menu:MenuScreen",
    Layout.FORM: "form:FormScreen",
    Layout.NOTICE: "notice:NoticeScreen",
    Layout.READING: "notice:ReadingScreen",
    Layout.HELP: "help:HelpScreen",
    Layout.HANDOVER: "handover:HandoverScreen",
    Layout.PLACING: "placing:PlacingScreen",
    Layout.BATTLE: "battle:BattleScreen",
    Layout.RESULT: "result:ResultScreen",
    Layout.REPLAY: "replay:ReplayScreen",
    Layout.HISTORY: "history:HistoryScreen",
    Layout.WATCH: "watch:WatchScreen",
    Layout.FOLLOW: "notice:NoticeScreen",
    Layout.HALL: "hall:HallScreen",
    Layout.TOURNAMENT: "hall:HallScreen",
    Layout.VERDICT: "verdict:VerdictScreen",
    Layout.WAYS: "form:FormScreen",
    Layout.CHEAT: "cheat:CheatScreen",
}

# Under the kitty protocol the number pad's signs have names of their own. Its digits do not.
_NUMBER_PAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "equal": ("equals_sign", "="),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
}


_LEAVING_KEYS = "ctrl+q,ctrl+c"
_SUSPEND = Binding("ctrl+z", "suspend", show=False, priority=True, tooltip="suspend; fg comes back")


def _screen_for(page: Page) -> PageScreen[Any]:
    screen: PageScreen[Any] = resolve_name(f"{__package__}.screens.{_SCREENS[page.layout]}")(page)
    return screen


class FleetApp(BaseApp):
    CSS_PATH = "menu.tcss"
    TITLE = "p2pfleet"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "switch_theme", show=False, priority=True, tooltip="light or dark"),
        Binding("ctrl+l", "redraw", show=False, priority=True, tooltip="redraw the screen"),
        *([] if sys.platform == "win32" else [_SUSPEND]),
        Binding(
            _LEAVING_KEYS,
            "quit",
            show=False,
            priority=True,
            tooltip="quit; an unfinished match is kept",
        ),
    ]

    def __init__(self, options: Options, first: Start = None) -> None:
        super().__init__()
        overruled = "TEXTUAL_ANIMATIONS=none keeps them off, whatever is chosen here."
        self._drawn = asyncio.Event()
        front_end = FrontEnd(
            MachineServices(),
            self._changed,
            self.bell,
            settings={"light": "", "effects": "" if self.effects else overruled},
            drawn=self._drawn,
        )
        self.navigation = Navigation(options, front_end, first)
        self.apply_settings()
        self._stale = self._input_failed = False
        # Textual reports a crash with every local variable, and those hold the fleet and its keys.
        self.error_console = Console(quiet=True)

    async def run_until_done(self) -> Navigation:
        """Run until the player is done, and return the navigation, with how it ended.

        An unexpected exception comes out of here, once the terminal is as it was.
        """
        with on_signals(self.navigation.quit):
            await self.run_async()
        if error := self._exception:  # Textual has no public way to hand it over
            raise error.error if isinstance(error, WorkerFailed) else error
        if self._input_failed and os.isatty(1):  # a closed terminal is only a reason to leave
            self.navigation.failure = Failure(
                "The keyboard could not be read.", "--plain may work."
            )
        return self.navigation

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            from p2pfleet.ui.screen.posix_driver import PosixDriver

            return PosixDriver
        return super().get_driver_class()

    def on_not_utf8(self) -> None:
        self.clear_notifications()
        self.notify("A key could not be read. Set the terminal to UTF-8.", severity="warning")

    def action_redraw(self) -> None:
        self.refresh(layout=True)

    def action_suspend(self) -> None:
        if sys.platform != "win32":
            from p2pfleet.ui.screen.posix_driver import stop_as_a_job

            with suppress(SuspendNotSupported), self.suspend():
                stop_as_a_job()

    def panic(self, *renderables: RenderableType) -> None:
        """End the program, as a crash if there is a return code, and otherwise in good order.

        With no return code, Textual means only that keys can no longer be read.
        """
        if self.return_code:
            super().panic(*renderables)
        else:
            self._input_failed = True
            self.navigation.quit()

    def get_key_display(self, binding: Binding) -> str:
        return super().get_key_display(binding).replace("^", "ctrl+").replace("⏎", "enter")

    def on_mount(self) -> None:
        self.navigation.open_first_page()
        self.run_worker(self._exit_at_the_end())

    async def _exit_at_the_end(self) -> None:
        await self.navigation.wait_until_ended()
        self.exit()

    def _changed(self) -> None:
        """Schedule one update of the screens, however many changes come at once."""
        if not self._stale:
            self._stale = True
            self.call_later(self._catch_up)

    async def _catch_up(self) -> None:
        if self._stale:
            await self.follow_pages()

    async def follow_pages(self) -> None:
        self._stale = False
        if self.navigation.ended.done() or not self.is_running:
            return
        self.apply_settings()
        while await self._take_one_step():
            if not self.is_running:  # its screens are being taken down
                return
        for screen in self._page_screens():
            if screen.is_current or screen.page not in self.navigation.pages:
                screen.update()
        if not self._drawn.is_set():
            self.call_after_refresh(self._drawn.set)

    def _page_screens(self) -> list[PageScreen[Any]]:
        return [screen for screen in self.screen_stack if isinstance(screen, PageScreen)]

    async def _take_one_step(self) -> bool:
        """Open or close one screen. Returns False once there is none to open or close."""
        pages, asking, screens = self.navigation.pages, self.navigation.asking, self._page_screens()
        if isinstance(self.screen, QuestionScreen):
            # Keys that are meant for a question or a help must not land on a new screen beneath.
            if self.screen.command is asking:
                return False
            await self.pop_screen()
        elif screens[1:] and screens[-1].page not in pages:
            await self.pop_screen()
        elif len(screens) == 1 and pages and screens[0].page is not pages[0]:
            screens[0].update()
            if screens[0].lingering:
                return False
            await self._replace(screens[0], pages[0])
        elif len(screens) < len(pages):
            await self.push_screen(_screen_for(pages[len(screens)]))
        elif screens and screens[-1].outgrown:
            await self._replace(screens[-1], screens[-1].page)
        elif asking:
            await self.push_screen(QuestionScreen(self.navigation, asking))
        else:
            return False
        return True

    async def _replace(self, old: PageScreen[Any], page: Page) -> None:
        await self.switch_screen(new := _screen_for(page))
        new.take_over_from(old)  # only now has the old screen taken its last keys

    async def action_quit(self) -> None:
        self.navigation.quit()

    def action_switch_theme(self) -> None:
        self.navigation.profile.remember(light=self.palette.dark)
        self._changed()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            pressed = event.key if isinstance(event, events.Key) else None
            small = self.size.width < LEAST_SIZE.width or self.size.height < LEAST_SIZE.height
            if small and pressed not in _LEAVING_KEYS.split(","):
                return  # behind the notice that the terminal is too small, nothing is fired blind
            await self._catch_up()  # so that a key goes to the page that the key before it opened
            if isinstance(event, events.Key):
                if event.key in _NUMBER_PAD:
                    event = events.Key(*_NUMBER_PAD[event.key])
                if await self._take_key(event):
                    return
            elif isinstance(self.screen, PageScreen) and self.screen.take_paste(event.text):
                return
        await super().on_event(event)

    async def _take_key(self, event: events.Key) -> bool:
        """Show a key to the top screen before any widget sees it. Returns True if it was used."""
        if not isinstance(screen := self.screen, PageScreen):
            return False
        if event.is_printable and event.character:
            typing = self.focused and self.focused.check_consume_key(event.key, event.character)
            if not typing and (hint := layout_hint(event.character)):
                self.clear_notifications()
                self.notify(f"{hint} F1 lists every action.", severity="warning", markup=False)
            screen.take_character(event.character)
        return await screen.take_key(event)
