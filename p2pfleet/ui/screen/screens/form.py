"""The screens with fields: the forms before a match, the settings, and switching player."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList

from p2pfleet.failure import Failure
from p2pfleet.model.forms import Field, FieldError, Form, SetupForm
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import NEW_PLAYER, MenuItem
from p2pfleet.start.plans import TournamentPlan
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import MAX_TYPED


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
        if value != self.value:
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


class TextField(Input):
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
        self._text, self._label = label, TextLabel(f" {label}", classes="label")
        super().__init__(self._label, field, classes="row", id=f"{field.id}-row")

    def on_descendant_focus(self) -> None:
        self._label.add_class("here").put(f"▌{self._text}")

    def on_descendant_blur(self) -> None:
        self._label.remove_class("here").put(f" {self._text}")


def row(label: str, field: Widget) -> Horizontal:
    return _Row(label, field)


def field_rows(fields: Mapping[str, Field]) -> ComposeResult:
    for id, field in fields.items():
        label = "  " * field.of_rules + field.label
        if field.choices:
            yield row(label, Choice(field.choices, field.value, id))
        else:
            yield row(label, TextField(field.value, id, field.placeholder))


class ListInForm(OptionList):
    """The arrows run on past either end, into the rest of the form."""

    DEFAULT_CSS = "ListInForm { text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "choose")]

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


class FieldsScreen(FleetScreen):
    """Rows to move between, and a message under them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "move", key_display="↑↓", tooltip="move between rows"),
        Binding("up", "app.focus_previous", show=False),
        Binding("question_mark,f1", "help", "help", tooltip="this help", priority=True),
    ]
    _explained = ""  # the row that the message is about

    @property
    def focused_id(self) -> str:
        return (self.focused and self.focused.id) or ""

    def field(self, id: str) -> TextField:
        return self.query_one(f"#{id}", TextField)

    def tell(self, line: Line) -> None:
        self._explained = self.focused_id
        self.query_one("#message", TextLabel).put(self.palette.paint(replace(line, loud=False)))

    def type_into(self, id: str) -> None:
        """A letter typed at a list begins that field. The key then goes to it, as any would."""
        if isinstance(self.focused, ListInForm):
            self.field(id).value = ""
            self.set_focus(self.field(id))


class FormScreen(FieldsScreen):
    """Draws a `Form`. It is drawn again for each row, so that it can explain that row."""

    AUTO_FOCUS = ""
    MOUSE = "Click a value to change it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "start"),
        Binding("right", "step(1)", "change", key_display="←→", tooltip="change a value"),
        Binding("left", "step(-1)", show=False),
    ]

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.form, self.HEADING = form, form.title

    @property
    def rules(self) -> Rules:
        with suppress(GameError):
            if isinstance(self.form, SetupForm):
                return self.form.rules
        return super().rules

    def body(self) -> ComposeResult:
        with Vertical(id="middle"), Vertical(id="form"):
            yield from field_rows(self.form.fields)
            yield TextLabel(id="message")
            yield Button(self.form.button, compact=True, action="screen.submit")

    def on_mount(self) -> None:
        self.set_focus(self.query_one(f"#{self.form.first_field}"))

    def draw(self) -> None:
        for id, field in self.form.fields.items():
            if field.choices:
                self.query_one(f"#{id}", Choice).put(field.value)
        self.tell(self.form.explain(self.focused_id))

    def on_descendant_focus(self) -> None:
        if self.focused_id != self._explained:
            self.draw()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.form.put(str(event.input.id), event.value)
        self.draw()

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self._read_texts()
        self.form.put(str(event.choice.id), event.choice.value)
        for text in self.query(TextField):
            text.value = self.form.fields[str(text.id)].value
        self.fleet_app.apply_settings()
        self.draw()

    def action_step(self, by: int) -> None:
        if isinstance(self.focused, Choice):
            self.focused.step(by)

    def action_submit(self) -> None:
        self._read_texts()
        try:
            plan = self.form.submit()
        except FieldError as error:
            if error.field:
                self.set_focus(self.field(error.field))
            self.tell(problem(error))
            return
        if isinstance(plan, TournamentPlan):
            from p2pfleet.model.organiser import OrganiserModel
            from p2pfleet.report.saving import write_tournament_page
            from p2pfleet.ui.screen.screens.organiser import OrganiserScreen

            model = OrganiserModel(self.fleet_app.options, plan, write_tournament_page)
            self.app.call_later(self.fleet_app.show, OrganiserScreen(model))
        elif plan:
            self.fleet_app.begin(plan)
        else:
            super().action_back()

    def action_back(self) -> None:
        if self.form.submits_on_leaving:
            self.action_submit()
        else:
            super().action_back()

    def take_failure(self, failure: Failure) -> bool:
        self.tell(problem(failure))
        return True

    def _read_texts(self) -> None:
        """A field's own message that it has changed may still be on its way."""
        for text in self.query(TextField):
            self.form.put(str(text.id), text.value)


class SettingsScreen(FormScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "done")]

    def draw(self) -> None:
        app = self.fleet_app
        self.form.fields["light"].value = app.profile.settings.light  # Ctrl+T changes it too
        super().draw()
        if self.focused_id == "effects" and app.profile.settings.effects and not app.effects:
            note = "TEXTUAL_ANIMATIONS=none keeps them off, whatever is chosen here."
            self.tell(Line(note, "text"))


class PlayersScreen(FieldsScreen):
    HEADING = MenuItem.PLAYER.label.lower()
    AUTO_FOCUS = "ListInForm"
    MOUSE = "Click a player, or press their number."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "add", "switch"),
        *(Binding(str(at + 1), f"pick({at})", show=False) for at in range(9)),
    ]

    def body(self) -> ComposeResult:
        self._names = self.fleet_app.profile.players()
        with Vertical(id="middle"), Vertical(id="form"):
            yield TextLabel("Who is playing?", classes="heading")
            yield ListInForm(*(Text(f" {at}  {name}") for at, name in enumerate(self._names, 1)))
            yield row(NEW_PLAYER, TextField("", "newcomer", "their name"))
            yield TextLabel("Each player has a history of their own.", id="message")

    def take_character(self, character: str) -> None:
        if character.isalpha():
            self.type_into("newcomer")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index)

    def action_pick(self, at: int) -> None:
        if at < len(self._names):
            self._switch(self._names[at])

    def action_add(self) -> None:
        self._switch(self.field("newcomer").value)

    def _switch(self, name: str) -> None:
        try:
            self.fleet_app.profile.switch(name)
        except (GameError, Failure) as error:
            self.tell(problem(error))
        else:
            self.action_back()
