"""The unfinished matches, to resume or to discard."""

from collections.abc import Callable
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import Profile
from p2pfleet.start.plans import ResumePlan
from p2pfleet.start.unfinished import Saved, discard
from p2pfleet.store.folder import Store


def discard_consequence(saved: Saved) -> str:
    if saved.is_place:
        return "A match in hand is lost. Joining again enters the later rounds."
    return "It can never be resumed. Its record stays."


def discard_question(saved: Saved) -> tuple[str, str]:
    question = "Discard your place?" if saved.is_place else "Discard this match?"
    return question, f"{saved.description}\n{discard_consequence(saved)}"


class ResumeModel:
    """`given` goes on by itself if it can mean only one match. `discarded` gets a match's stem."""

    def __init__(
        self,
        profile: Profile,
        given: ResumePlan | None = None,
        discarded: Callable[[str], None] = lambda stem: None,
    ) -> None:
        self.saved: list[Saved] = []
        self.message = Line("Reading the records…")
        self._profile, self._given, self._discarded = profile, given, discarded
        self._plan = given or ResumePlan()

    async def load(self, *, all_players: bool = False) -> ResumePlan | None:
        """Gives a plan if there is nothing to ask."""
        try:
            self.saved = await self._profile.unfinished(self._plan.match, all_players=all_players)
            self.message = Line("")
        except Failure as failure:
            self.message = Line(failure.sentence, "text")
        if len(self.saved) != 1:
            self._given = None
        return self.resume(self.saved[0]) if self._given else None

    def resume(self, saved: Saved) -> ResumePlan:
        self.message = Line("Resuming…")
        return replace(self._plan, match=saved.stem)

    def discard(self, saved: Saved) -> None:
        try:
            discard(Store(self._profile.options.home), saved.stem)
        except Failure as failure:
            self.message = problem(failure)
        else:
            self.saved.remove(saved)
            self.message = Line("" if self.saved else "There is no unfinished match.", "text")
            self._discarded(saved.stem)

    def take_failure(self, failure: Failure) -> bool:
        """False if the player was given no list, and so has nothing else to choose here."""
        self.message = problem(failure)
        return self._given is None
