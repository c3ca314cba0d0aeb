"""A question that must be answered before something that cannot be undone."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

from p2pfleet.model.command import Command
from p2pfleet.model.page import PageStack
from p2pfleet.ui.screen.widgets.bars import TextLabel


class QuestionScreen(ModalScreen[None]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,Y", "answer(True)", priority=True),
        Binding("n,N,escape", "answer(False)", priority=True),
        Binding("left,right,up,down", "app.focus_next"),
    ]

    def __init__(self, stack: PageStack, command: Command) -> None:
        super().__init__()
        self._stack, self.command = stack, command

    def compose(self) -> ComposeResult:
        question = self.command.question
        assert question
        with Vertical():
            yield TextLabel(question.text, classes="heading")
            yield TextLabel(question.consequence, classes="paragraph")
            with Horizontal():
                yield Button(f"{question.yes} (y)", compact=True, action="screen.answer(True)")
                no = f"{question.no} (n)"
                yield Button(no, id="no", compact=True, action="screen.answer(False)")

    def action_answer(self, yes: bool) -> None:
        if self._stack.asking is self.command:
            self._stack.answer(yes)
