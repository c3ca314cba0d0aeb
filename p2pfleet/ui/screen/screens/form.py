"""What the screens with fields share: rows of text and choices, and a line for problems."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import MAX_TYPED, parse_name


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


class Field(Input):
    """`?` still opens the help, since no field needs one."""

    def __init__(self, value: str, id: str, placeholder: str = "") -> None:
        super().__init__(value, placeholder, id=id, compact=True, max_length=MAX_TYPED)
        self.cursor_blink = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter, up and down are the form's, and so show in the bar."""
        return action not in ("submit", "scroll_up", "scroll_down")

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character != "?" and super().check_consume_key(key, character)


class _Row(Horizontal):
    """It marks its own label: `:focus-within` would lay the whole form out again at each move."""

    def __init__(self, label: str, field: Widget) -> None:
        self._text, self._label = label, Words(f" {label}", classes="label")
        super().__init__(self._label, field, classes="row", id=f"{field.id}-row")

    def on_descendant_focus(self) -> None:
        self._label.add_class("here").put(f"▌{self._text}")

    def on_descendant_blur(self) -> None:
        self._label.remove_class("here").put(f" {self._text}")


def row(label: str, field: Widget) -> Horizontal:
    return _Row(label, field)


class FormScreen(FleetScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "move", key_display="↑↓", tooltip="move between rows"),
        Binding("up", "app.focus_previous", show=False),
        Binding("question_mark,f1", "help", "help", tooltip="this help", priority=True),
    ]

    def field(self, id: str) -> Field:
        return self.query_one(f"#{id}", Field)

    def tell(self, text: str, problem: bool = False) -> None:
        message = self.query_one("#message", Words)
        message.set_class(problem, "problem")
        message.put(text)

    def name_in(self, id: str) -> str | None:
        """None if the field holds no proper name, which the player is then told."""
        try:
            return parse_name(self.field(id).value)
        except GameError as error:
            self.refuse(id, str(error))
            return None

    def refuse(self, id: str, problem: str) -> None:
        self.set_focus(self.field(id))
        self.tell(problem, problem=True)

    def keep_name(self) -> bool:
        name = self.name_in("name")
        if name and name != self.game.player_name:
            self.game.remember(name=name)
        return name is not None


class ChoosingScreen(FormScreen):
    """A form with `Choice`s. It is drawn again for each row, so that it can explain that row."""

    MOUSE = "Click a value to change it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "change", key_display="←→", tooltip="change a value"),
        Binding("left", "step(-1)", show=False),
    ]

    _explained = ""  # the row that the message is about

    @property
    def focused_id(self) -> str:
        return (self.focused and self.focused.id) or ""

    def choice(self, id: str) -> Choice:
        return self.query_one(f"#{id}", Choice)

    def tell(self, text: str, problem: bool = False) -> None:
        self._explained = self.focused_id
        super().tell(text, problem)

    def on_descendant_focus(self) -> None:
        if self.focused_id != self._explained:
            self.draw()

    def action_step(self, by: int) -> None:
        if isinstance(self.focused, Choice):
            self.focused.step(by)
