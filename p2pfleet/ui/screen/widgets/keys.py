"""The bar of keys at the bottom of a screen. Each can be clicked."""

from itertools import takewhile
from typing import Any

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from p2pfleet.ui.screen.palette import PALETTES

_SIGNS = {"question_mark": "?", "escape": "esc", "slash": "/", "plus": "+", "asterisk": "*"}


def offered_keys(screen: Screen[Any]) -> dict[str, Binding]:
    """By how each is written, in the order declared: the screen's own, then inherited ones."""
    by_key: dict[str, Binding] = {}
    for kind in takewhile(lambda kind: kind is not Screen, type(screen).__mro__):
        for binding in vars(kind).get("BINDINGS", ()):
            by_key.setdefault(binding.key.split(",")[0], binding)
    return {
        binding.key_display or _SIGNS.get(key, key): binding
        for key, binding in by_key.items()
        if (binding.description or binding.tooltip) and screen.check_action(binding.action, ())
    }


class KeyBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._ends: dict[int, str] = {}  # each key, by the column at which its text ends

    def render(self) -> Text:
        shown = {key: b for key, b in offered_keys(self.screen).items() if b.show}
        needed = sum(len(key) + 1 + len(binding.description) for key, binding in shown.items())
        gap = " " * max(min((self.size.width - needed) // max(len(shown) - 1, 1), 3), 1)
        text, self._ends = Text(no_wrap=True), {}
        for key, binding in shown.items():
            text.append(key, f"bold {PALETTES[self.app.theme].accent}")
            text.append(f" {binding.description}{gap}")
            self._ends[text.cell_len] = binding.key.split(",")[0]
        return text

    def on_click(self, event: events.Click) -> None:
        x = event.screen_x - self.content_region.x
        if key := next((key for end, key in self._ends.items() if x < end), None):
            self.app.simulate_key(key)
