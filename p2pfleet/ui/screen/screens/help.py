"""Help for whichever screen asked: its keys, the rules in play, advice, and how fairness works."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from p2pfleet.app.sentences import ADVICE, FAIRNESS, GOAL, describe_rules, rules_label
from p2pfleet.ui.glyphs import GLYPHS, LIE, MEANINGS
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words


class HelpScreen(FleetScreen):
    HEADING = "help"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1,enter,q", "back", "close"),
        Binding("pagedown,space", "page", "more", key_display="↑↓"),
    ]

    def __init__(self, about: FleetScreen) -> None:
        super().__init__()
        self._about = about
        self._keys = {
            self.app.get_key_display(binding): binding.tooltip or binding.description
            for binding in reversed([active.binding for active in about.active_bindings.values()])
            if binding.tooltip or (binding.show and binding.description)
        }

    def body(self) -> ComposeResult:
        rules, keys = self._about.rules, Text()
        everywhere = {"^t": "light or dark", "^q": "quit; a match is kept (^ is Ctrl)"}
        shown = {does: key for key, does in [*reversed(self._keys.items()), *everywhere.items()]}
        for does, key in shown.items():
            keys.append(f"{key:>10}  ", "bold").append(f"{does}\n")
        keys.append(self._about.MOUSE).rstrip()
        marks = [f"{GLYPHS[mark]} {MEANINGS[mark]}" for mark in list(MEANINGS)[:-1]]
        sections: dict[str, Text | str] = {
            "Keys": keys,
            f"Rules: {rules_label(rules)}": " ".join([GOAL, *describe_rules(rules)]),
            "Marks": f"{'   '.join(marks)}\n[ ] aim   ◆ in the salvo   ( ) last shot   {LIE} a lie",
            "Advice": "\n".join(ADVICE),
            "How it stays fair": "\n".join(FAIRNESS),
        }
        with VerticalScroll():
            for heading, text in sections.items():
                yield Words(heading, classes="heading")
                yield Words(text, classes="paragraph")

    def action_page(self) -> None:
        self.query_one(VerticalScroll).scroll_page_down(animate=False)
