"""Between two people at one keyboard while they place. It shows nothing of either fleet."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Center, Vertical

from p2pfleet.ui.screen.screens.match import MatchScreen, action_button, key
from p2pfleet.ui.screen.widgets.bars import TextLabel


class HandoverScreen(MatchScreen):
    # Not Enter: that ends the placing before this, and one too many would show the next fleet.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "uncover", "place", tooltip="show your grid, and place your fleet"),
    ]

    def body(self) -> ComposeResult:
        with Vertical(id="handover"):
            yield TextLabel(id="next")
            yield TextLabel(id="caution")
            yield Center(action_button("Place my fleet", "uncover"))
        yield from self.log_row()

    def draw(self) -> None:
        super().draw()
        heading, caution = self.model.handover()
        self.query_one("#next", TextLabel).put(Text(heading, f"bold {self.palette.accent}"))
        self.query_one("#caution", TextLabel).put("\n".join(caution))
        self.query_one("#uncover").visible = self.model.fleet_wanted

    def action_uncover(self) -> None:
        self.model.confirm_handover()
