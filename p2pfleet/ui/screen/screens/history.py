"""Past matches, how the player is coming on against each opponent, and their habits."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import DataTable

from p2pfleet.model.history import (
    LISTED_COLUMNS,
    PROGRESS_COLUMNS,
    habit_lines,
    habit_pictures,
    key_text,
    listed_row,
    match_sentence,
    pair_sentence,
    progress_row,
    result_tone,
    trend_title,
)
from p2pfleet.model.lines import Line
from p2pfleet.model.pages.history import HistoryPage
from p2pfleet.records.history import TREND, Opponent, PastMatch
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.screens.tabbed import Tab, TabbedScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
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

    def __init__(self, id: str, name_column: int) -> None:
        super().__init__(id=id, cursor_type="row")
        self._name_column = name_column

    def fill(self, columns: Sequence[str], cells: list[list[Text]], width: int) -> None:
        """Show these rows. The opponent's name takes whatever room the other columns leave."""
        row = self.cursor_row
        self.clear(columns=True)
        if not cells:
            return
        widths = [max(len(c), *(r[at].cell_len for r in cells)) for at, c in enumerate(columns)]
        spare, name = width - sum(widths) - 2 * len(columns), self._name_column
        share = max(spare, 0) // len(columns)
        widths = [own + share for own in widths]
        widths[name] += spare - share * len(columns)
        for column, own in zip(columns, widths, strict=True):
            self.add_column(column, width=own)
        for line in cells:
            line[name].truncate(widths[name], overflow="ellipsis")
        self.add_rows(cells)
        self.move_cursor(row=row)


class HistoryScreen(TabbedScreen[HistoryPage]):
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

    def __init__(self, page: HistoryPage) -> None:
        super().__init__(page)
        self._filled_for: object = None  # thousands of rows are made again only when they must be

    def tabs(self) -> Iterable[Tab]:
        yield Tab("Matches", _Table("matches", name_column=1), TextLabel(id="summary"))
        yield Tab("Opponents", _Table("opponents", name_column=0), TextLabel(id="progress"))
        yield Tab("Habits", Horizontal(id="maps"), TextLabel(id="habits"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        listed = self.focused is not None and self.focused.id == "matches"
        return action != "replay" or (listed and bool(self.page.history.matches))

    def arrange_for(self, width: int, height: int) -> None:
        self._table("matches").styles.max_height = height - _AROUND_MATCHES
        for grid in self.query(GridView):
            grid.fit(min(width, _WIDEST) // 2 - 3, height - _AROUND_MAPS)

    def draw(self) -> None:
        super().draw()
        history, width = self.page.history, min(self.app.size.width, _WIDEST) - 3
        if self._filled_for == (wanted := (id(history), self.app.size, self.palette)):
            return
        self._filled_for = wanted
        self._table("matches").fill(LISTED_COLUMNS, list(map(self._row, history.matches)), width)
        opponents = [list(map(Text, progress_row(one))) for one in history.opponents]
        self._table("opponents").fill(PROGRESS_COLUMNS, opponents, width)
        self._draw_progress()
        self.call_later(self._draw_habits)
        self.refresh_bindings()

    def show_message(self, message: Line) -> None:
        about_match = match_sentence(self._chosen()) if self.page.history.matches else ""
        self.query_one("#summary", TextLabel).put(message.text or about_match)

    def _table(self, id: str) -> _Table:
        return self.query_one(f"#{id}", _Table)

    def _row(self, past: PastMatch) -> list[Text]:
        *cells, result, verdict = listed_row(past)
        ink = "" if (tone := result_tone(past)) == "text" else getattr(self.palette, tone)
        return [*map(Text, cells), Text(result, ink), Text(verdict, ink)]

    def _draw_progress(self) -> None:
        history, parts = self.page.history, []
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
        about = Text(
            f"Mean and best are your shots to win. Key {key_text(opponent)}.", palette.muted
        )
        if opponent.saw_leave:
            about.append(f" You saw them leave: {opponent.saw_leave}.", palette.text)
        if opponent.cheated:
            about.append(f" Cheated: {opponent.cheated}.", f"bold {palette.bad}")
        return [*parts, about]

    async def _draw_habits(self) -> None:
        words = self.query_one("#habits", TextLabel)
        if not (habits := self.page.history.tendencies):
            words.put(_NO_HABITS)
            return
        rules, pictures = habit_pictures(habits)
        if not self.query(GridView):
            maps = (GridView(rules, title, f"map-{at}") for at, title in enumerate(pictures))
            await self.query_one("#maps").mount_all(maps)
            self.arrange_for(*self.app.size)
        for grid, picture in zip(self.query(GridView), pictures.values(), strict=False):
            grid.draw(picture)
        words.put(Text("\n").join(map(self.palette.paint, habit_lines(habits))))

    def _chosen(self) -> PastMatch:
        return self.page.history.matches[self._table("matches").cursor_row]

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.data_table.id == "opponents":
            self._draw_progress()
        else:
            self.show_message(self.page.message if self.page.busy else Line(""))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.data_table.id == "matches":
            self.action_replay()

    def action_pan(self, down: int, right: int) -> None:
        for grid in self.query(GridView):
            grid.pan(down, right)

    def action_replay(self) -> None:
        if command := self.page.replay_command(self._chosen()):
            self.press(command)


_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ROUND = 5  # shots


def trend_chart(values: Sequence[int], each: int, height: int, palette: Palette) -> Text:
    """Draw a bar for each value, `each` columns wide, on a scale from 0 to a round number."""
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
