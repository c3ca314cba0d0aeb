"""The widgets of a form: a value to step through, a line to type in, and a list to pick from."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, OptionList

from p2pfleet.model.command import Command
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet_protocol.game.typed import MAX_TYPED

_WIDEST_LINE = 70  # columns
_LEAST_LABEL = 16  # columns that a label keeps, however long its explanation is


class Choice(Widget, can_focus=True):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, choice: "Choice", by: int) -> None:
            super().__init__()
            self.choice, self.by = choice, by

    def __init__(self, labels: Mapping[Any, str], value: Any, id: str) -> None:
        super().__init__(id=id)
        self._labels = labels
        self.value = value

    def put(self, value: Any) -> None:
        if value != self.value:
            self.value = value
            self.refresh()

    def render(self) -> Text:
        return Text(f"‹ {self._labels.get(self.value, self.value)} ›")

    def value_after(self, steps: int) -> Any:
        """Return the value that many places on, going round from the last to the first."""
        values = list(self._labels)
        at = values.index(self.value) + steps if self.value in values else 0
        return values[at % len(values)]

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, -1 if event.x < 3 else 1))


class TextField(Input):
    """A line to type in. `?` still opens the help, since no field needs that character."""

    def __init__(self, value: str, id: str, placeholder: str = "") -> None:
        super().__init__(value, placeholder, id=id, compact=True, max_length=MAX_TYPED)
        self.cursor_blink = False
        self.select_on_focus = False  # the form does that, before any further key is read

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave Enter, up and down to the form, so that they show in the bar."""
        return action not in ("submit", "scroll_up", "scroll_down")

    def paste(self, text: str) -> None:
        """Put the first line of a text in place of whatever is selected."""
        self.replace("".join(text.splitlines()[:1]), *self.selection)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character != "?" and super().check_consume_key(key, character)


class FieldRow(Horizontal):
    """A label and its field. It marks the label itself, since `:focus-within` is slow."""

    def __init__(self, label: str, field: Widget) -> None:
        self._text, self._label = label, TextLabel(f" {label}", classes="label")
        super().__init__(self._label, field, classes="row", id=f"{field.id}-row")

    def on_descendant_focus(self) -> None:
        self._label.add_class("here").put(f"▌{self._text}")

    def on_descendant_blur(self) -> None:
        self._label.remove_class("here").put(f" {self._text}")


class ListInForm(OptionList):
    """A list of commands. The arrows run on past either end, into the rest of the form."""

    DEFAULT_CSS = "ListInForm { text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", show=False)]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.lines: Sequence[Command] = ()
        self._texts: list[Text] = []

    @property
    def chosen(self) -> Command | None:
        return None if self.highlighted is None else self.lines[self.highlighted]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave Enter to the form, so that the bar can say what it does."""
        return action != "select"

    def put(self, lines: Sequence[Command]) -> None:
        """Show these commands. The cursor stays on its command, if that is still there."""
        before, self.lines = self.chosen, lines
        longest = max((cell_len(one.does) for one in lines), default=0)
        room = max(_WIDEST_LINE - longest, _LEAST_LABEL)
        width = min(max((cell_len(one.label) for one in lines), default=0), room)
        if (texts := [_line_text(one, width) for one in lines]) != self._texts:
            self._texts, ids = texts, [one.id for one in lines]
            self.set_options(texts)
            kept = ids.index(before.id) if before and before.id in ids else 0
            self.highlighted = kept if lines else None

    def action_cursor_down(self) -> None:
        if self.highlighted in (None, self.option_count - 1):
            self.screen.focus_next()
        else:
            super().action_cursor_down()

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()


def _line_text(command: Command, label_width: int) -> Text:
    text = Text(f" {command.keys[0]}  " if command.keys else " ")
    label = Text(command.label, "bold" if command.does else "")
    if command.does:
        label.truncate(label_width, overflow="ellipsis", pad=True)
    text = Text.assemble(text, label, f"  {command.does}" if command.does else "")
    if command.refusal:
        text.stylize("dim not bold")
    return text
