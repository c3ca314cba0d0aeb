"""The settings that belong to no one match."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from p2pfleet.ui.screen.screens.form import Choice, ChoosingScreen, Field, row
from p2pfleet.ui.screen.widgets.bars import Words

_COLOURS = {None: "as the terminal says", False: "dark", True: "light"}
_EFFECTS = {True: "on", False: "off"}
_NOTES = {
    "name": "Your opponents see it, and it goes into each record.",
    "light": "Ctrl+T switches on any screen. A terminal that does not say is taken to be dark.",
    "effects": "Splashes, bursts and sinkings. They never hold up a key.",
}


class SettingsScreen(ChoosingScreen):
    HEADING = "settings"
    AUTO_FOCUS = "#effects"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,escape", "back", "done")]

    def body(self) -> ComposeResult:
        settings = self.game.settings
        with Vertical(id="middle"), Vertical(id="form"):
            yield row("Your name", Field(self.game.player_name, "name"))
            yield row("Colours", Choice(_COLOURS, settings.light, "light"))
            yield row("Effects", Choice(_EFFECTS, settings.effects, "effects"))
            yield Words(id="message")

    def draw(self) -> None:
        self.choice("light").put(self.game.settings.light)
        note = _NOTES.get(self.focused_id, "")
        if self.focused_id == "effects" and self.game.settings.effects and not self.game.effects:
            note = "TEXTUAL_ANIMATIONS=none keeps them off, whatever is chosen here."
        self.tell(note)

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self.game.remember(**{str(event.choice.id): event.choice.value})
        self.draw()

    def action_back(self) -> None:
        if self.keep_name():
            super().action_back()
