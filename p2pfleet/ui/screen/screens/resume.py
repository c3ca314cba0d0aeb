"""The unfinished matches, to continue or to discard."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList

from p2pfleet.failure import Failure
from p2pfleet.start.plans import ResumePlan
from p2pfleet.start.unfinished import Saved, discard
from p2pfleet.store.folder import Store
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.screens.question import Question
from p2pfleet.ui.screen.widgets.bars import Words

_READING = "Reading the records…"


class ResumeScreen(FleetScreen):
    HEADING = "resume"
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "resume", "resume", priority=True),
        Binding("d,D,delete", "discard", "discard", tooltip="give the match up; its record stays"),
    ]

    def __init__(self, given: ResumePlan | None = None, *, anyones: bool = False) -> None:
        super().__init__()
        self._anyones = anyones  # and not only the player's own
        self._given = given
        self._plan = given or ResumePlan()
        self._saved: list[Saved] = []

    def body(self) -> ComposeResult:
        with Vertical(id="middle"), Vertical(id="form"):
            yield Words("Unfinished matches", classes="heading")
            yield OptionList()
            yield Words(_READING, id="message")

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        message = self.query_one("#message", Words)
        try:
            self._saved = await self.fleet_app.profile.unfinished(
                self._plan.match, anyones=self._anyones
            )
        except Failure as failure:
            self._saved = []
            message.put(failure.sentence)
        else:
            if message.text.plain == _READING:  # and not why a match could not be discarded
                message.put("")
        choices = self.query_one(OptionList)
        choices.set_options(
            Text(one.description, no_wrap=True, overflow="ellipsis") for one in self._saved
        )
        choices.highlighted = 0 if self._saved else None
        self.refresh_bindings()
        if len(self._saved) > 1:
            self._given = None
        elif self._given:
            self.action_resume()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("resume", "discard") or bool(self._saved)

    def _highlighted(self) -> Saved | None:
        at = self.query_one(OptionList).highlighted
        return None if at is None else self._saved[at]

    def on_option_list_option_selected(self) -> None:
        self.action_resume()

    def action_resume(self) -> None:
        if chosen := self._highlighted():
            self.query_one("#message", Words).put("Resuming…")
            self.fleet_app.begin(replace(self._plan, match=chosen.stem))

    def action_discard(self) -> None:
        def answered(yes: bool | None) -> None:
            if yes and chosen:
                try:
                    discard(Store(self.fleet_app.options.home), chosen.stem)
                except Failure as failure:
                    self.take_failure(failure)
                else:
                    self.fleet_app.sittings.discarded(chosen.stem)
                self.run_worker(self._load())

        if chosen := self._highlighted():
            consequence = f"{chosen.description}\nIt can never be resumed. Its record stays."
            self.app.push_screen(Question("Discard this match?", consequence), answered)

    def take_failure(self, failure: Failure) -> bool:
        self.query_one("#message", Words).put(Text(str(failure), self.palette.bad))
        return self._given is None
