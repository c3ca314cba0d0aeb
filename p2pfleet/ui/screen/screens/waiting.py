"""A player in a tournament, between matches: what comes next, and the table."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll

from p2pfleet.model.interactive import InteractiveMatch
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.screens.watch import STYLES
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.table import tournament_table
from p2pfleet_protocol.game.rules import Rules


class WaitingScreen(SittingScreen):
    CSS_PATH = STYLES
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "leave", tooltip="leave; your place is kept")
    ]

    def __init__(self, model: InteractiveMatch) -> None:
        super().__init__(model)
        assert model.waiting
        self.waiting = model.waiting  # the model has none once the next match has begun

    @property
    def rules(self) -> Rules:
        return self.waiting.standings.tournament.terms.rules

    def body(self) -> ComposeResult:
        yield TextLabel(id="prospect")
        with Horizontal(id="hall"):
            with VerticalScroll():
                yield TextLabel(id="table")
            yield TextLabel(id="others")

    def draw(self) -> None:
        waiting = self.waiting = self.model.waiting or self.waiting
        standings, palette = waiting.standings, self.palette
        self.query_one(TopBar).put(waiting.title, Text(waiting.player.name, "bold"))
        top = [
            *map(palette.paint, waiting.recent),
            palette.paint(replace(waiting.status_line, loud=True)),
            Text(waiting.own_place or standings.rules_text, palette.muted),
        ]
        self.query_one("#prospect", TextLabel).put(Text("\n").join(top))
        table = tournament_table(
            standings,
            self.app.size.width * 3 // 5 - 5,
            palette,
            lambda player: f"bold {palette.accent}" if player is waiting.player else "",
        )
        key = Text(standings.key, palette.muted)
        self.query_one("#table", TextLabel).put(Text("\n").join([*table, Text(), key]))
        others = [Text("Playing", palette.muted), *map(Text, waiting.still_playing)]
        self.query_one("#others", TextLabel).put(Text("\n").join(others if others[1:] else []))
