"""A host waiting for its guest: the code, and what to type on the other machine."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Digits

from p2pfleet.start.finding import terms_text
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.wording import play_sentences, rules_label
from p2pfleet_protocol.game.rules import Rules

_MOST_COMMANDS = 3


class LobbyScreen(SittingScreen):
    HEADING = "waiting for a guest"

    @property
    def rules(self) -> Rules:
        assert self.model.hosting
        return self.model.hosting.rules

    def body(self) -> ComposeResult:
        hosting = self.model.hosting
        assert hosting
        with Vertical(id="middle"):
            yield Words("Tell your guest this code" if hosting.code else "This game is open")
            if (
                hosting.code
                and hosting.code.isascii()
                and hosting.code.replace("-", "").isdecimal()
            ):
                yield Digits(hosting.code.replace("-", " "))
            else:
                yield Words(hosting.code or "Anyone on the network may join", id="code")
            yield Words("On the other machine, choose Join a game, or run", classes="spaced")
            yield Words(hosting.commands[0], id="command")
            if others := hosting.commands[1:_MOST_COMMANDS]:
                yield Words("\n".join(["or, from another network:", *others]), classes="muted")
            terms = [
                f"{rules_label(self.rules)} rules",
                *terms_text(hosting.clock, hosting.watchers),
            ]
            rules = f"{' · '.join(terms)}\n{' '.join(play_sentences(self.rules))}"
            yield Words(rules, classes="spaced muted")
            yield Words(id="note", classes="problem")

    def draw(self) -> None:
        self.query_one("#note", Words).put(self.model.log[-1].text if self.model.log else "")
