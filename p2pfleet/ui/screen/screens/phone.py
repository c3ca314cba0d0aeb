"""A host waiting for a friend's phone: the code to scan."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.model.narration import phone_lines
from p2pfleet.ui.phone import qr_text
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.widgets.bars import Words

NEW_CODE = "at", "new_code", "new code"  # the key, its action and its label


class PhoneScreen(SittingScreen):
    HEADING = "a friend's phone"
    BINDINGS: ClassVar[list[BindingType]] = [Binding(*NEW_CODE)]

    def body(self) -> ComposeResult:
        yield Horizontal(Words(id="qr"), Words(id="scan"), id="phone")
        yield Words(id="phone-address")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "new_code" or not (self.model.phone and self.model.phone.address)

    def draw(self) -> None:
        phone = self.model.phone
        assert phone
        heading, *more = phone_lines(phone)
        # The address is too long to stand beside the code.
        self.query_one("#phone-address", Words).put(more.pop() if phone.address else "")
        code = qr_text(phone.address, dark_terminal=self.palette.dark) if phone.address else ""
        self.query_one("#qr", Words).put(code)
        words = [Text(heading, f"bold {self.palette.accent}"), *map(Text, more)]
        self.query_one("#scan", Words).put(Text("\n\n").join(words))
        self.refresh_bindings()
