"""Where each step leads: the first page, the one place that starts a plan, and the way back.

Pages load when they are opened, since the menu must come up without waiting for cryptography.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator
from p2pfleet.model.page import Layout, Page
from p2pfleet.model.pages.menu import MenuPage
from p2pfleet.model.pages.players import NamePage
from p2pfleet.model.profile import Profile
from p2pfleet.start.plans import JoinPlan, Options, Plan, PlayPlan, ResumePlan, TournamentPlan

if TYPE_CHECKING:
    from p2pfleet.model.match.sitting import Sitting
    from p2pfleet.model.organiser import OrganiserModel
    from p2pfleet.play.events import SeatState
    from p2pfleet.play.participant import Player
    from p2pfleet.play.runner import Outcome

Start = Plan | TournamentPlan | Callable[[Navigator], Page] | None
"""What the program opens with: a plan, a function that makes a page, or None for the menu."""


class _StartingPage(Page):
    """Stands in until a plan from the command line has something to show."""

    layout = Layout.NOTICE


class Navigation(Navigator):
    """The open pages of the whole program, and the plans that they start.

    If it began at the menu, it always comes back there. Otherwise it does one thing, and ends.
    `take_seat` gives the player for a front end that does not play on drawn grids.
    """

    def __init__(
        self,
        options: Options,
        front_end: FrontEnd,
        first: Start = None,
        take_seat: Callable[["Sitting"], "Player"] | None = None,
    ) -> None:
        self.has_menu = first is None
        super().__init__(front_end, Profile(options, menu=self.has_menu))
        self.sitting: Sitting | None = None  # the one that is running
        # What the terminal needs to know once the program has ended:
        self.outcome: Outcome | None = None
        self.organiser: OrganiserModel | None = None
        self.failure: Failure | None = None
        self.to_browser = False
        self._first, self._take_seat = first, take_seat
        self._plan: Plan | None = None
        self._replacement: Plan | None = None
        self._quitting = False

    def open_first_page(self) -> None:
        match first := self._first:
            case None:
                self.show(MenuPage(self))
            case JoinPlan():
                from p2pfleet.model.pages.join import JoinPage

                self.show(JoinPage(self, first))
            case ResumePlan():
                from p2pfleet.model.pages.resume import ResumePage

                self.show(ResumePage(self, first, of_all_players=True))
            case _ if callable(first):
                self.show(first(self))
            case _:
                self.start(first)

    async def wait_until_ended(self) -> None:
        """Wait until the player is done. An unexpected exception in any page is raised here."""
        try:
            await self.ended
        finally:
            await self.stop_work()

    def start(self, plan: Plan | TournamentPlan) -> None:
        self.profile.follow_renames()
        if self._asks_name_before(plan):
            self.open(NamePage(self, partial(self._start_once_named, plan)))
        elif isinstance(plan, TournamentPlan):
            self._organise(plan)
        elif self.sitting is None:
            self._sit(plan)
        elif not self.sitting.begun and (plan != self._plan or self.sitting.leaving):
            self._replacement = plan  # such as an address that was corrected while connecting
            self.sitting.leave()

    def close(self, page: Page) -> None:
        """Close a page. Closing the last one leaves any sitting, and leads back to the menu."""
        if page is not self.pages[0]:
            super().close(page)
        elif not self._leave_sitting():
            self.finish()

    def finish(self, note: Line | None = None) -> None:
        if self.has_menu and not self._quitting:
            self.show(MenuPage(self, note))
        elif not self.ended.done():
            self.ended.set_result(None)
            self.changed()

    def fail(self, failure: Failure) -> None:
        if not self.has_menu:
            self.failure = failure
        self.finish(problem(failure))

    def quit(self, *, to_browser: bool = False) -> None:
        self._quitting, self.to_browser = True, to_browser
        if not self._leave_sitting():
            self.finish()

    def forget_match(self, stem: str) -> None:
        state = self.outcome and self.outcome.state
        if state and state.record and state.record.stem == stem:
            self.outcome = None

    def _asks_name_before(self, plan: Plan | TournamentPlan) -> bool:
        """Say whether the plan would show others a name that the person here has not chosen."""
        if isinstance(plan, TournamentPlan) and not self.has_menu:
            return False  # that command may be meant to run by itself, even in a terminal
        meets_someone = not isinstance(plan, PlayPlan | ResumePlan)
        return meets_someone and self.front_end.attended and not self.profile.has_chosen_name

    def _start_once_named(self, plan: Plan | TournamentPlan) -> None:
        self._drop_from(len(self.pages) - 1)
        self.start(plan)

    def _organise(self, plan: TournamentPlan) -> None:
        from p2pfleet.model.pages.organiser import OrganiserPage

        self.show(page := OrganiserPage(self, plan))
        self.organiser = page.model

    def _sit(self, plan: Plan) -> None:
        from p2pfleet.model.match.launch import play
        from p2pfleet.model.match.sitting import Sitting
        from p2pfleet.model.pages.stages import show_stages

        async def run() -> None:
            self._sitting_ended(sitting, await play(sitting, plan, player))

        self.sitting = sitting = Sitting(self.profile.options, self.front_end)
        self._plan, self._replacement = plan, None
        show_stages(sitting, self)
        player = self._take_seat(sitting) if self._take_seat else sitting.grid_player
        if not self.pages:
            self.open(_StartingPage(self))
        self.spawn(run())

    def _leave_sitting(self) -> bool:
        """Ask the running sitting to say goodbye and end. Returns False if there is none."""
        self._replacement = None
        if self.sitting:
            self.sitting.leave()
        return self.sitting is not None

    def _sitting_ended(self, sitting: "Sitting", outcome: "Outcome") -> None:
        self.sitting, failure = None, outcome.failure
        sitting.on_change = lambda: None
        if self._replacement and not self._quitting:
            self._sit(self._replacement)
            return
        never_began = not (sitting.match or sitting.waiting or sitting.leaving)
        if failure and never_began and self.pages[0].take_failure(failure):
            return
        if outcome.state or not self.has_menu:
            self.outcome = replace(outcome, failure=None)
        if failure:
            self.fail(failure)
        elif outcome.state and not (outcome.state.audit.over or outcome.tournament):
            self.finish(self._kept_line(outcome.state))
        else:
            self.finish(Line("Your place is kept." if outcome.place else ""))

    def _kept_line(self, state: "SeatState") -> Line:
        """Say whether the unfinished match that was just left can be resumed."""
        from p2pfleet.start.unfinished import can_resume
        from p2pfleet.store.folder import Store

        if can_resume(Store(self.profile.options.home), state):
            return Line("The match is kept.")
        return problem("The match cannot be resumed: files that it needs are gone.")
