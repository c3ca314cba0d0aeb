"""A seat that this machine plays for a phone: its sitting, its pages, and the page that has it."""

from abc import ABC, abstractmethod

from msgspec.structs import replace

from p2pfleet.model.front_end import FrontEnd, Services
from p2pfleet.model.match.phone import PhoneSitting
from p2pfleet.model.page import PageStack
from p2pfleet.model.pages.stages import show_stages
from p2pfleet.ui.browser.admission import Admission
from p2pfleet.ui.browser.presenter import Presenter
from p2pfleet.ui.browser.scene import PageInput, Scene
from p2pfleet.ui.browser.seat import PageSeat


class PhoneSeat(ABC):
    """The seat of a friend's phone or of a tournament's phone, with pages of its own.

    `holder` and `fleet_withheld` are what was last saved, if the seat is being taken up again.
    """

    def __init__(self, services: Services, holder: str = "", fleet_withheld: bool = False) -> None:
        self.page = PageSeat(self, Admission(holder), portable=True)
        front_end = FrontEnd(
            services, self.page.changed, self._alert, is_browser=True, is_phone=True
        )
        self.stack = PageStack(front_end)
        self.sitting: PhoneSitting | None = None
        self.ended = False  # the program is closing, so no effect may delay the last scene
        self._withheld_before = fleet_withheld
        self._presenter = Presenter(self.stack, has_effects=lambda: not self.ended)
        self._rings = 0

    @property
    def fleet_withheld(self) -> bool:
        return self.sitting.fleet_withheld if self.sitting else self._withheld_before

    def sit(self, sitting: PhoneSitting) -> None:
        """Show that sitting from now on. A fleet that was withheld stays so."""
        self.stand_up()
        sitting.fleet_withheld, self.sitting = self.fleet_withheld, sitting
        show_stages(sitting, self.stack)

    def stand_up(self) -> None:
        """Stop showing the sitting, if there is one."""
        if self.sitting:
            self.sitting.on_change = lambda: None
        self._withheld_before, self.sitting = self.fleet_withheld, None

    def wake(self) -> None:
        """Have the seat's runner start or stop its clock, and send the page a new scene."""
        if self.sitting:
            self.sitting.controls.woken.set()
        self.page.changed()

    @abstractmethod
    def trust_sentence(self) -> str:
        """Return the sentence that tells the phone's player whom they rely on."""

    @abstractmethod
    def away_sentence(self) -> str:
        """Return what the page should say if it stops hearing from this machine."""

    @abstractmethod
    def save(self) -> None:
        """Store which page holds the seat, and whether its fleet is withheld."""

    @abstractmethod
    def delivered(self, scene: Scene) -> None:
        """Note that the page has confirmed that it has this scene."""

    def new_code(self) -> None:
        """Take the seat from the page that has it, and keep it for whoever brings a new code."""
        self.page.new_code()
        self.save()

    def draw(self) -> Scene:
        trust, away = self.trust_sentence(), self.away_sentence()
        return replace(self._presenter.draw(), rings=self._rings, trust=trust, away=away)

    def take(self, sent: PageInput) -> None:
        self._presenter.take(sent)

    def page_changed(self, *, by_code: bool) -> None:
        if by_code:
            self._withheld_before = True
            if self.sitting:
                self.sitting.give_seat_to_new_page()
            self.save()

    def _alert(self) -> None:
        self._rings += 1
