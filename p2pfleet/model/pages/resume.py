"""The unfinished matches, to resume or to discard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Choices
from p2pfleet.model.command import Command, Question
from p2pfleet.model.lines import Line
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import DeadEnd
from p2pfleet.start.plans import ResumePlan
from p2pfleet.start.unfinished import Saved, discard
from p2pfleet.store.folder import Store


class ResumePage(OwnPage):
    """It resumes at once if the plan `given` matches exactly one saved game.

    With `instead`, the chosen match is passed to that function, and is not resumed.
    """

    prompt = "Which?"

    def __init__(
        self,
        navigator: Navigator,
        given: ResumePlan | None = None,
        *,
        of_all_players: bool = False,
        instead: Callable[[Saved], None] | None = None,
    ) -> None:
        super().__init__(navigator, "resume")
        self.busy = True
        if navigator.front_end.has_screen:
            self.message = Line("Reading the records…")
        self._given, self._of_all_players, self._instead = given, of_all_players, instead
        self._plan = given or ResumePlan()
        self._saved: list[Saved] = []

    async def run(self) -> None:
        try:
            saved = await self.profile.unfinished(
                self._plan.match, all_players=self._of_all_players
            )
        except Failure as failure:
            self.busy = False
            if self._given:
                self.navigator.fail(failure)
            else:
                self.tell(Line(failure.sentence, "text"))
            return
        self._saved, self.busy = saved, False
        if self._given and len(saved) == 1:
            self._choose(saved[0])
            return
        if self._given:
            hint = f"Name one, as in `p2pfleet resume {saved[0].stem}`."
            several = Failure(f"{len(saved)} matches are unfinished.", hint)
            self.dead_end = DeadEnd(several, [f"{one.stem}: {one.description}" for one in saved])
        self._given = None
        self.tell(Line(""))

    def blocks(self) -> list[Block]:
        lines = [
            Command(
                f"resume {saved.stem}",
                saved.brief or saved.description,
                partial(self._choose, saved),
                does=saved.details,
                icon="resume",
                beside=None if self._instead else self._discard_command(saved),
            )
            for saved in self._saved
        ]
        return [Choices("Unfinished matches", lines, "resume")]

    def take_failure(self, failure: Failure) -> bool:
        return (
            self._given is None and self.stack.front_end.attended and super().take_failure(failure)
        )

    def _choose(self, saved: Saved) -> None:
        self.dead_end = None
        if self._instead:
            self._instead(saved)
            self.navigator.finish()
            return
        if self.stack.front_end.has_screen:
            self.tell(Line("Resuming…"))
        self.navigator.start(replace(self._plan, match=saved.stem))

    def _discard_command(self, saved: Saved) -> Command:
        text, consequence = "Discard this match?", "It can never be resumed. Its record stays."
        if saved.is_place:
            text = "Discard your place?"
            consequence = "A match in hand is lost. Joining again enters the later rounds."
        return Command(
            f"discard {saved.stem}",
            "Discard",
            partial(self._discard, saved),
            keys=("d", "delete"),
            does="give the match up; its record stays",
            question=Question(text, f"{saved.description}\n{consequence}", "Discard", "Keep it"),
        )

    def _discard(self, saved: Saved) -> None:
        discard(Store(self.profile.options.home), saved.stem)
        self._saved.remove(saved)
        self.navigator.forget_match(saved.stem)
        self.tell(Line("" if self._saved else "There is no unfinished match.", "text"))
