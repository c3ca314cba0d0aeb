"""What every screen has: a top bar, its page's commands, help, and a notice for a small terminal.

A screen's own bindings are for moving about. Everything else is a command of its page, which gets
a key, a place in the bar and a line in the help without the screen knowing of it.
"""

from typing import Any, ClassVar, Generic, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.types import CSSPathType
from textual.widget import Widget

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Page
from p2pfleet.model.pages.help import help_command
from p2pfleet.ui.screen.base_app import BaseApp
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.bars import KeyBar, TextLabel, TopBar

LEAST_SIZE = Size(80, 24)
_LAST_IN_THE_BAR = ("chat", "help", "back")  # actions

P = TypeVar("P", bound=Page)


class PageScreen(Screen[None], Generic[P]):
    CSS_PATH: ClassVar[CSSPathType | None] = "../screens.tcss"
    MOUSE = ""  # a line for the help
    # Otherwise a command's key waits its turn behind whatever is being typed into a widget.
    KEYS_ACT_AT_ONCE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "help", tooltip="this help"),
    ]

    # Textual would paint the whole screen again whenever the focus moves.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self, page: P) -> None:
        super().__init__()
        self.page = page
        self._told = Line("")
        self._offered: list[Binding] = []

    @property
    def fleet_app(self) -> BaseApp:
        return cast(BaseApp, self.app)

    @property
    def palette(self) -> Palette:
        return self.fleet_app.palette

    @property
    def lingering(self) -> bool:
        """Whether this screen should stay a moment longer, although its page has been replaced."""
        return False

    @property
    def outgrown(self) -> bool:
        """Whether this screen must be built anew, because its page now needs other widgets."""
        return False

    def compose(self) -> ComposeResult:
        yield TopBar(self.page.title())
        yield from self.body()
        yield KeyBar()
        yield TextLabel(id="too-small")

    def body(self) -> ComposeResult:
        yield from ()

    def arrange_for(self, width: int, height: int) -> None:
        """Size whatever depends on the terminal's size."""

    def draw(self) -> None:
        """Bring the widgets of the body up to date."""

    def take_over_from(self, old: "PageScreen[Any]") -> None:
        """Carry on with anything that was half typed on the screen that this one replaces."""

    def take_character(self, character: str) -> None:
        """Take a printable key at once, before any binding or command does."""

    async def take_key(self, event: events.Key) -> bool:
        """Act on a key before the next is read. Returns False to leave it to Textual's queues."""
        return self.KEYS_ACT_AT_ONCE and self.obey_key(event)

    def take_paste(self, text: str) -> bool:
        """Act on a paste before the next key is read. Returns False to leave it to Textual."""
        return False

    async def obey_binding(self, key: str) -> bool:
        """Run the action that the focused widget, the screen or the app binds to a key, if any."""
        bound = super().active_bindings.get(key)
        return bound is not None and await self.app.run_action(bound.binding.action, bound.node)

    def update(self) -> None:
        """Bring the whole screen up to date with its page."""
        self.draw_top_bar()
        self.draw()
        if (message := self.page.message) is not self._told:
            self._told = message
            self.show_message(message)
        if (offered := [key.binding for key in self._command_keys()]) != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def draw_top_bar(self) -> None:
        badges = self.palette.paint(*self.page.badges(), between="  ")
        self.query_one(TopBar).put(self.page.title(), badges)

    def show_message(self, message: Line) -> None:
        """Show the page's new message as a toast. A screen with a place for it overrides this."""
        if message:
            self.app.clear_notifications()
            self.notify(message.text, severity="warning", markup=False)

    def commands(self) -> list[Command]:
        """Return the commands that belong in the bar and the help."""
        return [*self.page.moves(), *self.page.commands()]

    def listed_commands(self) -> list[Command]:
        """Return the commands whose keys are shown beside them, in a list on the screen."""
        return []

    def press(self, command: Command) -> None:
        self.page.stack.press(self.page, command)

    def obey_key(self, event: events.Key) -> bool:
        """Press the command that has this key. Returns False if none has."""
        printed = event.character if event.is_printable and event.key != "space" else None
        key = printed.lower() if printed else event.key
        offered = (one for one in (*self.commands(), *self.listed_commands()) if one.offered)
        command = next((one for one in offered if key in one.keys), None)
        if not (command or key in self.page.back().keys) or event.key in self._own_keys():
            return False
        if command:
            self.press(command)
        else:
            self.action_back()
        return True

    def on_key(self, event: events.Key) -> None:
        if not self.KEYS_ACT_AT_ONCE and self.obey_key(event):
            event.stop()

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The keys to show in the bar and the help.

        The focused widget's come first, then the screen's, the page's and the app's.
        """
        declared = [
            binding.action
            for kind in type(self).__mro__
            for binding in Binding.make_bindings(vars(kind).get("BINDINGS", ()))
        ]

        def place(key: ActiveBinding) -> tuple[int, int]:
            action = key.binding.action
            if key.node is not self:
                return (4, 0) if key.node is self.app else (0, 0)
            if action in _LAST_IN_THE_BAR:
                return 3, _LAST_IN_THE_BAR.index(action)
            return (1, declared.index(action)) if action in declared else (2, 0)

        keys, own = super().active_bindings, self._own_keys()
        for key in reversed(self._command_keys()):
            if key.binding.key not in own:
                keys.pop(key.binding.key, None)
                keys = {key.binding.key: key} | keys
        return dict(sorted(keys.items(), key=lambda item: place(item[1])))

    def _own_keys(self) -> set[str]:
        """Return the keys that this screen binds for itself, and so keeps from any command."""
        bound = super().active_bindings.items()
        return {key for key, its in bound if its.binding.show or its.binding.tooltip}

    def _command_keys(self) -> list[ActiveBinding]:
        back, keys = self.page.back(), []
        for command in filter(lambda one: one.offered, [*self.commands(), back]):
            action = "back" if command is back else f"command({command.id!r})"
            word, does = command.id.partition(" ")[0], command.does or command.label.lower()
            in_bar = bool(command.keys) and command.prominence is not Prominence.RARE
            for key in command.keys or [action]:  # one with no key is still a line of the help
                shown = None if command.keys else " "
                binding = Binding(key, action, word, in_bar, shown, tooltip=does)
                keys.append(ActiveBinding(self, binding, enabled=True))
        return keys

    def action_command(self, id: str) -> None:
        for command in self.commands():
            if command.id == id:
                self.press(command)

    def action_help(self) -> None:
        self.press(help_command(self.page))

    def action_back(self) -> None:
        self.press(self.page.back())

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.update())
        self._adapt()

    def on_screen_suspend(self) -> None:
        """Drop what is drawn. Textual keeps the lines of its last 1,024 widgets, even when gone."""
        for widget in (self, *self.query("*")):
            widget.refresh()

    def on_unmount(self) -> None:
        self.app.theme_changed_signal.unsubscribe(self)  # or the app keeps every screen for ever

    def on_resize(self) -> None:
        self._adapt()

    def _adapt(self) -> None:
        (width, height), (least_width, least_height) = self.app.size, LEAST_SIZE
        notice = self.query_one("#too-small", TextLabel)
        notice.display = width < least_width or height < least_height
        notice.put(
            f"Make the terminal at least {least_width}×{least_height}; it is {width}×{height}.\n"
            "Nothing is lost meanwhile. Ctrl+Q leaves."
        )
        self.arrange_for(max(width, least_width), max(height, least_height))
        self.update()
