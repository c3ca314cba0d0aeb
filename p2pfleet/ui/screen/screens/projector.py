"""Every live match at a glance, with the standings beside them."""

import asyncio
import gc
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.model.projector import BriefTable, Projector, in_play
from p2pfleet.play.events import Progress
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.screens.watch import STYLES, WatchScreen, open_over
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.overview import overview
from p2pfleet.ui.tables import table_lines

_DRAW_EVERY, _DRAW_AT_LEAST_EVERY = 0.2, 2.0  # seconds
_LONGEST_NAME = 24
_NOTHING = (
    "There is no match to watch yet.\n\n"
    "To be seen here, host with watchers allowed:\np2pfleet host --watchers"
)


class _Overview(TextLabel):
    def render(self) -> RenderableType:
        """Textual would give a bare `Text` a style for each square's position, and cache them."""
        return self.text if self.has_class("empty") else Group(self.text)


class ProjectorScreen(FleetScreen):
    CSS_PATH = STYLES
    HEADING = "watch"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,down,tab", "choose(1)", "choose", key_display="←→"),
        Binding("left,up,shift+tab", "choose(-1)", show=False),
        Binding("enter", "enlarge", "enlarge", tooltip="enlarge the chosen match"),
        Binding("1", "enlarge(0)", show=False, key_display="1-9", tooltip="enlarge that match"),
        *(Binding(str(at + 1), f"enlarge({at})", show=False) for at in range(1, 9)),
        Binding("escape,q", "back", "leave"),
    ]

    def __init__(self, projector: Projector) -> None:
        super().__init__()
        self._projector = projector
        projector.on_event, projector.on_change = self._tell, self._redraw
        self._matches: list[Watched] = []
        self._chosen = 0
        self._enlarged: WatchScreen | None = None
        self._draw_at = 0.0

    def body(self) -> ComposeResult:
        with Horizontal(id="hall"):
            yield _Overview(id="overview")
            yield TextLabel(id="standings")

    def on_mount(self) -> None:
        self.run_worker(self._watch())
        self.set_interval(_DRAW_EVERY, self._draw_if_due)

    async def _watch(self) -> None:
        await self._projector.run_here(self.fleet_app.options)
        if self._projector.failure and not self.fleet_app.sittings.menu:
            self.app.exit()  # the terminal tells it
        elif self._projector.failure:
            self.app.call_later(open_over, self, None)

    def _redraw(self) -> None:
        self._draw_at = 0

    def _tell(self, watched: Watched, event: WatchEvent) -> None:
        self._redraw()
        if event is Progress.FINISHED:
            self.call_later(gc.collect)  # old frames are cycles, which Python would let pile up
        if (enlarged := self._enlarged) and enlarged in self.app.screen_stack:
            if (latest := self._projector.latest_of_series(enlarged.watched)) is enlarged.watched:
                enlarged.changed()
            else:
                self._enlarge(latest)

    def _draw_if_due(self) -> None:
        if self.is_active and asyncio.get_running_loop().time() >= self._draw_at:
            self.draw()

    def draw(self) -> None:
        now, width = asyncio.get_running_loop().time(), self.app.size.width
        self._draw_at, self._matches = now + _DRAW_AT_LEAST_EVERY, self._projector.in_view(now)
        self._chosen = max(min(self._chosen, len(self._matches) - 1), 0)
        aside = max(width // 4, 30)
        self.query_one("#standings").styles.width = aside
        self.query_one("#standings", TextLabel).put(self._standings(aside - 3))
        hall, failure = self.query_one("#overview", TextLabel), self._projector.failure
        hall.set_class(bool(failure or not self._matches), "empty")
        if failure:
            hall.put(Text(str(failure), self.palette.bad))
        elif self._matches:
            room = width - aside - 1, self._room()
            hall.put(overview(self._matches, self._chosen, *room, self.palette))
        else:
            hall.put(self._without_matches())
        self.query_one(TopBar).put(self.HEADING, self.palette.paint(in_play(self._matches)))

    def _room(self) -> int:
        """The lines that the matches may take."""
        return self.app.size.height - 3

    def _without_matches(self) -> Text:
        return Text(_NOTHING, self.palette.muted)

    def _standings(self, width: int) -> Text:
        projector, palette = self._projector, self.palette
        lines = [Text("Standings", f"bold {palette.primary}")]
        if warning := projector.warning:
            lines.insert(0, Text(f"{warning}\n", palette.bad))
        if projector.still_counting:
            lines.append(palette.paint(projector.still_counting))
        for table in projector.tables:
            lines += self._table(table, width)
        if yet := projector.yet_to_meet:
            lines += [Text("Yet to meet", f"bold {palette.primary}"), *map(palette.paint, yet)]
        return Text("\n").join(lines[: self.app.size.height])  # the rest would be laid out unseen

    def _table(self, table: BriefTable, width: int) -> list[Text]:
        palette, rows = self.palette, []
        for place, name, won, lost in table.rows:
            short = Text(name)
            short.truncate(min(width - 15, _LONGEST_NAME), overflow="ellipsis")
            rows.append((place, short.plain, won, lost))
        heading, *texts = table_lines(rows)
        lines = [Text(text, palette.muted) for text in (table.rules, heading) if text]
        for text, leads in zip(texts, table.leads, strict=True):
            lines.append(Text(text, "bold" if leads else ""))
        if table.cheats:
            lines += [Text(), palette.paint(table.cheats)]
        return [*lines, Text()]

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % max(len(self._matches), 1)
        self.draw()

    def action_enlarge(self, at: int | None = None) -> None:
        if (at := self._chosen if at is None else at) < len(self._matches):
            self._chosen = at
            self._enlarge(self._matches[at])

    def _enlarge(self, watched: Watched) -> None:
        self._enlarged = WatchScreen(watched)
        self.app.call_later(open_over, self, self._enlarged)
