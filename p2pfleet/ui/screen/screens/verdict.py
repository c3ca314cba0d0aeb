"""What a check has found: the answer in a band at the top, and the findings to scroll through."""

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll

from p2pfleet.model.blocks import Block, Grids
from p2pfleet.model.page import Page
from p2pfleet.ui.screen.block_text import blocks_text
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView

_BESIDES_GRIDS = 9  # lines, so that the start of what was checked shows beneath them
_MARGINS = 5  # columns, with the scroll bar


class VerdictScreen(PageScreen[Page]):
    AUTO_FOCUS = "VerticalScroll"
    MOUSE = "Scroll with the wheel or the arrow keys."

    def _parts(self) -> tuple[list[Block], Grids | None, list[Block]]:
        """Return the blocks before the grids, the grids, and the blocks after them."""
        blocks = self.page.blocks()
        for at, block in enumerate(blocks):
            if isinstance(block, Grids):
                return blocks[:at], block, blocks[at + 1 :]
        return blocks, None, []

    def body(self) -> ComposeResult:
        yield TextLabel(id="answer")
        with VerticalScroll(id="findings"):
            yield TextLabel(id="before")
            if grids := self._parts()[1]:
                titles = enumerate(grids.pictures)
                views = (GridView(grids.rules, title, f"grid-{at}") for at, title in titles)
                yield Horizontal(*views, id="grids")
            yield TextLabel(id="after")

    def arrange_for(self, width: int, height: int) -> None:
        for grid in self.query(GridView):
            grid.fit((width - _MARGINS) // 2, height - _BESIDES_GRIDS)

    def draw(self) -> None:
        (before, grids, after), headline = self._parts(), self.page.headline()
        (answer := self.query_one("#answer", TextLabel)).put(headline.text)
        answer.set_classes(headline.tone)
        for id, blocks in ("before", before), ("after", after):
            text = blocks_text(blocks, self.app.size.width - _MARGINS, self.palette)
            self.query_one(f"#{id}", TextLabel).put(text)
        pictures = grids.pictures.values() if grids else ()
        for view, picture in zip(self.query(GridView), pictures, strict=True):
            view.draw(picture, min(picture.wrong, default=None))
