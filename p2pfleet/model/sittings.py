"""One sitting at a time, for a front end with a menu: starting it, and what follows its end."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from p2pfleet.failure import Failure
from p2pfleet.model.lines import Line, problem
from p2pfleet.start.plans import Plan

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.model.interactive import InteractiveMatch
    from p2pfleet.play.runner import Outcome


class Next(Enum):
    STAY = auto()
    MENU = auto()
    EXIT = auto()


class Sittings:
    """`start` runs a plan in the background and gives its model. `end` is called when it is over.

    Without the `menu` the program does one thing, and exits.
    """

    def __init__(self, start: Callable[[Plan], "InteractiveMatch"], *, menu: bool) -> None:
        self.model: InteractiveMatch | None = None  # of the one that is running
        self.outcome: Outcome | None = None  # to tell in the terminal, on exit
        self.note = Line("")  # for the menu, about the one that ended last
        self._start, self.menu = start, menu
        self._plan: Plan | None = None
        self._replacement: Plan | None = None
        self._quitting = False

    def begin(self, plan: Plan) -> None:
        """It replaces another plan that has not begun, such as one with a mistyped address."""
        if self.model is None:
            self._plan, self._replacement, self.model = plan, None, self._start(plan)
        elif not self.model.begun and (plan != self._plan or self.model.leaving):
            self._replacement = plan
            self.model.leave()

    def leave(self, *, and_quit: bool = False) -> bool:
        """Says goodbye first, and keeps the match. False if no sitting is running."""
        self._replacement = None
        self._quitting |= and_quit
        if self.model:
            self.model.leave()
        return self.model is not None

    def end(self, outcome: "Outcome", take_failure: Callable[[Failure], bool]) -> Next:
        """`take_failure` says whether the current screen has shown a failure to begin."""
        model, self.model, failure = self.model, None, outcome.failure
        assert model
        if self._replacement and not self._quitting:
            self.begin(self._replacement)
            return Next.STAY
        moved_on = model.seated or model.leaving or model.waiting or self._quitting
        if failure and not moved_on and take_failure(failure):
            return Next.STAY
        if outcome.state or not self.menu:
            self.outcome = replace(outcome, failure=None) if self.menu else outcome
        if failure:
            self.note = problem(failure)
        elif outcome.state and not (outcome.state.audit.over or outcome.tournament):
            self.note = Line("The match is kept.")
        else:
            self.note = Line("Your place is kept." if outcome.place else "")
        return Next.MENU if self.menu and not self._quitting else Next.EXIT

    def discarded(self, stem: str) -> None:
        """That match is given up, so nothing is to be said of it on exit."""
        state = self.outcome and self.outcome.state
        if state and state.record and state.record.stem == stem:
            self.outcome = None
