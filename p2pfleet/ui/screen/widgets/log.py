"""The latest lines of a match, newest at the bottom."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rich.text import Text
from textual.widget import Widget

from p2pfleet.ui.screen.palette import PALETTES

Tone = Literal["text", "muted", "primary", "accent", "good", "bad"]
_MARGIN, _NOTE = 5, 12
_WATCHED = 50


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tone: Tone = "muted"
    turn: int | None = None
    proved: bool | None = None


class MatchLog(Widget):
    def __init__(self, lines: Sequence[Line]) -> None:
        super().__init__()
        self._lines = lines
        self._back = 0
        self._newest: list[Line] = []

    def catch_up(self) -> None:
        if (newest := list(self._lines)[-_WATCHED:]) != self._newest:
            self._newest, self._back = newest, 0
            self.refresh()

    def go_back(self, lines: int) -> None:
        self._back = max(min(self._back + lines, len(self._lines) - 1), 0)
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self.go_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.go_back(-1)

    def render(self) -> Text:
        rows: list[Text] = []
        for at in range(len(self._lines) - 1 - self._back, -1, -1):
            wrapped = self._wrapped(self._lines[at])
            if rows and len(rows) + len(wrapped) > self.size.height:
                break
            rows[:0] = wrapped
        return Text("\n", no_wrap=True).join(rows)

    def _wrapped(self, line: Line) -> list[Text]:
        palette = PALETTES[self.app.theme]
        width = max(self.size.width - _MARGIN - (0 if line.proved is None else _NOTE), 10)
        rows: list[Text] = []
        for part in Text(line.text, getattr(palette, line.tone)).wrap(self.app.console, width):
            part.truncate(width, pad=True)
            number = "" if rows or line.turn is None else str(line.turn)
            row = Text.assemble((f"{number:>{_MARGIN - 1}} ", palette.muted), part)
            if line.proved is not None and not rows:
                note = ("✓ proved", palette.good) if line.proved else ("… at reveal", palette.muted)
                row.append(f"{note[0]:>{_NOTE}}", note[1])
            rows.append(row)
        return rows
