"""A screen of several pages, with a tab for each."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TabbedContent, TabPane, Tabs

from p2pfleet.ui.screen.screens.base import FleetScreen


class PagedScreen(FleetScreen):
    """Its body is a `TabbedContent`. The first widget of the open page has the focus."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "page", key_display="←→", priority=True),
        Binding("left,shift+tab", "turn(-1)", show=False, priority=True),
    ]

    def on_mount(self) -> None:
        self.query_one(Tabs).can_focus = False

    def on_tabbed_content_tab_activated(self, event: TabbedContent.TabActivated) -> None:
        if event.pane.id == event.tabbed_content.active:
            self.set_focus(event.pane.children[0])

    def action_turn(self, by: int) -> None:
        pages = [pane.id or "" for pane in self.query(TabPane)]
        book = self.query_one(TabbedContent)
        self.set_focus(None)  # or the book would turn back to the page that has it
        book.active = pages[(pages.index(book.active) + by) % len(pages)]
