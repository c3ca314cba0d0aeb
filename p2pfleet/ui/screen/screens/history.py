"""Past matches, how the player is coming on against each opponent, and their habits."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import DataTable

from p2pfleet.failure import Failure
from p2pfleet.model.history import (
    LISTED_COLUMNS,
    NO_MATCHES,
    OPPONENT_COLUMNS,
    PROGRESS_COLUMNS,
    audit_for_replay,
    habit_lines,
    habit_pictures,
    history_title,
    listed_row,
    match_sentence,
    opponent_row,
    pair_sentence,
    progress_row,
    trend_title,
)
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.history import TREND, History, Opponent, PastMatch, read_history
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.screens.replay import ReplayScreen
from p2pfleet.ui.screen.screens.tabbed import Page, PagedScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.grid import GridView

_NO_HABITS = "After three finished matches, this page shows where you put ships and shoot first."
_AROUND_MAPS, _AROUND_MATCHES = 11, 9  # lines
_WIDEST = 124  # columns, as in the stylesheet


class _Table(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("home", "scroll_top", show=False),
        Binding("end", "scroll_bottom", show=False),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id, cursor_type="row")

    def fill(self, columns: Sequence[str], cells: list[list[Text]], width: int) -> None:
        """The opponent's name takes whatever room the other columns leave."""
        row = self.cursor_row
        self.clear(columns=True)
        if not cells:
            return
        widths = [max(len(c), *(r[at].cell_len for r in cells)) for at, c in enumerate(columns)]
        spare, name = width - sum(widths) - 2 * len(columns), columns.index("Opponent")
        share = max(spare, 0) // len(columns)
        widths = [own + share for own in widths]
        widths[name] += spare - share * len(columns)
        for column, own in zip(columns, widths, strict=True):
            self.add_column(column, width=own)
        for line in cells:
            line[name].truncate(widths[name], overflow="ellipsis")
        self.add_rows(cells)
        self.move_cursor(row=row)


class HistoryScreen(PagedScreen):
    HEADING = "history"
    MOUSE = "Click a match twice to replay it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "replay", "replay", priority=True, tooltip="replay the match"),
        Binding(
            "shift+down,down",
            "pan(3, 0)",
            show=False,
            key_display="shift ←↑↓→",
            tooltip="scroll large maps",
        ),
        Binding("shift+up,up", "pan(-3, 0)", show=False),
        Binding("shift+right", "pan(0, 3)", show=False),
        Binding("shift+left", "pan(0, -3)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._history = History(None, [], [], [], None)
        self._progress = "Reading the records…"

    def pages(self) -> Iterable[Page]:
        yield Page("Matches", _Table("matches"), TextLabel(self._progress, id="summary"))
        yield Page("Opponents", _Table("opponents"), TextLabel(id="progress"))
        yield Page("Habits", Horizontal(id="maps"), TextLabel(id="habits"))

    def on_mount(self) -> None:
        self.run_worker(self._load())

    def _track(self, results: Iterable[Any], total: int, label: str) -> Iterator[Any]:
        for done, result in enumerate(results, 1):
            self._progress = f"{label} new records: {done} of {total}…"
            yield result

    async def _load(self) -> None:
        summary, options = self.query_one("#summary", TextLabel), self.fleet_app.options
        ticking = self.set_interval(0.2, lambda: summary.put(self._progress))
        self._history = history = await in_background(
            lambda: read_history(Store(options.home), options.player, self._track)
        )
        ticking.stop()
        summary.put("" if history.matches else NO_MATCHES)
        if history.tendencies:
            rules, pictures = habit_pictures(history.tendencies)
            await self.query_one("#maps").mount_all(
                GridView(rules, title, f"map-{at}") for at, title in enumerate(pictures)
            )
        self.arrange_for(*self.app.size)
        self.draw()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        listed = self.focused is not None and self.focused.id == "matches"
        return action != "replay" or (listed and bool(self._history.matches))

    def arrange_for(self, width: int, height: int) -> None:
        self._table("matches").styles.max_height = height - _AROUND_MATCHES
        for grid in self.query(GridView):
            grid.fit(min(width, _WIDEST) // 2 - 3, height - _AROUND_MAPS)

    def draw(self) -> None:
        super().draw()
        history, width = self._history, min(self.app.size.width, _WIDEST) - 3
        won, lost = (sum(getattr(o, side) for o in history.opponents) for side in ("won", "lost"))
        score = Text(f"won {won}, lost {lost}" if won or lost else "")
        self.query_one(TopBar).put(history_title(history), score)
        matches = [list(map(self._cell, listed_row(past))) for past in history.matches]
        self._table("matches").fill(LISTED_COLUMNS, matches, width)
        opponents = [list(map(Text, progress_row(one))) for one in history.opponents]
        self._table("opponents").fill(PROGRESS_COLUMNS, opponents, width)
        self._draw_progress()
        self._draw_habits()

    def _table(self, id: str) -> _Table:
        return self.query_one(f"#{id}", _Table)

    def _cell(self, text: str) -> Text:
        bad = text == "damaged" or text.endswith("by forfeit")
        return Text(text, self.palette.bad if bad else self.palette.good if text == "won" else "")

    def _draw_progress(self) -> None:
        history, parts = self._history, []
        if history.opponents:
            parts = self._progress_against(history.opponents[self._table("opponents").cursor_row])
        if history.pairs:
            parts.append(Text(" ".join(map(pair_sentence, history.pairs))))
        self.query_one("#progress", TextLabel).put(Text("\n").join(parts) or "No opponent yet.")

    def _progress_against(self, opponent: Opponent) -> list[Text]:
        palette, parts = self.palette, []
        if opponent.early_mistakes:
            title = trend_title(opponent)
            width, height = min(self.app.size.width, _WIDEST) - 4, self.app.size.height // 2 - 8
            chart = trend_chart(
                opponent.early_mistakes, width // (TREND + 1), max(height, 4), palette
            )
            parts += [Text(title, "bold"), chart, Text()]
        facts = dict(zip(OPPONENT_COLUMNS, opponent_row(opponent), strict=True))
        about = Text(f"Mean and best are your shots to win. Key {facts['Key']}.", palette.muted)
        if opponent.left_owing:
            about.append(f" Stopped at their move: {opponent.left_owing}.", palette.text)
        if opponent.cheated:
            about.append(f" Cheated: {opponent.cheated}.", f"bold {palette.bad}")
        return [*parts, about]

    def _draw_habits(self) -> None:
        words = self.query_one("#habits", TextLabel)
        if not (habits := self._history.tendencies):
            words.put(_NO_HABITS)
            return
        _, pictures = habit_pictures(habits)
        for grid, picture in zip(self.query(GridView), pictures.values(), strict=False):
            grid.draw(picture)
        words.put(Text("\n").join(map(self.palette.paint, habit_lines(habits))))

    def _chosen(self) -> PastMatch:
        return self._history.matches[self._table("matches").cursor_row]

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.data_table.id == "opponents":
            self._draw_progress()
        elif self._history.matches:
            self.query_one("#summary", TextLabel).put(match_sentence(self._chosen()))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.data_table.id == "matches":
            self.action_replay()

    def action_pan(self, down: int, right: int) -> None:
        for grid in self.query(GridView):
            grid.pan(down, right)

    def action_replay(self) -> None:
        if self._chosen().summary.match:
            self.query_one("#summary", TextLabel).put("Auditing the record…")
            self.run_worker(self._replay(self._chosen()), exclusive=True)

    async def _replay(self, past: PastMatch) -> None:
        home, told = self.fleet_app.options.home, match_sentence(past)
        try:
            audited = await in_background(lambda: audit_for_replay(home, past))
        except Failure as failure:
            told = failure.sentence
        else:
            if audited.match and self.is_active:
                self.app.push_screen(ReplayScreen(ReplayModel(audited, home)))
        self.query_one("#summary", TextLabel).put(told)


_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ROUND = 5  # shots


def trend_chart(values: Sequence[int], each: int, height: int, palette: Palette) -> Text:
    """Each value takes `each` columns. The scale runs from 0 to a round number."""
    high = max(ceil(max(values) / _ROUND), 1) * _ROUND
    eighths = [ceil(value / high * height * 8) for value in values]
    inks = [palette.primary] * (len(values) - 1) + [palette.accent]
    lines = []
    for level in reversed(range(height)):
        scale = f"{high:>4} ┤" if level == height - 1 else "     │"
        line = Text.assemble((scale, palette.muted))
        for filled, ink in zip(eighths, inks, strict=True):
            line.append(" " + _EIGHTHS[min(max(filled - level * 8, 0), 8)] * (each - 2) + " ", ink)
        lines.append(line)
    axis = "   0 └" + "─" * each * len(values)
    written = "".join(f"{value:^{each}}" for value in values)
    return Text("\n").join([*lines, Text(axis, palette.muted), Text(f"      {written}")])
