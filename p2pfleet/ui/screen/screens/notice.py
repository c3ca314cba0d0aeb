"""The screens for a page that is only looked at: a notice while waiting, or a text to read."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Digits

from p2pfleet.model.blocks import Block, QrCode, Table
from p2pfleet.model.page import Page
from p2pfleet.ui.screen.block_text import blocks_text, large_digits
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel


def _side_piece(blocks: list[Block]) -> QrCode | Table | None:
    """Return the block that takes the left of the screen, with the words beside it."""
    return next((block for block in blocks if isinstance(block, QrCode | Table)), None)


class NoticeScreen(PageScreen[Page]):
    """Everything is centred, unless there is a QR code or a table to stand at the left."""

    AUTO_FOCUS = "VerticalScroll"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._side_kind = type(_side_piece(page.blocks()))

    @property
    def outgrown(self) -> bool:
        return self._side_kind is not type(_side_piece(self.page.blocks()))

    def body(self) -> ComposeResult:
        if self._side_kind is QrCode:
            yield Horizontal(TextLabel(id="qr"), TextLabel(id="scan"), id="phone")
            yield TextLabel(id="phone-address")  # too long to stand beside the code
        elif self._side_kind is Table:
            yield TextLabel(id="prospect")
            with Horizontal(id="hall"):
                yield VerticalScroll(TextLabel(id="table"))
                yield TextLabel(id="others")
        else:
            yield Vertical(TextLabel(id="above"), Digits(), TextLabel(id="below"), id="middle")

    def draw(self) -> None:
        if self.outgrown:
            return
        blocks, headline = self.page.blocks(), self.palette.paint(self.page.headline())
        match side := _side_piece(blocks):
            case QrCode(address):
                from p2pfleet.ui.qr import qr_text  # segno loads only for a phone

                self._put(
                    "qr", qr_text(address, dark_terminal=self.palette.dark) if address else ""
                )
                words = self._text([block for block in blocks if block is not side])
                self._put("scan", Text("\n\n").join([headline, words]))
                self._put("phone-address", self._text([side]))
            case Table():
                at = blocks.index(side)
                self._put("prospect", Text("\n").join([headline, self._text(blocks[:at])]))
                self._put("table", self._text([side], self.app.size.width * 3 // 5 - 5))
                self._put("others", self._text(blocks[at + 1 :]))
            case None:
                digits, widget = "".join(map(large_digits, blocks)), self.query_one(Digits)
                widget.display = bool(digits)
                widget.update(digits)
                self._put("above", headline)
                self._put("below", self._text(blocks))

    def _text(self, blocks: list[Block], width: int = 0) -> Text:
        return blocks_text(blocks, width or self.app.size.width, self.palette)

    def _put(self, id: str, text: Text | str) -> None:
        self.query_one(f"#{id}", TextLabel).put(text)


class ReadingScreen(PageScreen[Page]):
    AUTO_FOCUS = "VerticalScroll"

    def body(self) -> ComposeResult:
        yield VerticalScroll(TextLabel(id="text"), id="details")

    def draw(self) -> None:
        text = blocks_text(self.page.blocks(), self.app.size.width - 4, self.palette)
        self.query_one("#text", TextLabel).put(text)
