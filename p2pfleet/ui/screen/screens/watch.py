"""Watching one match: both target grids, and the fleets once they are revealed."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.types import CSSPathType

from p2pfleet.model.grids import shots_at
from p2pfleet.model.lines import Line, turn_line
from p2pfleet.model.watching import (
    WatchModel,
    watched_badge,
    watched_grid_title,
    watched_picture,
    watched_prompt,
    watched_shooter,
    watched_title,
)
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet.ui.screen.widgets.roster import fit_sides, roster
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

STYLES: CSSPathType = ["../screens.tcss", "../watch.tcss"]
_BELOW = 6  # lines, besides the rosters, that are not the grids'
_CATCHING_UP = 2  # more new turns than this at once are not worth an animation


class WatchScreen(FleetScreen):
    """Whoever opens it calls `changed`, and opens another for a rematch.

    With a `model` it is all that the program shows, so leaving it exits.
    """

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
        Binding("escape,q", "back", "leave"),
    ]

    def __init__(self, watched: Watched, model: WatchModel | None = None) -> None:
        super().__init__()
        self.watched, self._model = watched, model
        self._log: list[Line] = []
        self._landed = len(watched.audit.turns)
        self._roster_width = 0
        self._stale = False

    @property
    def rules(self) -> Rules:
        return self.watched.audit.rules

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat in Seat:
                with Vertical(classes="side"):
                    yield GridView(self.rules, "", seat.value)
                    yield TextLabel(id=f"{seat}-roster", classes="roster")
        yield MatchLog(self._log).add_class("below")
        yield TextLabel(id="state", classes="below")

    def changed(self) -> None:
        """However many entries come at once, the screen is drawn once."""
        if self.is_mounted and not self._stale:
            self._stale = True
            self.call_later(self.draw)

    def arrange_for(self, width: int, height: int) -> None:
        known = shots_at(self.watched.audit, Seat.HOST)
        self._roster_width = fit_sides(self, known, width, height - _BELOW, self.palette)

    def draw(self) -> None:
        self._stale, audit = False, self.watched.audit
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
        self.query_one(TopBar).put(
            watched_title(self.watched), self.palette.paint(watched_badge(audit))
        )
        prompt = [*watched_prompt(self.watched), *([self._model.notice] if self._model else [])]
        self.query_one("#state", TextLabel).put(self.palette.paint(*prompt, between=" "))

    def action_pan(self, rows: int, columns: int) -> None:
        for grid in self.query(GridView):
            grid.pan(rows, columns)

    def action_page(self, back: bool) -> None:
        self.query_one(MatchLog).turn_page(back)

    def action_back(self) -> None:
        (self.app.exit if self._model else super().action_back)()


class WatchOneScreen(FleetScreen):
    """Connects, and then lies under the screen of each match that comes."""

    CSS_PATH = STYLES
    HEADING = "watch"

    def __init__(self, model: WatchModel) -> None:
        super().__init__()
        self._model = model
        self._above: WatchScreen | None = None
        model.on_event, model.on_change = self._tell, self.draw

    def body(self) -> ComposeResult:
        yield TextLabel(id="waiting")

    def on_mount(self) -> None:
        self.run_worker(self._watch())

    async def _watch(self) -> None:
        await self._model.run()
        if not self._model.has_result:
            self.app.exit()

    def draw(self) -> None:
        self.query_one("#waiting", TextLabel).put(
            f"Waiting for the match.\n{self._model.notice.text}"
        )

    def _tell(self, watched: Watched, _event: WatchEvent) -> None:
        if self._above and self._above.watched is watched:
            self._above.changed()
        else:
            self._above = WatchScreen(watched, self._model)
            self.app.call_later(open_over, self, self._above)


async def open_over(base: FleetScreen, screen: FleetScreen | None) -> None:
    """In place of whatever lies over `base`, which goes on watching."""
    while base.app.screen is not base:
        await base.app.pop_screen()
    if screen:
        await base.app.push_screen(screen)
