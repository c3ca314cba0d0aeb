"""Help for whichever screen asked: its keys, the rules in play, advice, and how fairness works."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from p2pfleet.present.sentences import ADVICE, FAIRNESS, GOAL, describe_rules, rules_label
from p2pfleet.ui.glyphs import GLYPHS, LIE, MEANINGS
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.ui.screen.widgets.keys import offered_keys
from p2pfleet_protocol.game.rules import Answers

_FRAMES = f"[ ] aim   ◆ in the salvo   ( ) last shot   {LIE} a lie"
_COUNT_MARKS = (
    "\n3 shot in salvo 3   ○3 all of it missed   ✖3 all of it hit   x3, o3 your guess"
    "\nIn the ledger, 2# is two hits and a sinking."
)
_EVERYWHERE = {"ctrl+t": "light or dark", "ctrl+q": "quit; an unfinished match is kept"}


class HelpScreen(FleetScreen):
    HEADING = "help"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown,space", "page", "more", key_display="↑↓"),
        Binding("escape,enter,q", "back", "close"),
        Binding("question_mark,f1", "back", show=False),
    ]

    def __init__(self, about: FleetScreen) -> None:
        super().__init__()
        self._about = about

    def body(self) -> ComposeResult:
        rules, keys = self._about.rules, Text()
        own = {key: b.tooltip or b.description for key, b in offered_keys(self._about).items()}
        for key, does in (own | _EVERYWHERE).items():
            keys.append(f"{key:>10}  ", "bold").append(f"{does}\n")
        keys.append(self._about.MOUSE).rstrip()
        marks = [f"{GLYPHS[mark]} {MEANINGS[mark]}" for mark in list(MEANINGS)[:-1]]
        counts = _COUNT_MARKS if rules.answers is Answers.COUNT else ""
        sections: dict[str, Text | str] = {
            "Keys": keys,
            f"Rules: {rules_label(rules)}": " ".join([GOAL, *describe_rules(rules)]),
            "Marks": f"{'   '.join(marks)}\n{_FRAMES}{counts}",
            "Advice": "\n".join(ADVICE),
            "How it stays fair": "\n".join(FAIRNESS),
        }
        with VerticalScroll():
            for heading, text in sections.items():
                yield Words(heading, classes="heading")
                yield Words(text, classes="paragraph")

    def action_page(self) -> None:
        self.query_one(VerticalScroll).scroll_page_down(animate=False)
