"""A host waiting for its guest: the code, and what to type on the other machine."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Digits

from p2pfleet.model.lobby import ELSEWHERE, Lobby
from p2pfleet.play.events import Hosting
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.rules import Rules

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
            yield Words(lobby.heading)
            if lobby.digits:
                yield Digits(lobby.digits)
            else:
                yield Words(hosting.code or "Anyone on the network may join", id="code")
            yield Words(lobby.instruction, classes="spaced")
            yield Words(hosting.commands[0], id="command")
            if elsewhere := elsewhere_text(hosting):
                yield Words(elsewhere, classes="muted")
            yield Words("\n".join(lobby.terms), classes="spaced muted")
            yield Words(id="note", classes="problem")

    def draw(self) -> None:
        self.query_one("#note", Words).put(self.model.log[-1].text if self.model.log else "")
