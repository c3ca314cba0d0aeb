"""The latest lines of a match, newest at the bottom."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from rich.text import Text
from textual.widget import Widget

from p2pfleet.model.lines import Line
from p2pfleet.ui.screen.palette import PALETTES

_MARGIN = 5
_LINES_COMPARED = 50


class MatchLog(Widget):
    DEFAULT_CSS = "MatchLog { width: 1fr; height: 1fr; content-align: left bottom; }"

    def __init__(self, lines: Sequence[Line]) -> None:
        super().__init__()
        self._lines = lines
        self._back = 0
        self._newest: list[Line] = []

    def catch_up(self) -> None:
        if (newest := list(self._lines)[-_LINES_COMPARED:]) != self._newest:
            self._newest, self._back = newest, 0
            self.refresh()

    def go_back(self, lines: int) -> None:
        self._back = max(min(self._back + lines, len(self._lines) - 1), 0)
        self.refresh()

    def turn_page(self, back: bool) -> None:
        """By as many lines as fit whole, so that none is passed over."""
        newest = len(self._lines) - 1 - self._back
        ahead = range(newest, -1, -1) if back else range(newest + 1, len(self._lines))
        rows = accumulate(len(self._wrapped(self._lines[at])) for at in ahead)
        fitting = max(len(list(takewhile(lambda taken: taken <= self.size.height, rows))), 1)
        if not back or fitting < len(ahead):
            self.go_back(fitting if back else -fitting)

    def on_mouse_scroll_up(self) -> None:
        self.go_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.go_back(-1)

    def render(self) -> Text:
        rows: list[Text] = []
        for at in range(len(self._lines) - 1 - self._back, -1, -1):
            newest = not rows
            rows[:0] = self._wrapped(self._lines[at])
            if len(rows) >= (height := self.size.height):
                rows = rows[:height] if newest else rows[len(rows) - height :]
                break
        return Text("\n", no_wrap=True).join(rows)

    def _wrapped(self, line: Line) -> list[Text]:
        palette = PALETTES[self.app.theme]
        text = palette.paint(replace(line, text=line.brief or line.text))
        rows: list[Text] = []
        for part in text.wrap(self.app.console, max(self.size.width - _MARGIN, 10)):
            number = "" if rows or line.turn is None else str(line.turn)
            rows.append(Text.assemble((f"{number:>{_MARGIN - 1}} ", palette.muted), part))
        return rows
