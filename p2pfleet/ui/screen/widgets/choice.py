"""One line of a form: a few values, stepped through by arrows or clicks."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget


class Choice(Widget, can_focus=True):
    ALLOW_SELECT = False

    class Changed(Message):
        def __init__(self, choice: "Choice") -> None:
            super().__init__()
            self.choice = choice

    def __init__(self, labels: Mapping[Any, str], value: Any, id: str) -> None:
        super().__init__(id=id)
        self._labels = labels
        self.value = value

    def put(self, value: Any) -> None:
        self.value = value
        self.refresh()

    def render(self) -> Text:
        return Text(f"‹ {self._labels.get(self.value, self.value)} ›")

    def step(self, by: int) -> None:
        values = list(self._labels)
        at = values.index(self.value) + by if self.value in values else 0
        self.put(values[at % len(values)])
        self.post_message(self.Changed(self))

    def on_click(self, event: events.Click) -> None:
        self.step(-1 if event.x < 3 else 1)
