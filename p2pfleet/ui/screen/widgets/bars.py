"""The lines at the top and bottom of a screen, and text that is repainted only when it changes."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget

from p2pfleet.ui.screen.palette import PALETTES


class Words(Widget):
    """Takes `Text` or a plain string, and never reads markup in either."""

    def __init__(self, text: Text | str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.text = Text(text) if isinstance(text, str) else text

    def put(self, text: Text | str) -> None:
        text = Text(text) if isinstance(text, str) else text
        if (text, text.style) != (self.text, self.text.style):
            self.text = text
            self.refresh(layout=self.styles.auto_dimensions)

    def render(self) -> Text:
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


class _Labels(Words):
    """A line of labels that can be clicked. It is one widget, so a change costs no layout."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._ends: list[int] = []

    def put_labels(self, labels: Sequence[Text], gap: int) -> None:
        self._ends = list(accumulate(label.cell_len + gap for label in labels))
        self.put(Text(" " * gap).join(labels))

    def on_click(self, event: events.Click) -> None:
        if (at := bisect_right(self._ends, event.x - self.gutter.left)) < len(self._ends):
            self.clicked(at)

    def clicked(self, at: int) -> None:
        raise NotImplementedError


class KeyBar(_Labels):
    """The keys that are shown. They stand two columns apart, or one if they would not all fit."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[Binding] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._draw())
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if self._keys and not self.app.app_focus:
            return  # in a window in the background no widget has the focus, and its keys would go
        shown: dict[str, Binding] = {}
        for key in self.screen.active_bindings.values():
            if key.binding.show:
                shown.setdefault(key.binding.action, key.binding)
        self._keys, ink = list(shown.values()), f"bold {PALETTES[self.app.theme].accent}"
        labels = [
            Text.assemble((self.app.get_key_display(key), ink), f" {key.description}")
            for key in self._keys
        ]
        roomy = Text("  ").join(labels).cell_len < self.app.size.width
        self.put_labels(labels, 2 if roomy else 1)

    def clicked(self, at: int) -> None:
        self.app.simulate_key(self._keys[at].key)


class TabBar(_Labels):
    """The titles of a screen's pages, with the open one marked."""

    @dataclass
    class Chosen(Message):
        at: int

    def put_titles(self, titles: Sequence[str], open_at: int) -> None:
        palette, labels = PALETTES[self.app.theme], []
        for at, title in enumerate(titles):
            ink = f"bold reverse {palette.accent}" if at == open_at else palette.muted
            labels.append(Text.assemble((f" {title} ", ink)))
        self.put_labels(labels, 2)

    def clicked(self, at: int) -> None:
        self.post_message(self.Chosen(at))
