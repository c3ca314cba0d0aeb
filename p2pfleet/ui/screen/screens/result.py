"""The ending: who won, how each played, and both fleets."""

from dataclasses import replace
from functools import partial
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.timer import Timer

from p2pfleet.model.interactive import InteractiveMatch
from p2pfleet.model.match import Action
from p2pfleet.model.replay import ReplayModel
from p2pfleet.report.saving import save_report
from p2pfleet.ui.screen.screens.match import MatchScreen, key
from p2pfleet.ui.screen.screens.replay import ReplayScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids

# A letter is a command only when it stands alone, so that "great game" offers no rematch.
QUIET_BEFORE, QUIET_AFTER = 2.0, 0.5  # seconds
_BELOW = 10  # lines that are not the grids'
_TALL = 28  # lines, from which there is room for two lessons, and for a report's path beside them


class ResultScreen(MatchScreen):
    MOUSE = "A letter acts only when typed by itself, so a word typed by mistake does nothing."
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "r,R",
            "after_pause('rematch')",
            "rematch",
            tooltip="offer or accept one; the loser starts",
        ),
        key(
            "v,V",
            "after_pause('replay')",
            "replay",
            tooltip="step through the match, with a review",
        ),
        key("p,P", "after_pause('report')", "report", tooltip="save the match as a page to share"),
        key("left", "pan(0, -3)", show=False, key_display="←↑↓→", tooltip="scroll large grids"),
        key("right", "pan(0, 3)", show=False),
        key("up", "pan(-3, 0)", show=False),
        key("down", "pan(3, 0)", show=False),
    ]

    def __init__(self, model: InteractiveMatch) -> None:
        super().__init__(model)
        self.ending = model.ending
        self._typed, self._typed_at = "", 0.0
        self._command: Timer | None = None

    def body(self) -> ComposeResult:
        state = self.state
        yield TextLabel(id="headline")
        yield TextLabel(id="figures")
        yield TextLabel(id="bests")
        yield TextLabel(id="lessons", classes="below")
        yield TextLabel(id="conviction", classes="below")
        with Horizontal(id="grids"):
            for side, seat in ("theirs", state.seat.other), ("ours", state.seat):
                yield GridView(self.rules, self.ending.grid_title(seat), side)
        yield from self.log_row()
        yield from self.prompt_row("Rematch", "Replay")

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW - (3 if height >= _TALL else 0))

    def draw(self) -> None:
        super().draw()
        state, ending = self.state, self.ending
        for side, seat in ("theirs", state.seat.other), ("ours", state.seat):
            picture = ending.picture(seat, self.model.placed)
            self.query_one(f"#{side}", GridView).draw(picture, min(picture.wrong, default=None))
        headline, tall = ending.headline, self.app.size.height >= _TALL
        self.query_one("#headline").set_classes(headline.tone)
        self.set_class(bool(ending.convictions), "convicted")
        most_lessons = (
            0 if ending.reported else 1
        )  # on a short screen, the report's path needs the room
        texts: dict[str, Text | str] = {
            "headline": headline.text,
            "conviction": "\n".join(ending.convictions),
            "figures": self._scores(),
            "lessons": "\n".join(ending.lessons if tall else ending.lessons[:most_lessons]),
            "bests": "  ".join(line.text for line in ending.remarks),
        }
        for id, text in texts.items():
            self.query_one(f"#{id}", TextLabel).put(text)
        self.set_class(not tall, "short")
        self.set_class(bool(texts["bests"]), "with-bests")
        self.query_one("#rematch").disabled = not self.model.may(Action.REMATCH)
        self.query_one("#rematch").display = self.model.has(Action.REMATCH)
        self._draw_prompt()

    def _draw_prompt(self) -> None:
        news = self.model.result_prompt()
        if not news and len(self._typed) > 1:
            chat = self.model.has(Action.CHAT)
            text = "Press / to say that." if chat else "Commands are single letters."
            news = replace(news, text=text)
        self.prompt(news)

    def _scores(self) -> Text:
        lines = []
        for seat, (taken, *reasons) in self.ending.scores.items():
            style = "bold" if seat is self.state.audit.winner else ""
            lines += [Text(taken, style), *map(Text, reasons)]
        return Text("\n").join(lines)

    def take_character(self, character: str) -> None:
        if self.chatting or character == "/":
            return
        if self._command:
            self._command.stop()
        if monotonic() - self._typed_at > QUIET_BEFORE:
            self._typed = ""
        self._typed, self._typed_at = self._typed + character, monotonic()
        self._draw_prompt()

    def on_screen_resume(self) -> None:
        self._typed = ""  # what was typed before the help has no bearing on what is chosen in it

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has = parameters != ("rematch",) or self.model.has(Action.REMATCH)
        return has and super().check_action(action, parameters)

    def action_after_pause(self, action: str) -> None:
        if len(set(self._typed.lower())) <= 1:
            self._command = self.set_timer(QUIET_AFTER, partial(self._obey, action))

    async def _obey(self, action: str) -> None:
        self._typed = ""
        if self.is_active and not self.chatting:
            await self.run_action(action)

    def action_chat(self, draft: str = "") -> None:
        typed, self._typed = self._typed, ""
        super().action_chat(draft or (typed if len(typed) > 1 else ""))
        self._draw_prompt()

    def action_rematch(self) -> None:
        self.model.rematch()

    def action_replay(self) -> None:
        self.app.push_screen(
            ReplayScreen(ReplayModel(self.state.audit, self.fleet_app.options.home))
        )

    def action_report(self) -> None:
        self.app.run_worker(self.model.save_report(save_report))  # a rematch must not cut it short

    def action_pan(self, rows: int, columns: int) -> None:
        for grid in self.query(GridView):
            grid.pan(rows, columns)
