"""Past matches, and the score against each opponent."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from p2pfleet.analysis.history import Summary, opponents, past_matches
from p2pfleet.background import in_background
from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record
from p2pfleet.ui.rows import MATCH_COLUMNS, OPPONENT_COLUMNS, match_row, opponent_row
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.screens.replay import ReplayScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.fairplay.record import audit


class HistoryScreen(FleetScreen):
    HEADING = "history"
    AUTO_FOCUS = "#matches"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "replay", "replay", priority=True, tooltip="replay the match"),
        Binding("tab", "app.focus_next", "other table"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._matches: list[Summary] = []
        self._progress = "Reading the records…"

    def body(self) -> ComposeResult:
        yield DataTable[Text](id="matches", cursor_type="row")
        yield Words(self._progress, id="summary")
        yield DataTable[Text](id="opponents", cursor_type="row")

    def on_mount(self) -> None:
        self.run_worker(self._load())

    def _track(self, paths: list[Path]) -> Iterator[Path]:
        for done, path in enumerate(paths):
            self._progress = f"Auditing new records: {done} of {len(paths)}…"
            yield path

    async def _load(self) -> None:
        summary, store = self.query_one("#summary", Words), Store(self.game.options.home)
        ticking = self.set_interval(0.2, lambda: summary.put(self._progress))
        self._matches = await in_background(lambda: past_matches(store, self._track))
        ticking.stop()
        summary.put("" if self._matches else "No match has been played yet.")
        for id, columns, rows in (
            ("matches", MATCH_COLUMNS, map(match_row, self._matches)),
            ("opponents", OPPONENT_COLUMNS, map(opponent_row, opponents(self._matches))),
        ):
            # The id is for the command line, and would not leave room for the rest.
            kept = [at for at, column in enumerate(columns) if column != "Match"]
            table = self.query_one(f"#{id}", DataTable)
            table.add_columns(*(columns[at] for at in kept))
            table.add_rows([self._cell(row[at]) for at in kept] for row in rows)

    def _cell(self, text: str) -> Text:
        good, bad = self.palette.good, self.palette.bad
        cell = Text(text, {"won": good, "cheated": bad, "invalid": bad}.get(text, ""))
        cell.truncate(max(self.app.size.width - 61, 19), overflow="ellipsis")
        return cell

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.data_table.id == "matches" and self._matches:
            self.query_one("#summary", Words).put(self._matches[event.cursor_row].summary)

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.data_table.id == "matches":
            self.action_replay()

    def action_replay(self) -> None:
        if not self._matches:
            return
        past = self._matches[self.query_one("#matches", DataTable).cursor_row]
        try:
            audited = past.match and audit(
                read_record(Store(self.game.options.home).records / past.file)
            )
        except Failure as failure:
            self.query_one("#summary", Words).put(failure.sentence)
        else:
            if audited and audited.match:
                self.app.push_screen(ReplayScreen(audited))
