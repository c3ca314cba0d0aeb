"""Watching one match: both target grids, and the fleets once they are revealed."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.types import CSSPathType

from p2pfleet.model.grids import shots_at
from p2pfleet.model.lines import Line, turn_line
from p2pfleet.model.pages.watch import WatchPage
from p2pfleet.model.watching import watched_grid_title, watched_picture, watched_shooter
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet.ui.screen.widgets.roster import fit_sides, roster
from p2pfleet_protocol.game.battle import Seat

STYLES: CSSPathType = ["../screens.tcss", "../watch.tcss"]
_BELOW = 6  # lines, besides the rosters, that are not the grids'
_CATCHING_UP = 2  # more new turns than this at once are not worth an animation


class WatchScreen(PageScreen[WatchPage]):
    CSS_PATH = STYLES
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "pan(0, -3)", show=False, key_display="←↑↓→", tooltip="scroll large grids"),
        Binding("right", "pan(0, 3)", show=False),
        Binding("up", "pan(-3, 0)", show=False),
        Binding("down", "pan(3, 0)", show=False),
        Binding(
            "pageup", "page(True)", show=False, key_display="pgup pgdn", tooltip="read the log"
        ),
        Binding("pagedown", "page(False)", show=False),
    ]

    def __init__(self, page: WatchPage) -> None:
        super().__init__(page)
        self.watched, self.rules = page.watched, page.rules()
        self._log: list[Line] = []
        self._landed = len(page.watched.audit.turns)
        self._roster_width = 0

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat in Seat:
                with Vertical(classes="side"):
                    yield GridView(self.rules, "", seat.value)
                    yield TextLabel(id=f"{seat}-roster", classes="roster")
        yield MatchLog(self._log).add_class("below")
        yield TextLabel(id="state", classes="below")

    def arrange_for(self, width: int, height: int) -> None:
        known = shots_at(self.watched.audit, Seat.HOST)
        self._roster_width = fit_sides(self, known, width, height - _BELOW, self.palette)

    def draw(self) -> None:
        audit = self.watched.audit
        news, self._landed = audit.turns[self._landed :], len(audit.turns)
        for seat in Seat:
            fleet, grid = audit.revealed(seat), self.query_one(f"#{seat}", GridView)
            picture = watched_picture(audit, seat)
            grid.set_title(watched_grid_title(audit, seat))
            grid.set_class(watched_shooter(audit) is seat.other, "active")
            grid.draw(picture, follow=next(iter(picture.wrong or picture.last), None))
            struck = any(turn.by is not seat for turn in news)
            if struck and len(news) <= _CATCHING_UP and self.fleet_app.effects:
                grid.play(landing(picture))
            lines = roster(shots_at(audit, seat), fleet, self._roster_width, self.palette)
            self.query_one(f"#{seat}-roster", TextLabel).put(Text("\n").join(lines))
        unlogged = audit.turns[len(self._log) :]
        self._log += (turn_line(audit, turn, audit.name(turn.by)) for turn in unlogged)
        self.query_one(MatchLog).catch_up()
        state = self.palette.paint(*self.page.state_lines(), between=" ")
        self.query_one("#state", TextLabel).put(state)

    def action_pan(self, rows: int, columns: int) -> None:
        for grid in self.query(GridView):
            grid.pan(rows, columns)

    def action_page(self, back: bool) -> None:
        self.query_one(MatchLog).turn_page(back)
