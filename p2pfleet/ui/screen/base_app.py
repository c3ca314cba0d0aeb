"""What a screen may ask of the application. Screens know this, and only `app.py` knows them all."""

from typing import Any

from textual.app import App
from textual.screen import Screen

from p2pfleet.model.menu import Profile
from p2pfleet.model.sittings import Sittings
from p2pfleet.start.plans import Options, Plan
from p2pfleet.ui.screen.palette import PALETTES, Palette, palette_for


class BaseApp(App[None]):
    def __init__(self, profile: Profile, sittings: Sittings) -> None:
        super().__init__()
        self.profile, self.sittings = profile, sittings
        self.to_browser = False  # it ended so that the menu can open there
        self._allowed_animation = self.animation_level  # by TEXTUAL_ANIMATIONS
        self.apply_settings()

    @property
    def options(self) -> Options:
        return self.profile.options

    @property
    def palette(self) -> Palette:
        return PALETTES[self.theme]

    @property
    def effects(self) -> bool:
        """Whether things may move: both the setting and TEXTUAL_ANIMATIONS allow it."""
        return self.animation_level != "none"

    def apply_settings(self) -> None:
        settings = self.profile.settings
        self.animation_level = self._allowed_animation if settings.effects else "none"
        palette = palette_for(self.console.color_system, settings.light)
        self.register_theme(palette.theme())
        self.theme = palette.name

    async def show(self, screen: Screen[Any]) -> None:
        """In place of the current screen, and of any help or question that lies over it."""
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        await (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(screen)

    async def back(self) -> None:
        """One step towards the menu, or out of the program if the player came by a command."""
        raise NotImplementedError

    def begin(self, plan: Plan) -> None:
        """Carry out a plan. If that fails at once, the current screen gets the failure."""
        self.sittings.begin(plan)

    def show_help(self, page: str = "keys") -> None:
        """Over the current screen, and about it."""
        raise NotImplementedError
