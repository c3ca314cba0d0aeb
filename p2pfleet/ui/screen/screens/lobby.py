"""A host waiting for its guest, or for a friend's phone: the code, and what to do with it."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Digits

from p2pfleet.model.lobby import ELSEWHERE, Lobby
from p2pfleet.model.narration import phone_lines
from p2pfleet.play.events import Hosting
from p2pfleet.ui.phone import qr_text
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet_protocol.game.rules import Rules

NEW_CODE = "at", "new_code", "new code"  # the key, its action and its label
_MOST_COMMANDS = 3


def elsewhere_text(hosting: Hosting) -> str:
    """The commands for other networks, as many as there is room for."""
    others = hosting.commands[1:_MOST_COMMANDS]
    return "\n".join([ELSEWHERE, *others]) if others else ""


class LobbyScreen(SittingScreen):
    HEADING = "waiting for a guest"

    @property
    def rules(self) -> Rules:
        assert self.model.hosting
        return self.model.hosting.rules

    def body(self) -> ComposeResult:
        hosting = self.model.hosting
        assert hosting
        lobby = Lobby(hosting)
        with Vertical(id="middle"):
            yield TextLabel(lobby.heading)
            if lobby.digits:
                yield Digits(lobby.digits)
            else:
                yield TextLabel(hosting.code or "Anyone on the network may join", id="code")
            yield TextLabel(lobby.instruction, classes="spaced")
            yield TextLabel(hosting.commands[0], id="command")
            if elsewhere := elsewhere_text(hosting):
                yield TextLabel(elsewhere, classes="muted")
            yield TextLabel("\n".join(lobby.terms), classes="spaced muted")
            yield TextLabel(id="note", classes="problem")

    def draw(self) -> None:
        self.query_one("#note", TextLabel).put(self.model.log[-1].text if self.model.log else "")


class PhoneScreen(SittingScreen):
    HEADING = "a friend's phone"
    BINDINGS: ClassVar[list[BindingType]] = [Binding(*NEW_CODE)]

    def body(self) -> ComposeResult:
        yield Horizontal(TextLabel(id="qr"), TextLabel(id="scan"), id="phone")
        yield TextLabel(id="phone-address")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "new_code" or not (self.model.phone and self.model.phone.address)

    def draw(self) -> None:
        phone = self.model.phone
        assert phone
        heading, *more = phone_lines(phone)
        # The address is too long to stand beside the code.
        self.query_one("#phone-address", TextLabel).put(more.pop() if phone.address else "")
        code = qr_text(phone.address, dark_terminal=self.palette.dark) if phone.address else ""
        self.query_one("#qr", TextLabel).put(code)
        words = [Text(heading, f"bold {self.palette.accent}"), *map(Text, more)]
        self.query_one("#scan", TextLabel).put(Text("\n\n").join(words))
        self.refresh_bindings()
