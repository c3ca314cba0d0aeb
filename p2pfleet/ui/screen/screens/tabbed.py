"""A screen that shows one of several tabs at a time."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget

from p2pfleet.ui.screen.screens.base import P, PageScreen
from p2pfleet.ui.screen.widgets.bars import TabBar


class Tab(Vertical):
    def __init__(self, title: str, *children: Widget) -> None:
        super().__init__(*children)
        self.title = title


class TabbedScreen(PageScreen[P]):
    """The first widget of the open tab has the focus."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "page", key_display="←→", priority=True),
        Binding("left,shift+tab", "turn(-1)", show=False, priority=True),
    ]

    def __init__(self, page: P, open_at: int = 0) -> None:
        super().__init__(page)
        self._open_at = open_at
        self._tabs: list[Tab] = []

    def tabs(self) -> Iterable[Tab]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        self._tabs = list(self.tabs())
        yield Vertical(TabBar(), *self._tabs, id="book")

    def on_mount(self) -> None:
        self._open(self._open_at)

    def draw(self) -> None:
        self._draw_tabs()

    def _draw_tabs(self) -> None:
        self.query_one(TabBar).put_titles([tab.title for tab in self._tabs], self._open_at)

    def _open(self, at: int) -> None:
        self._open_at = at
        for tab in self._tabs:
            tab.display = tab is self._tabs[at]
        first = self._tabs[at].children[0]
        self.set_focus(first if first.can_focus else None, scroll_visible=False)
        self._draw_tabs()

    def on_tab_bar_chosen(self, event: TabBar.Chosen) -> None:
        self._open(event.at)

    def action_turn(self, by: int) -> None:
        self._open((self._open_at + by) % len(self._tabs))
