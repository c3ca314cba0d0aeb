"""Between two people at one keyboard while they place. It shows nothing of either fleet."""

from textual.app import ComposeResult
from textual.containers import Center, Vertical

from p2pfleet.model.pages.placing import HandoverPage
from p2pfleet.ui.screen.block_text import blocks_text
from p2pfleet.ui.screen.screens.match import MatchScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel


class HandoverScreen(MatchScreen[HandoverPage]):
    BUTTONS = ("place",)

    def body(self) -> ComposeResult:
        with Vertical(id="handover"):
            yield TextLabel(id="next")
            yield TextLabel(id="caution")
            yield Center(*self.buttons())
        yield from self.log_row()

    def draw(self) -> None:
        super().draw()
        caution = blocks_text(self.page.blocks(), self.app.size.width, self.palette)
        self.query_one("#next", TextLabel).put(self.palette.paint(self.page.headline()))
        self.query_one("#caution", TextLabel).put(caution)
