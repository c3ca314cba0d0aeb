"""What a screen may ask of the application. Screens know this, and only `app.py` knows them all."""

from textual.app import App

from p2pfleet.model.navigation import Navigation
from p2pfleet.ui.screen.palette import PALETTES, Palette, palette_for


class BaseApp(App[None]):
    navigation: Navigation

    def __init__(self) -> None:
        super().__init__()
        self._allowed_animation = self.animation_level  # by TEXTUAL_ANIMATIONS
        self._applied: tuple[bool | None, bool] | None = None

    @property
    def palette(self) -> Palette:
        return PALETTES[self.theme]

    @property
    def effects(self) -> bool:
        """Whether things may move: both the setting and TEXTUAL_ANIMATIONS allow it."""
        return self.animation_level != "none"

    def apply_settings(self) -> None:
        """Take up the colours and effects that the settings ask for, if those have changed."""
        settings = self.navigation.profile.settings
        if self._applied != (wanted := (settings.light, settings.effects)):
            self._applied = wanted
            self.animation_level = self._allowed_animation if settings.effects else "none"
            palette = palette_for(self.console.color_system, settings.light)
            self.register_theme(palette.theme())
            self.theme = palette.name

    async def follow_pages(self) -> None:
        """Open, close and draw screens until they show the navigation's pages."""
        raise NotImplementedError
