"""What a screen may ask of the application. Screens know this, and only `app.py` knows them all."""

from dataclasses import replace
from typing import Any, Protocol

import msgspec
from textual.app import App
from textual.screen import Screen

from p2pfleet.start.plans import Options, Plan
from p2pfleet.store.settings import load_settings, save_settings
from p2pfleet.ui.screen.palette import PALETTES, Palette, palette_for


class Sitting(Protocol):
    """A plan being carried out."""

    def leave(self) -> None: ...


class BaseApp(App[None]):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.settings = load_settings(options.home)
        self.sitting: Sitting | None = None
        self._allowed_animation = self.animation_level  # by TEXTUAL_ANIMATIONS
        self._set_animation()
        self._set_palette()

    @property
    def player_name(self) -> str:
        return self.options.name or self.settings.player_name

    @property
    def palette(self) -> Palette:
        return PALETTES[self.theme]

    @property
    def effects(self) -> bool:
        """Whether things may move: both the setting and TEXTUAL_ANIMATIONS allow it."""
        return self.animation_level != "none"

    def remember(self, **choices: Any) -> None:
        """Change these settings, now and for next time."""
        if "name" in choices and self.options.name:
            self.options = replace(self.options, name=choices.pop("name"))
        self.settings = msgspec.structs.replace(self.settings, **choices)
        save_settings(self.options.home, self.settings)
        if "light" in choices:
            self._set_palette()
        if "effects" in choices:
            self._set_animation()

    def _set_animation(self) -> None:
        self.animation_level = self._allowed_animation if self.settings.effects else "none"

    def _set_palette(self) -> None:
        palette = palette_for(self.console.color_system, self.settings.light)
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
        raise NotImplementedError

    def discarded(self, stem: str) -> None:
        """That match is given up, so nothing is to be said of it on leaving."""
        raise NotImplementedError

    def show_help(self, page: str = "keys") -> None:
        """Over the current screen, and about it."""
        raise NotImplementedError
