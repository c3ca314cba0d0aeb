"""A screen of several pages, with a tab for each."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget

from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TabBar


class Page(Vertical):
    def __init__(self, title: str, *children: Widget) -> None:
        super().__init__(*children)
        self.title = title


class PagedScreen(FleetScreen):
    """The first widget of the open page has the focus."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "page", key_display="←→", priority=True),
        Binding("left,shift+tab", "turn(-1)", show=False, priority=True),
    ]

    def __init__(self, first: str = "") -> None:
        """`first` is the title of the page to open at, if that is not the first one."""
        super().__init__()
        self._first, self._open_at = first, 0
        self._pages: list[Page] = []

    def pages(self) -> Iterable[Page]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        self._pages = list(self.pages())
        yield Vertical(TabBar(), *self._pages, id="book")

    def on_mount(self) -> None:
        titles = [page.title.lower() for page in self._pages]
        self._open(titles.index(self._first) if self._first else 0)

    def draw(self) -> None:
        self._draw_tabs()

    def _draw_tabs(self) -> None:
        self.query_one(TabBar).put_titles([page.title for page in self._pages], self._open_at)

    def _open(self, at: int) -> None:
        self._open_at = at
        for page in self._pages:
            page.display = page is self._pages[at]
        first = self._pages[at].children[0]
        self.set_focus(first if first.can_focus else None, scroll_visible=False)
        self._draw_tabs()

    def on_tab_bar_chosen(self, event: TabBar.Chosen) -> None:
        self._open(event.at)

    def action_turn(self, by: int) -> None:
        self._open((self._open_at + by) % len(self._pages))
