"""The application: which screen comes next, and how a sitting starts and ends.

Other screens, and all cryptography, load when first needed, so that the menu comes up at once.
"""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from rich.console import Console, RenderableType
from textual import events
from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.worker import WorkerFailed

from p2pfleet.failure import Failure
from p2pfleet.model.menu import Profile
from p2pfleet.model.sittings import Next, Sittings
from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.screen.base_app import BaseApp
from p2pfleet.ui.screen.screens.base import LEAST_SIZE, FleetScreen
from p2pfleet.ui.screen.screens.menu import MenuScreen
from p2pfleet_protocol.game.typed import layout_hint

if TYPE_CHECKING:
    from p2pfleet.model.interactive import InteractiveMatch
    from p2pfleet.play.runner import Outcome
    from p2pfleet_protocol.fairplay.verdict import Audit

    Start = Plan | Audit | FleetScreen | None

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


class FleetApp(BaseApp):
    """With no `start` it opens the menu and comes back to it. With one, it does that and exits."""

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

    def __init__(self, options: Options, start: "Start" = None) -> None:
        menu = start is None
        super().__init__(Profile(options, menu=menu), Sittings(self._start_sitting, menu=menu))
        self._start = start
        self._input_failed = False
        # Textual reports a crash with every local variable, and those hold the fleet and its keys.
        self.error_console = Console(quiet=True)

    async def run_until_done(self) -> "Outcome | None":
        """Run until the player is done. Returns how the last sitting ended.

        An unexpected exception comes out of here, once the terminal is as it was.
        """
        with on_signals(self._quit):
            await self.run_async()
        if error := self._exception:  # Textual has no public way to hand it over
            raise error.error if isinstance(error, WorkerFailed) else error
        outcome = self.sittings.outcome
        if self._input_failed and os.isatty(
            1
        ):  # a terminal that has ended is only a reason to leave
            failure = Failure("The keyboard could not be read.", "--plain may work.")
            if outcome is None:
                raise failure
            return replace(outcome, failure=failure)
        return outcome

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
        """With no return code this is no crash: Textual's reader of keys has given up."""
        if self.return_code:
            super().panic(*renderables)
        else:
            self._input_failed = True
            self._quit()

    def get_key_display(self, binding: Binding) -> str:
        return super().get_key_display(binding).replace("^", "ctrl+").replace("⏎", "enter")

    async def on_mount(self) -> None:
        match start := self._start:
            case None:  # later, since nothing that is drawn while the app mounts is sent
                self.call_later(self.show, MenuScreen())
            case FleetScreen():
                await self.show(start)
            case JoinPlan():
                from p2pfleet.ui.screen.screens.join import JoinScreen

                await self.show(JoinScreen(start))
            case ResumePlan():
                from p2pfleet.ui.screen.screens.resume import ResumeScreen

                await self.show(ResumeScreen(start, all_players=True))
            case _ if isinstance(start, Plan):
                await self.show(FleetScreen())
                self.begin(start)
            case _:
                from p2pfleet.model.replay import ReplayModel
                from p2pfleet.ui.screen.screens.replay import ReplayScreen

                await self.show(ReplayScreen(ReplayModel(start, self.options.home)))

    async def back(self) -> None:
        if len(self.screen_stack) > 2:
            await self.pop_screen()
        elif self.sittings.model:
            self.sittings.leave()
        elif self._start is None and not isinstance(self.screen, MenuScreen):
            await self.show(MenuScreen())
        else:
            self.exit()

    def show_help(self, page: str = "keys") -> None:
        from p2pfleet.ui.screen.screens.help import HelpScreen

        if isinstance(self.screen, FleetScreen):
            self.push_screen(HelpScreen(self.screen, page))

    def _start_sitting(self, plan: Plan) -> "InteractiveMatch":
        from p2pfleet.ui.screen.sitting import ScreenSitting

        async def run() -> None:
            self.call_later(self._ended, await sitting.run(plan))

        sitting = ScreenSitting(self)
        self.run_worker(run())
        return sitting.model

    async def _ended(self, outcome: "Outcome") -> None:
        screen = self.screen_stack[1]
        assert isinstance(screen, FleetScreen)
        match self.sittings.end(outcome, screen.take_failure):
            case Next.EXIT:
                self.exit()
            case Next.MENU:
                await self.show(MenuScreen(self.sittings.note))

    async def action_quit(self) -> None:
        self._quit()

    def _quit(self) -> None:
        if not self.sittings.leave(and_quit=True):
            self.exit()

    def action_switch_theme(self) -> None:
        self.profile.remember(light=self.palette.dark)
        self.apply_settings()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            pressed = event.key if isinstance(event, events.Key) else None
            small = self.size.width < LEAST_SIZE.width or self.size.height < LEAST_SIZE.height
            if small and pressed not in _LEAVING_KEYS.split(","):
                return  # behind the notice that the terminal is too small, nothing is fired blind
            if isinstance(event, events.Key):
                if event.key in _NUMBER_PAD:
                    event = events.Key(*_NUMBER_PAD[event.key])
                self._take_character(event)
        await super().on_event(event)

    def _take_character(self, event: events.Key) -> None:
        if not (event.is_printable and event.character):
            return
        typing = self.focused and self.focused.check_consume_key(event.key, event.character)
        if not typing and (hint := layout_hint(event.character)):
            self.clear_notifications()
            self.notify(f"{hint} F1 lists every action.", severity="warning", markup=False)
        if isinstance(self.screen, FleetScreen):
            self.screen.take_character(event.character)
