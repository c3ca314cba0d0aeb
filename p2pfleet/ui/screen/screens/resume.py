"""The unfinished matches, to continue or to discard."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList

from p2pfleet.failure import Failure
from p2pfleet.model.resuming import ResumeModel, discard_question
from p2pfleet.start.plans import ResumePlan
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel


class ResumeScreen(FleetScreen):
    HEADING = "resume"
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "resume", "resume", priority=True),
        Binding("d,D,delete", "discard", "discard", tooltip="give the match up; its record stays"),
    ]

    def __init__(self, given: ResumePlan | None = None, *, all_players: bool = False) -> None:
        super().__init__()
        self._anyones = all_players  # and not only the player's own
        app = self.fleet_app
        self.model = ResumeModel(app.profile, given, app.sittings.discarded)

    def body(self) -> ComposeResult:
        with Vertical(id="middle"), Vertical(id="form"):
            yield TextLabel("Unfinished matches", classes="heading")
            yield OptionList()
            yield TextLabel(id="message")

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        if plan := await self.model.load(all_players=self._anyones):
            self.fleet_app.begin(plan)
        self.draw()

    def draw(self) -> None:
        saved, choices = self.model.saved, self.query_one(OptionList)
        if choices.option_count != len(saved):
            choices.set_options(
                Text(one.description, no_wrap=True, overflow="ellipsis") for one in saved
            )
            choices.highlighted = 0 if saved else None
        self.query_one("#message", TextLabel).put(self.palette.paint(self.model.message))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("resume", "discard") or bool(self.model.saved)

    def on_option_list_option_selected(self) -> None:
        self.action_resume()

    def action_resume(self) -> None:
        chosen = self.model.saved[self.query_one(OptionList).highlighted or 0]
        self.fleet_app.begin(self.model.resume(chosen))
        self.draw()

    def action_discard(self) -> None:
        def discard() -> None:
            self.model.discard(chosen)
            self.draw()

        chosen = self.model.saved[self.query_one(OptionList).highlighted or 0]
        self.confirm(discard_question(chosen), discard)

    def take_failure(self, failure: Failure) -> bool:
        stays = self.model.take_failure(failure)
        self.draw()
        return stays
