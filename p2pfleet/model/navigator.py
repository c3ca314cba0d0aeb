"""What a page may ask of the program. Pages know this, and only `navigation.py` knows them all."""

from abc import ABC, abstractmethod

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.page import Page, PageStack
from p2pfleet.model.profile import Profile
from p2pfleet.start.plans import Plan, TournamentPlan


class Navigator(PageStack, ABC):
    """The pages of the person at this machine. A phone's seat has only a `PageStack`."""

    def __init__(self, front_end: FrontEnd, profile: Profile) -> None:
        super().__init__(front_end)
        self.profile = profile

    @abstractmethod
    def start(self, plan: Plan | TournamentPlan) -> None:
        """Carry out a plan. If it fails before anything is shown, the top page gets the failure."""

    @abstractmethod
    def finish(self, note: Line | None = None) -> None:
        """Go back to the menu, which shows the note. If there is no menu, end the program."""

    @abstractmethod
    def fail(self, failure: Failure) -> None:
        """Go back to the menu, which shows the failure. If there is none, end the program so."""

    @abstractmethod
    def quit(self, *, to_browser: bool = False) -> None:
        """End the program, after saying goodbye to any opponent."""

    @abstractmethod
    def forget_match(self, stem: str) -> None:
        """Note that a match was discarded, so that nothing is said of it on exit."""


class OwnPage(Page):
    """A page that may start matches and use the player's files."""

    def __init__(self, navigator: Navigator, title: str = "") -> None:
        super().__init__(navigator, title)
        self.navigator, self.profile = navigator, navigator.profile

    def take_failure(self, failure: Failure) -> bool:
        self.tell(problem(failure))
        return True
