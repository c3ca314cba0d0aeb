"""The ending: who won, how each played, and both fleets."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from p2pfleet.model.match.ending import Part
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.ui.screen.screens.match import MatchScreen, key
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids

_BELOW = 10  # lines that are not the grids'
_TALL = 28  # lines, from which there is room for two lessons, and for a report's path beside them


class ResultScreen(MatchScreen[ResultPage]):
    MOUSE = "A letter acts only when typed by itself, so a word typed by mistake does nothing."
    BUTTONS = ("rematch", "replay")
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "pan(0, -3)", show=False, key_display="←↑↓→", tooltip="scroll large grids"),
        key("right", "pan(0, 3)", show=False),
        key("up", "pan(-3, 0)", show=False),
        key("down", "pan(3, 0)", show=False),
    ]

    def body(self) -> ComposeResult:
        state = self.state
        yield TextLabel(id="headline")
        yield TextLabel(id="figures")
        yield TextLabel(id="bests")
        yield TextLabel(id="lessons", classes="below")
        yield TextLabel(id="conviction", classes="below")
        with Horizontal(id="grids"):
            for side, seat in ("theirs", state.seat.other), ("ours", state.seat):
                yield GridView(self.rules, self.page.ending.grid_title(seat), side)
        yield from self.log_row()
        yield from self.prompt_row()

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW - (3 if height >= _TALL else 0))

    def draw(self) -> None:
        super().draw()
        state, ending = self.state, self.page.ending
        for side, seat in ("theirs", state.seat.other), ("ours", state.seat):
            picture = ending.picture(seat)
            self.query_one(f"#{side}", GridView).draw(picture, min(picture.wrong, default=None))
        headline, tall = self.page.headline(), self.app.size.height >= _TALL
        lines = {part: section.lines for part, section in ending.sections().items()}
        lessons = lines[Part.LESSONS]
        if not tall:
            lessons = [] if self.page.saver.written else lessons[:1]  # a file's path needs the room
        remarks = [line.text for line in lines[Part.UNCHECKED]]
        texts: dict[str, Text | str] = {
            "headline": headline.text,
            "conviction": "\n".join(line.text for line in lines[Part.CONVICTIONS]),
            "figures": self.palette.paint(*lines[Part.SCORE]),
            "lessons": "\n".join(line.text for line in lessons),
            "bests": "  ".join(remarks or (f"★ {line.text}" for line in lines[Part.BESTS])),
        }
        for id, text in texts.items():
            self.query_one(f"#{id}", TextLabel).put(text)
        self.query_one("#headline").set_classes(headline.tone)
        self.set_class(bool(texts["conviction"]), "convicted")
        self.set_class(not tall, "short")
        self.set_class(bool(texts["bests"]), "with-bests")
        self.prompt(self.page.prompt_line())

    def obey_key(self, event: events.Key) -> bool:
        """Pass a letter to the page, which obeys it only if it turns out to stand alone."""
        character = event.character if event.is_printable and not self.chatting else None
        if character and not character.isalnum() and super().obey_key(event):
            return True
        if character and character not in "/?":
            self.page.type(character)
            return True
        return super().obey_key(event)

    def action_pan(self, rows: int, columns: int) -> None:
        for grid in self.query(GridView):
            grid.pan(rows, columns)
