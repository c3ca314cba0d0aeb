"""The menu: a ship, the list of what can be done, and a note on what was done last."""

from textwrap import indent, wrap
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.widgets import OptionList

from p2pfleet.model.blocks import commands_in
from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Page
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel

_SHIP = """\
                     ▄  █
                  ▄▄ █▄███▄ ▄▄
       ━━━▄▄▄  ▄▄█████████████▄▄  ▄▄▄━━━
  ▀▀████████████████████████████████████████▀
      ▀▀██████████████████████████████████▀    """
_WAVES = "~ ~~  ~~~ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~ ~~~  ~~ ~"
_WIDTH = 52
_BESIDES_LINES = 11  # the two bars, the ship, its motto and the gaps


class _Lines(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("enter", "screen.open_line", "open"),
    ]


class MenuScreen(PageScreen[Page]):
    CSS_PATH = None
    MOUSE = "Click a line, or press its number."

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._lines: list[Command] = []
        self._texts: list[Text] = []

    def body(self) -> ComposeResult:
        yield TextLabel(id="banner")
        yield Center(_Lines())
        yield TextLabel(id="note")

    def listed_commands(self) -> list[Command]:
        return self._lines

    def draw(self) -> None:
        widget, before = self.query_one(_Lines), self._lines
        self._lines = [line for block in self.page.blocks() for line in commands_in(block)]
        self.query_one("#banner", TextLabel).put(self._banner())
        if (texts := list(map(self._line_text, self._lines))) != self._texts:
            chosen = before[widget.highlighted].id if widget.highlighted is not None else None
            self._texts, ids = texts, [line.id for line in self._lines]
            widget.set_options(texts)
            widget.highlighted = ids.index(chosen) if chosen in ids else 0

    def show_message(self, message: Line) -> None:
        self.query_one("#note", TextLabel).set_class(message.tone == "bad", "problem").put(
            message.text
        )

    def _banner(self) -> Text:
        """Return the motto, under the ship if the list and any note leave room for that."""
        motto, message = f"{'Battleship in which no cheat can win':^{_WIDTH}}", self.page.message
        note = len(wrap(message.text, self.app.size.width - 6)) + bool(message)
        if len(self._lines) + note + _BESIDES_LINES > self.app.size.height:
            return Text(motto, "bold")
        return Text.assemble(
            (f"{indent(_SHIP, '   ')}\n", self.palette.muted),
            (f"{_WAVES:^{_WIDTH}}\n\n", self.palette.primary),
            (motto, "bold"),
        )

    def _line_text(self, line: Command) -> Text:
        quiet = "dim" if self.palette.colours > 16 else ""  # sixteen have no shades between
        key = line.keys[0].upper() if line.keys else "▸"
        return Text.assemble(f" {key}  ", (f"{line.label:<22}", "bold"), (line.does, quiet))

    async def take_key(self, event: events.Key) -> bool:
        """Act on every key at once, so that those typed after a choice reach its page."""
        return self.obey_key(event) or await self.obey_binding(event.key)

    def action_open_line(self) -> None:
        self.press(self._lines[self.query_one(_Lines).highlighted or 0])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.press(self._lines[event.option_index])
