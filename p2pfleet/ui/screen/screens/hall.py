"""Every live match at a glance, with the standings beside them."""

import asyncio
from dataclasses import replace
from math import ceil
from typing import ClassVar

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Digits

from p2pfleet.model.blocks import Block, Paragraphs, QrCode, Table
from p2pfleet.model.pages.hall import HallPage
from p2pfleet.play.watching import Watched
from p2pfleet.ui.screen.block_text import blocks_text, large_digits
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.screens.watch import STYLES
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.overview import overview
from p2pfleet.ui.tables import table_lines

_BARS, _DIGITS = 3, 4  # lines
_MARGINS = 3  # columns around the standings
_FOR_STANDINGS = 76  # columns beside a QR code, below which it takes their place
_PAGE_EVERY = 8  # seconds for each part of a list that is too long for the screen


class _Overview(TextLabel):
    def render(self) -> RenderableType:
        """Wrap the grids in a group. Textual would cache a style for each square of bare text."""
        return self.text if self.has_class("empty") else Group(self.text)


class HallScreen(PageScreen[HallPage]):
    CSS_PATH = STYLES
    KEYS_ACT_AT_ONCE = True  # or an Enter straight after R would enlarge a match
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
        yield TextLabel(id="delay")
        with Horizontal(id="hall"):
            yield TextLabel(id="phones")
            with Vertical(id="floor"):
                yield Digits(id="big-code")
                yield _Overview(id="overview")
            yield TextLabel(id="standings")
        yield TextLabel(id="latest")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._matches) or action not in ("choose", "enlarge")

    def draw(self) -> None:
        page, palette, (width, height) = self.page, self.palette, self.app.size
        captions = page.captions()
        self._matches = list(captions)
        self._chosen = max(min(self._chosen, len(self._matches) - 1), 0)
        notices, news = [] if self._matches else page.notices(), page.news()
        digits, big = "".join(map(large_digits, notices)), self.query_one(Digits)
        big.display = bool(digits)
        big.update(digits)
        for id, lines in (("#delay", [page.headline()]), ("#latest", news)):
            label = self.query_one(id, TextLabel)
            label.display = any(lines)
            label.put(palette.paint(*lines))
        room = height - _BARS - bool(page.headline()) - 2 * bool(news) - _DIGITS * bool(digits)
        blocks = page.blocks()
        taken = self._draw_qr_code([*notices, *blocks])
        width -= taken
        aside = 0 if taken and width < _FOR_STANDINGS else _aside_width(blocks, width)
        standings, hall = self.query_one("#standings", TextLabel), self.query_one(_Overview)
        standings.display, standings.styles.width = bool(aside), aside
        if aside:
            standings.put(self._page_of(blocks, aside - _MARGINS, room))
        hall.set_class(not self._matches, "empty")
        if self._matches:
            turn = None if self._chosen else _turn()
            hall.put(overview(captions, self._chosen, width - aside - 1, room, palette, turn))
        else:
            hall.put(self._page_of(notices, width - aside - 2 * _MARGINS, room))
        self.refresh_bindings()

    def _draw_qr_code(self, blocks: list[Block]) -> int:
        """Draw any QR code at the left, and return the columns that it takes."""
        address = next((one.address for one in blocks if isinstance(one, QrCode)), "")
        label = self.query_one("#phones", TextLabel)
        label.display = bool(address)
        if not address:
            return 0
        from p2pfleet.ui.qr import qr_text  # segno loads only for a phone

        label.put(code := qr_text(address, dark_terminal=self.palette.dark))
        return code.plain.index("\n") + 1

    def _page_of(self, blocks: list[Block], width: int, room: int) -> Text:
        """Return the blocks as text, with the longest cut down to the part that is due to be shown.

        Nobody stands at a projector to scroll, so that block turns its own pages.
        """

        def drawn(first: int, count: int) -> Text:
            cut = [_part(one, first, count) if one is longest else one for one in blocks]
            return blocks_text(cut, width, self.palette)

        def fits(first: int, count: int) -> bool:
            return len(drawn(first, count).wrap(self.app.console, width)) <= room

        longest = max(blocks, key=_length, default=None)
        total = _length(longest) if longest else 0
        if fits(0, total):
            return drawn(0, total)
        count = max(min(total, room), 1)
        while count > 1 and not all(fits(first, count) for first in range(0, total, count)):
            count -= 1
        return drawn(_turn() % max(ceil(total / count), 1) * count, count)

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._matches)
        self.draw()

    def action_enlarge(self, at: int | None = None) -> None:
        if (at := self._chosen if at is None else at) < len(self._matches):
            self._chosen = at
            self.press(self.page.enlarge_command(self._matches[at], at + 1))


def _turn() -> int:
    """Return a number that goes up each time that a page is due to turn."""
    return int(asyncio.get_running_loop().time() // _PAGE_EVERY)


def _length(block: Block) -> int:
    if isinstance(block, Table):
        return len(block.rows)
    return len(block.lines) if isinstance(block, Paragraphs) else 0


def _part(block: Block, first: int, count: int) -> Block:
    if isinstance(block, Table):
        return replace(block, rows=block.rows[first : first + count])
    if isinstance(block, Paragraphs):
        return replace(block, lines=block.lines[first : first + count])
    return block


def _aside_width(blocks: list[Block], width: int) -> int:
    """Return the columns that the widest table needs, within two fifths of the screen."""
    tables = [
        [one.brief_columns or one.columns, *(row.cells for row in one.rows)]
        for one in blocks
        if isinstance(one, Table)
    ]
    needed = max((cell_len(line) for table in tables for line in table_lines(table)), default=0)
    return max(min(needed + _MARGINS, width * 2 // 5), width // 4, 30)
