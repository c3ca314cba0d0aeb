"""Every live match at a glance, with the standings beside them."""

import asyncio
from dataclasses import replace
from math import ceil
from typing import ClassVar

from rich.console import Group, RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Digits

from p2pfleet.model.blocks import Block, Paragraphs, Table
from p2pfleet.model.pages.hall import HallPage
from p2pfleet.play.watching import Watched
from p2pfleet.ui.screen.block_text import blocks_text, large_digits
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.screens.watch import STYLES
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.overview import overview

_BARS, _DIGITS = 3, 4  # lines
_PAGE_EVERY = 8  # seconds for each part of a list that is too long for the screen


class _Overview(TextLabel):
    def render(self) -> RenderableType:
        """Wrap the grids in a group. Textual would cache a style for each square of bare text."""
        return self.text if self.has_class("empty") else Group(self.text)


class HallScreen(PageScreen[HallPage]):
    CSS_PATH = STYLES
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,down,tab", "choose(1)", "choose", key_display="←→"),
        Binding("left,up,shift+tab", "choose(-1)", show=False),
        Binding("enter", "enlarge", "enlarge", tooltip="enlarge the chosen match"),
        Binding("1", "enlarge(0)", show=False, key_display="1-9", tooltip="enlarge that match"),
        *(Binding(str(at + 1), f"enlarge({at})", show=False) for at in range(1, 9)),
    ]

    def __init__(self, page: HallPage) -> None:
        super().__init__(page)
        self._matches: list[Watched] = []
        self._chosen = 0

    def body(self) -> ComposeResult:
        yield Digits(id="big-code")
        with Horizontal(id="hall"):
            yield _Overview(id="overview")
            yield TextLabel(id="standings")
        yield TextLabel(id="latest")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._matches) or action not in ("choose", "enlarge")

    def draw(self) -> None:
        page, palette, (width, height) = self.page, self.palette, self.app.size
        self._matches = page.matches()
        self._chosen = max(min(self._chosen, len(self._matches) - 1), 0)
        notices, news = [] if self._matches else page.notices(), page.news()
        digits, big = "".join(map(large_digits, notices)), self.query_one(Digits)
        big.display = bool(digits)
        big.update(digits)
        latest = self.query_one("#latest", TextLabel)
        latest.display = bool(news)
        latest.put(palette.paint(*news))
        room, aside = height - _BARS - 2 * bool(news) - _DIGITS * bool(digits), max(width // 4, 30)
        standings, hall = self.query_one("#standings", TextLabel), self.query_one(_Overview)
        standings.styles.width = aside
        standings.put(
            blocks_text([_turning(one, room) for one in page.blocks()], aside - 3, palette)
        )
        hall.set_class(not self._matches, "empty")
        if self._matches:
            hall.put(overview(self._matches, self._chosen, width - aside - 1, room, palette))
        else:
            hall.put(blocks_text([_turning(one, room) for one in notices], width - aside, palette))
        self.refresh_bindings()

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._matches)
        self.draw()

    def action_enlarge(self, at: int | None = None) -> None:
        if (at := self._chosen if at is None else at) < len(self._matches):
            self._chosen = at
            self.press(self.page.enlarge_command(self._matches[at], at + 1))


def _turning(block: Block, room: int) -> Block:
    """Return the part of a long block that is due now. Nobody stands at a projector to scroll."""
    if not isinstance(block, Table | Paragraphs):
        return block
    room = max(room - 2, 1)  # for its headings
    pages = max(ceil(len(block.rows if isinstance(block, Table) else block.lines) / room), 1)
    first = int(asyncio.get_running_loop().time() // _PAGE_EVERY) % pages * room
    if isinstance(block, Table):
        return replace(block, rows=block.rows[first : first + room])
    return replace(block, lines=block.lines[first : first + room])
