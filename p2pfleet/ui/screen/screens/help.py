"""The help: the keys of the screen beneath, the marks on a grid, and the page's own topics.

A key's line can be chosen, so every action can be reached from a keyboard with no Latin letters.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import OptionList

from p2pfleet.model.grids import GLYPHS, GUESSES, LIE, MARKED, MEANINGS, Mark
from p2pfleet.model.pages.help import HelpPage
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.screens.tabbed import Tab, TabbedScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet_protocol.game.rules import Answers

_MARKS = {GLYPHS[mark]: meaning for mark, meaning in MEANINGS.items()} | {
    "[ ]": "your aim",
    "( )": "the last shot",
    MARKED: "in your salvo; in a replay, a better square",
    LIE: "a lie, or a ship that may not lie there",
}
_COUNT_MARKS = {
    "7": "shot in your seventh salvo",
    f"{GLYPHS[Mark.MISS]}7  {GLYPHS[Mark.HIT]}7": "all of that salvo missed, or all of it hit",
    f"{GUESSES['ship']}7  {GUESSES['water']}7": "your guess: ship, or water",
    f"{GLYPHS[Mark.SUNK]}  {LIE}": "in the ledger: a ship sunk; guesses that contradict the count",
}


class HelpScreen(TabbedScreen[HelpPage]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,q,question_mark,f1", "back", "close", key_display="esc"),
    ]

    def __init__(self, page: HelpPage) -> None:
        super().__init__(page, open_at=0 if page.about_keys else 1)
        self._keys: list[list[ActiveBinding]] = []  # those of each action

    def tabs(self) -> Iterable[Tab]:
        beneath: PageScreen[Any] = next(
            screen
            for screen in reversed(self.app.screen_stack)
            if isinstance(screen, PageScreen) and screen is not self
        )
        keys: dict[str, list[ActiveBinding]] = {}
        for key in beneath.active_bindings.values():
            if key.binding.show or key.binding.tooltip:
                keys.setdefault(key.binding.action, []).append(key)
        self._keys = list(keys.values())
        mouse = TextLabel(beneath.MOUSE, classes="spaced muted")
        yield Tab("Keys", _Keys(*map(self._key_line, self._keys)), mouse)
        marks = _MARKS | (_COUNT_MARKS if self.page.rules().answers is Answers.COUNT else {})
        key_to_marks = Text("\n").join(_entry(mark, means, 6) for mark, means in marks.items())
        first, *others = self.page.topics().items()
        topics: list[tuple[str, Sequence[Text | str]]] = [first, ("Marks", [key_to_marks]), *others]
        for title, paragraphs in topics:
            words = (TextLabel(text, classes="paragraph") for text in paragraphs)
            yield Tab(title, VerticalScroll(*words))

    def _key_line(self, keys: list[ActiveBinding]) -> Text:
        written = dict.fromkeys(self.app.get_key_display(key.binding).lower() for key in keys)
        does = keys[0].binding.tooltip or keys[0].binding.description
        return _entry("  ".join(written).strip(), does, 15)

    def on_mount(self) -> None:
        self.query_one(_Keys).highlighted = None  # so that Enter alone does nothing but close

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.call_later(self._perform, self._keys[event.option_index][0])

    async def _perform(self, key: ActiveBinding) -> None:
        self.action_back()
        await self.fleet_app.follow_pages()
        if key.node in (self.app, self.app.screen, self.app.focused):  # the match may have moved on
            await self.app.run_action(key.binding.action, key.node)


def _entry(term: str, meaning: str, width: int) -> Text:
    return Text.assemble((f"{term:>{width}}  ", "bold"), meaning)


class _Keys(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("enter", "select", "do it"),
    ]

    def action_select(self) -> None:
        if self.highlighted is None:
            self.call_later(self.run_action, "screen.back")
        else:
            super().action_select()
