"""Help for whichever screen asked: its keys, the rules in play, the marks, and how it stays fair.

A key's line can be chosen, so every action can be reached from a keyboard with no Latin letters.
"""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import OptionList, TabbedContent, TabPane

from p2pfleet.present.sentences import ADVICE, FAIRNESS, GOAL, describe_rules, rules_label
from p2pfleet.ui.glyphs import GLYPHS, LIE, MEANINGS
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.screens.pages import PagedScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.rules import Answers

_FRAMES = f"[ ] aim   ◆ in the salvo   ( ) last shot   {LIE} a lie"
_COUNT_MARKS = (
    "\n3 shot in salvo 3   ○3 all of it missed   ✖3 all of it hit   x3, o3 your guess"
    "\nIn the ledger, 2# is two hits and a sinking."
)


class HelpScreen(PagedScreen):
    HEADING = "help"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,q,question_mark,f1", "back", "close", key_display="esc"),
    ]

    def __init__(self, about: FleetScreen, page: str = "keys") -> None:
        super().__init__()
        self._about, self._page = about, page
        keys: dict[str, list[ActiveBinding]] = {}
        for key in about.active_bindings.values():
            if key.binding.show or key.binding.tooltip:
                keys.setdefault(key.binding.action, []).append(key)
        self._keys = list(keys.values())

    def body(self) -> ComposeResult:
        rules = self._about.rules
        marks = [f"{GLYPHS[mark]} {MEANINGS[mark]}" for mark in list(MEANINGS)[:-1]]
        counts = _COUNT_MARKS if rules.answers is Answers.COUNT else ""
        pages = {
            "rules": [
                GOAL,
                f"These are {rules_label(rules)} rules. {' '.join(describe_rules(rules))}",
            ],
            "marks": [f"{'   '.join(marks)}\n{_FRAMES}{counts}"],
            "advice": ADVICE,
            "fairness": FAIRNESS,
        }
        with TabbedContent(initial=self._page):
            with TabPane("Keys", id="keys"):
                yield _Keys(*map(self._key_line, self._keys))
                yield Words(self._about.MOUSE, classes="spaced muted")
            for page, paragraphs in pages.items():
                with TabPane(page.capitalize(), id=page), VerticalScroll():
                    yield from (Words(text, classes="paragraph") for text in paragraphs)

    def _key_line(self, keys: list[ActiveBinding]) -> Text:
        written = dict.fromkeys(self.app.get_key_display(key.binding).lower() for key in keys)
        does = keys[0].binding.tooltip or keys[0].binding.description
        return Text.assemble((f"{'  '.join(written):>15}  ", "bold"), does)

    def on_mount(self) -> None:
        self.query_one(_Keys).highlighted = None  # so that Enter alone does nothing but close

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.call_later(self._perform, self._keys[event.option_index][0])

    async def _perform(self, key: ActiveBinding) -> None:
        await self.app.pop_screen()
        await self.app.run_action(key.binding.action, key.node)


class _Keys(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("enter", "select", "do it"),
    ]

    def action_select(self) -> None:
        if self.highlighted is None:
            self.app.pop_screen()
        else:
            super().action_select()
