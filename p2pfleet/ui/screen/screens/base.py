"""What every screen has: a top bar, a bar of keys, help, and a notice for too small a terminal.

A binding that is shown goes in the bar. One that is shown or has a tooltip goes in the help.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.geometry import Size
from textual.messages import Prune
from textual.reactive import Reactive
from textual.screen import Screen
from textual.types import CSSPathType
from textual.widget import Widget

from p2pfleet.failure import Failure
from p2pfleet.ui.screen.base_app import BaseApp
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.bars import KeyBar, TextLabel, TopBar
from p2pfleet_protocol.game.rules import Rules

if TYPE_CHECKING:
    from p2pfleet.model.interactive import InteractiveMatch

LEAST_SIZE = Size(80, 24)


class FleetScreen(Screen[None]):
    CSS_PATH: ClassVar[CSSPathType | None] = "../screens.tcss"
    HEADING = ""
    MOUSE = ""  # a line for the help
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "help", tooltip="this help"),
        Binding("escape", "back", "back", tooltip="go back"),
    ]

    # Textual would paint the whole screen again whenever the focus moves.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    @property
    def fleet_app(self) -> BaseApp:
        return cast(BaseApp, self.app)

    @property
    def palette(self) -> Palette:
        return self.fleet_app.palette

    @property
    def rules(self) -> Rules:
        """Those that the help describes."""
        return self.fleet_app.profile.settings.rules

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """For the bar and the help: the focused widget's keys, the screen's, then the app's.

        The screen's go as they are declared, inherited ones last; Textual would put those first.
        """
        declared = [
            binding.action
            for kind in type(self).__mro__
            for binding in Binding.make_bindings(vars(kind).get("BINDINGS", ()))
        ]

        def place(key: ActiveBinding) -> int:
            if key.node is self:
                return declared.index(key.binding.action)
            return len(declared) if key.node is self.app else -1

        return dict(sorted(super().active_bindings.items(), key=lambda item: place(item[1])))

    def compose(self) -> ComposeResult:
        yield TopBar(self.HEADING)
        yield from self.body()
        yield KeyBar()
        yield TextLabel(id="too-small")

    def body(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw())
        self._adapt()

    def on_screen_suspend(self) -> None:
        """Drop what is drawn. Textual keeps the lines of its last 1,024 widgets, even when gone."""
        for widget in (self, *self.query("*")):
            widget.refresh()

    def on_unmount(self) -> None:
        self.app.theme_changed_signal.unsubscribe(self)  # or the app keeps every screen for ever

    def on_resize(self) -> None:
        self._adapt()

    async def on_prune(self, event: Prune) -> None:
        """Textual stops a screen's workers only after the widgets that they draw on have gone."""
        self.workers.cancel_node(self)

    def _adapt(self) -> None:
        (width, height), (least_width, least_height) = self.app.size, LEAST_SIZE
        notice = self.query_one("#too-small", TextLabel)
        notice.display = width < least_width or height < least_height
        notice.put(
            f"Make the terminal at least {least_width}×{least_height}; it is {width}×{height}.\n"
            "Nothing is lost meanwhile. Ctrl+Q leaves."
        )
        self.arrange_for(max(width, least_width), max(height, least_height))
        self.draw()

    def arrange_for(self, width: int, height: int) -> None:
        """Size whatever depends on the terminal's size."""

    def draw(self) -> None:
        """Bring the widgets up to date."""

    def take_character(self, character: str) -> None:
        """Called at once for each printable key, before any binding."""

    def take_failure(self, failure: Failure) -> bool:
        """True if this screen shows the failure itself, so that the player can try again."""
        return False

    def confirm(self, question: tuple[str, str] | None, then: Callable[[], object]) -> None:
        """Ask the question, if there is one, and act unless the answer is no."""
        from p2pfleet.ui.screen.screens.question import Question  # the menu has none

        def answered(yes: bool | None) -> None:
            if yes:
                then()

        if question:
            self.app.push_screen(Question(*question), answered)
        else:
            then()

    def action_help(self) -> None:
        self.fleet_app.show_help()

    def action_back(self) -> None:
        self.app.call_later(self.fleet_app.back)


class SittingScreen(FleetScreen):
    """A screen that draws a `InteractiveMatch`."""

    def __init__(self, model: "InteractiveMatch") -> None:
        super().__init__()
        self.model = model

    def on_screen_resume(self) -> None:
        self.model.changed()  # the match may have moved on behind a help or a question

    def action_back(self) -> None:
        self.confirm(self.model.leaving_question(), self.model.leave)

    def action_new_code(self) -> None:
        if phone := self.model.phone:
            self.confirm(self.model.new_code_question(), phone.new_code)
