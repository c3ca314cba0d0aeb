"""The screen for any page of lists, fields and entries."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList

from p2pfleet.model.blocks import Block, Choices, Entry, Fields, Grids
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Focus, Page
from p2pfleet.ui.screen.block_text import blocks_text
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.fields import Choice, FieldRow, ListInForm, TextField
from p2pfleet.ui.screen.widgets.grid import GridView

_INSIDE = 70  # columns, within the form's border


def _shape(blocks: list[Block]) -> list[object]:
    """Return what decides which widgets these blocks need."""

    def ids(block: Block) -> object:
        match block:
            case Fields(fields):
                return list(fields)
            case Grids(rules=rules, pictures=pictures):
                return rules, len(pictures)
        return block.id if isinstance(block, Entry) else None

    return [(type(block), ids(block)) for block in blocks]


class FormScreen(PageScreen[Page]):
    """Under the blocks is the page's message, or else a word about the field that has the focus."""

    AUTO_FOCUS = ""
    MOUSE = "Click a line to choose it, or a value to change it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "change", key_display="←→", tooltip="change a value"),
        Binding("left", "step(-1)", show=False),
        Binding("down", "app.focus_next", "move", key_display="↑↓", tooltip="move between rows"),
        Binding("up", "app.focus_previous", show=False),
        Binding("question_mark,f1", "help", "help", tooltip="this help", priority=True),
    ]

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._blocks = page.blocks()
        self._shape = _shape(self._blocks)
        self._form = next((block for block in self._blocks if isinstance(block, Fields)), None)
        self._texts: dict[str, str] = {}  # each typed field's value, as the page last had it
        self._obeyed: Focus | None = None
        self._message_at = ""  # the field that had the focus when the message came
        self.set_class(page is not page.stack.pages[0], "over-another")

    @property
    def outgrown(self) -> bool:
        return _shape(self.page.blocks()) != self._shape

    def field(self, id: str) -> TextField:
        return self.query_one(f"#{id}", TextField)

    def body(self) -> ComposeResult:
        typing = any(isinstance(block, Fields | Entry) for block in self._blocks)
        with Vertical(id="middle"), Vertical(id="form", classes="" if typing else "only-lists"):
            for at, block in enumerate(self._blocks):
                yield from self._widgets(block, f"block-{at}")
            details = self._form and any(field.detail for field in self._form.fields.values())
            searching = any(isinstance(one, Choices) and one.searching for one in self._blocks)
            yield TextLabel(id="message", classes="long" if details or searching else "")
            if main := self._main_command():
                yield Button(main.label, compact=True, action=f"screen.command({main.id!r})")

    def _widgets(self, block: Block, id: str) -> ComposeResult:
        match block:
            case Fields(fields):
                details = [field.detail for field in fields.values()]
                for at, (name, field) in enumerate(fields.items()):
                    widget = (
                        Choice(field.choices, field.value, name)
                        if field.choices
                        else TextField(field.value, name, field.placeholder)
                    )
                    row = FieldRow("  " * field.detail + field.label, widget)
                    yield row.set_class(at > 0 and details[at : at + 2] == [False, True], "spaced")
            case Entry():
                row = FieldRow(block.label, TextField(block.value, block.id, block.placeholder))
                before = self._blocks[self._blocks.index(block) - 1]
                yield row.set_class(not isinstance(before, Entry), "spaced")
            case Choices():
                yield TextLabel(id=f"{id}-heading", classes="heading")
                yield ListInForm(id)
            case Grids(_, rules, pictures):
                grids = (GridView(rules, title, f"{id}-{at}") for at, title in enumerate(pictures))
                yield Horizontal(*grids, id=id, classes="grids")
            case _:
                yield TextLabel(id=id, classes="spaced")

    def on_mount(self) -> None:
        first = self.query(f"#{self._form.first}" if self._form else "ListInForm, TextField")
        self.set_focus(next(iter(first), None))

    def arrange_for(self, width: int, height: int) -> None:
        for grid in self.query(GridView):
            grid.fit(_INSIDE // 2, height // 2)

    def draw(self) -> None:
        if _shape(blocks := self.page.blocks()) != self._shape:
            return  # a new screen is about to take this one's place
        self._blocks = blocks
        for at, block in enumerate(blocks):
            self._draw_block(block, f"block-{at}")
        if (focus := self.page.focus) and focus is not self._obeyed:
            self._obeyed = focus
            self.set_focus(field := self.query_one(f"#{focus.id}"))
            if isinstance(field, TextField):
                field.select_all()  # so that what is typed next replaces a mistake
        self._draw_message()

    def _draw_block(self, block: Block, id: str) -> None:
        match block:
            case Fields(fields):
                for name, field in fields.items():
                    if field.choices:
                        self.query_one(f"#{name}", Choice).put(field.value)
                    elif self._texts.setdefault(name, field.value) != field.value:
                        self._texts[name] = self.field(name).value = field.value
            case Entry():
                self.query_one(f"#{block.id}-row").visible = block.shown
            case Choices(heading, commands):
                self.query_one(f"#{id}-heading", TextLabel).put(heading)
                self.query_one(f"#{id}", ListInForm).put(commands)
            case Grids(pictures=pictures):
                for at, (title, picture) in enumerate(pictures.items()):
                    (grid := self.query_one(f"#{id}-{at}", GridView)).set_title(title)
                    grid.draw(picture)
            case _:
                label = self.query_one(f"#{id}", TextLabel)
                label.put(blocks_text([block], _INSIDE, self.palette))
                label.display = bool(label.text)

    @property
    def _focused_id(self) -> str:
        return (self.focused and self.focused.id) or ""

    def show_message(self, message: Line) -> None:
        self._message_at = self._focused_id
        self._draw_message()

    def _draw_message(self) -> None:
        line = self.page.message
        if self._form and not (line and self._message_at == self._focused_id):
            line = self._form.explain(self._focused_id)
        self.query_one("#message", TextLabel).put(self.palette.paint(replace(line, loud=False)))

    def _main_command(self) -> Command | None:
        return next(
            (one for one in self.page.commands() if one.prominence is Prominence.MAIN), None
        )

    def commands(self) -> list[Command]:
        """Return the page's commands, after those that act on whatever has the focus."""
        own: list[Command] = []
        for at, block in enumerate(self._blocks):
            if isinstance(block, Entry) and block.id == self._focused_id:
                submit = partial(block.submit, self.field(block.id).value)
                own = [Command(block.verb, block.verb, submit, ("enter",))]
            elif isinstance(block, Choices) and f"block-{at}" == self._focused_id:
                chosen = self.query_one(f"#block-{at}", ListInForm).chosen
                pick = partial(self.press, chosen) if chosen else lambda: None
                own = [Command(block.verb, block.verb, pick, ("enter",))]
                own += [chosen.beside] if chosen and chosen.beside else []
        return [*own, *super().commands()]

    def listed_commands(self) -> list[Command]:
        return [line for widget in self.query(ListInForm) for line in widget.lines]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step" or self._form is not None

    def press(self, command: Command) -> None:
        self._pass_on_texts()
        super().press(command)

    def take_character(self, character: str) -> None:
        """Move from a list to the first entry, when a character is typed that no command has."""
        commands = *self.commands(), *self.listed_commands()
        free = character.isalnum() and not any(character.lower() in one.keys for one in commands)
        if free and isinstance(self.focused, ListInForm):
            self._move_to_entry()

    def _move_to_entry(self) -> None:
        """Give the focus to the first entry, if there is one, and empty it."""
        entry = next((one for one in self._blocks if isinstance(one, Entry) and one.shown), None)
        if entry:
            self.field(entry.id).value = ""
            self.set_focus(self.field(entry.id))

    async def take_key(self, event: events.Key) -> bool:
        """Act on every key at once. In Textual's queues, a letter can overtake a Backspace."""
        field, typed = self.focused, event.character
        if isinstance(field, TextField) and typed and field.check_consume_key(event.key, typed):
            field.replace(typed, *field.selection)
            return True
        return self.obey_key(event) or await self.obey_binding(event.key)

    def take_paste(self, text: str) -> bool:
        if isinstance(self.focused, ListInForm):
            self._move_to_entry()
        if isinstance(self.focused, TextField):
            self.focused.paste(text)
        return True

    def watch_focused(self, focused: Widget | None) -> None:
        if isinstance(focused, TextField):
            focused.select_all()  # so that what is typed next replaces it

    def on_descendant_focus(self) -> None:
        self.update()

    def on_option_list_option_highlighted(self) -> None:
        self.update()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        assert isinstance(event.option_list, ListInForm)
        self.press(event.option_list.lines[event.option_index])

    def on_input_changed(self, event: Input.Changed) -> None:
        self._pass_on_texts()

    def on_choice_clicked(self, event: Choice.Clicked) -> None:
        self._step(event.choice, event.by)

    def action_step(self, by: int) -> None:
        if isinstance(self.focused, Choice):
            self._step(self.focused, by)

    def _step(self, choice: Choice, by: int) -> None:
        self._pass_on_texts()
        if self._form:
            self._form.put(str(choice.id), choice.value_after(by))
            self.draw()

    def _pass_on_texts(self) -> None:
        """Give the page what has been typed. A field's own word of that may still be on its way."""
        for id, known in self._texts.items():
            if self._form and (typed := self.field(id).value) != known:
                self._texts[id] = typed
                self._form.put(id, typed)
