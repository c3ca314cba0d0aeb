"""The lines at the top and bottom of a screen, and text that is repainted only when it changes."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from p2pfleet.ui.screen.palette import PALETTES


class TextLabel(Widget):
    """Takes `Text` or a plain string, and never reads markup in either."""

    def __init__(self, text: Text | str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.text = Text(text) if isinstance(text, str) else text

    def put(self, text: Text | str) -> None:
        text = Text(text) if isinstance(text, str) else text
        if (text, text.style) != (self.text, self.text.style):
            self.text = text
            self.refresh(layout=self.styles.auto_dimensions)

    def render(self) -> RenderableType:
        return self.text


class TopBar(Widget):
    def __init__(self, title: str = "") -> None:
        super().__init__()
        self._left, self._right = title, Text()

    def put(self, left: str, right: Text) -> None:
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def render(self) -> Text:
        left = Text.assemble(("p2pfleet", "bold"), f" · {self._left}" if self._left else "")
        left.truncate(
            max(self.size.width - self._right.cell_len - 1, 1), overflow="ellipsis", pad=True
        )
        return Text.assemble(left, " ", self._right)


class KeyBar(Footer):
    """Textual's footer, rebuilt only when its keys change and not at each move of the focus."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._shown: list[Binding] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        keys = screen.active_bindings.values()
        shown = list({key.binding.action: key.binding for key in keys if key.binding.show}.values())
        if shown != self._shown and self.app.app_focus:  # a window in the background is not rebuilt
            self._shown = shown
            super().bindings_changed(screen)
            self.on_resize()

    def on_resize(self) -> None:
        """The keys stand two columns apart, or one if they would not all fit."""
        words = (f"{self.app.get_key_display(key)} {key.description}" for key in self._shown)
        self.set_class(len("  ".join(words)) < self.app.size.width, "roomy")


class TabBar(TextLabel):
    """The titles of a screen's pages. Textual's own tabs take a tenth of a second to turn one."""

    ALLOW_SELECT = False
    GAP = "  "

    @dataclass
    class Chosen(Message):
        at: int

    def __init__(self) -> None:
        super().__init__()
        self._ends: list[int] = []

    def put_titles(self, titles: Sequence[str], open_at: int) -> None:
        palette, labels = PALETTES[self.app.theme], []
        for at, title in enumerate(titles):
            ink = f"bold reverse {palette.accent}" if at == open_at else palette.muted
            labels.append(Text.assemble((f" {title} ", ink)))
        self._ends = list(accumulate(label.cell_len + len(self.GAP) for label in labels))
        self.put(Text(self.GAP).join(labels))

    def on_click(self, event: events.Click) -> None:
        if (at := bisect_right(self._ends, event.x - self.gutter.left)) < len(self._ends):
            self.post_message(self.Chosen(at))
