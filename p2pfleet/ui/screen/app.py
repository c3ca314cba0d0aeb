"""The application: which screen comes next, and how a sitting starts and ends.

Other screens, and all cryptography, load when first needed, so that the menu comes up at once.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.store.settings import load_settings, save_settings
from p2pfleet.ui.screen.palette import DAY, NIGHT
from p2pfleet.ui.screen.screens.base import LEAST_SIZE, FleetScreen
from p2pfleet.ui.screen.screens.menu import MenuScreen
from p2pfleet.ui.signals import on_signals

if TYPE_CHECKING:
    from p2pfleet.play.runner import Outcome
    from p2pfleet.ui.screen.sitting import ScreenSitting
    from p2pfleet_protocol.fairplay.verdict import Audit

_LEAVING_KEYS = "ctrl+q,ctrl+c"


class FleetApp(App[None]):
    """With no `start` it opens the menu and comes back to it. With one, it does that and exits."""

    CSS_PATH = "menu.tcss"
    TITLE = "p2pfleet"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(_LEAVING_KEYS, "quit", "quit", priority=True, show=False),
        Binding("ctrl+t", "switch_theme", "light or dark", priority=True, show=False),
    ]

    def __init__(self, options: Options, start: "Plan | Audit | None" = None) -> None:
        super().__init__()
        self.options = options
        self.settings = load_settings(options.home)
        self.outcome: Outcome | None = None
        self.sitting: ScreenSitting | None = None
        self._start = start
        self._quitting = False
        for palette in (NIGHT, DAY):
            self.register_theme(palette.theme())
        # Assigning `theme` would parse every stylesheet a second time before the first frame.
        palette = DAY if self.settings.light else NIGHT
        self.set_reactive(App.theme, palette.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.update_classes({"-dark-mode": palette.dark, "-light-mode": not palette.dark}, False)

    async def sit(self) -> "Outcome | None":
        """Run until the player is done. Returns how the last sitting ended."""
        with on_signals(self._quit):
            await self.run_async()
        if self.return_code:
            raise SystemExit(self.return_code)
        return self.outcome

    @property
    def player_name(self) -> str:
        return self.options.name or self.settings.player_name

    def remember(self, **choices: Any) -> None:
        if "name" in choices and self.options.name:
            self.options = replace(self.options, name=choices.pop("name"))
        self.settings = msgspec.structs.replace(self.settings, **choices)
        save_settings(self.options.home, self.settings)

    async def on_mount(self) -> None:
        match start := self._start:
            case None:
                await self.show(MenuScreen())
            case JoinPlan():
                from p2pfleet.ui.screen.screens.join import JoinScreen

                await self.show(JoinScreen(start))
            case ResumePlan():
                from p2pfleet.ui.screen.screens.resume import ResumeScreen

                await self.show(ResumeScreen(start))
            case _ if isinstance(start, Plan):
                await self.show(FleetScreen())
                self.begin(start)
            case _:
                from p2pfleet.ui.screen.screens.replay import ReplayScreen

                await self.show(ReplayScreen(start))

    async def show(self, screen: Screen[Any]) -> None:
        """In place of the current screen, and of any help or question that lies over it."""
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        await (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(screen)

    async def back(self) -> None:
        """One step towards the menu, or out of the program if the player came by a command."""
        if len(self.screen_stack) > 2:
            await self.pop_screen()
        elif self.sitting:
            self.sitting.leave()
        elif self._start is None and not isinstance(self.screen, MenuScreen):
            await self.show(MenuScreen())
        else:
            self.exit()

    def begin(self, plan: Plan) -> None:
        from p2pfleet.ui.screen.sitting import ScreenSitting

        if self.sitting is None:
            self.sitting = ScreenSitting(self)
            self.run_worker(self._see_through(self.sitting, plan))

    async def _see_through(self, sitting: "ScreenSitting", plan: Plan) -> None:
        outcome = await sitting.run(plan)
        self.call_later(self._ended, outcome, sitting.live.seated or sitting.live.leaving)

    async def _ended(self, outcome: "Outcome", moved_on: bool) -> None:
        self.sitting, screen, failure = None, self.screen_stack[1], outcome.failure
        assert isinstance(screen, FleetScreen)
        if failure and not (moved_on or self._quitting) and screen.take_failure(failure):
            return
        if self._start or outcome.table:
            self.outcome = outcome if self._start else replace(outcome, failure=None)
        if self._start or self._quitting:
            self.exit()
        else:
            kept = outcome.table and not outcome.table.audit.over
            note = str(failure or ("The match is kept: Resume continues it." if kept else ""))
            await self.show(MenuScreen(note, failed=bool(failure)))

    async def action_quit(self) -> None:
        self._quit()

    def _quit(self) -> None:
        """Leaving says goodbye first, and keeps the match."""
        self._quitting = True
        if self.sitting:
            self.sitting.leave()
        else:
            self.exit()

    def action_switch_theme(self) -> None:
        self.remember(light=not self.settings.light)
        self.theme = (DAY if self.settings.light else NIGHT).name
        for screen in self.screen_stack:
            if isinstance(screen, FleetScreen):
                screen.draw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            pressed = event.key if isinstance(event, events.Key) else None
            small = self.size.width < LEAST_SIZE.width or self.size.height < LEAST_SIZE.height
            if small and pressed not in _LEAVING_KEYS.split(","):
                return  # behind the notice that the terminal is too small, nothing is fired blind
            character = isinstance(event, events.Key) and event.is_printable and event.character
            if character and isinstance(self.screen, FleetScreen):
                self.screen.take_character(character)
        await super().on_event(event)
