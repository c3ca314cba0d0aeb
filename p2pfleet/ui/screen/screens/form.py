"""What the screens with fields share: a name, moving between rows, and a line for problems."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input

from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import MAX_TYPED, parse_name


class Field(Input):
    """`?` still opens the help, since no field needs one."""

    def __init__(self, value: str, id: str, placeholder: str = "") -> None:
        super().__init__(value, placeholder, id=id, compact=True, max_length=MAX_TYPED)
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character != "?" and super().check_consume_key(key, character)


def row(label: str, field: Widget) -> Horizontal:
    return Horizontal(Words(label, classes="label"), field, classes="row", id=f"{field.id}-row")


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

    def keep_name(self) -> bool:
        try:
            name = parse_name(self.field("name").value)
        except GameError as error:
            self.tell(str(error), problem=True)
            self.field("name").focus()
            return False
        if name != self.game.player_name:
            self.game.remember(name=name)
        return True
