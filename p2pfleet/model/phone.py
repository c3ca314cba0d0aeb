"""The guest's seat as a friend's phone has it. The seat itself stays on the host's machine."""

from collections.abc import Callable

from p2pfleet.model.interactive import InteractiveMatch
from p2pfleet.model.lines import Line
from p2pfleet.model.match import Action
from p2pfleet.play.events import Event, Seated
from p2pfleet.start.plans import Options
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet


class PhoneModel(InteractiveMatch):
    """A page that takes the seat by a new code is not shown a fleet that was placed before it.

    The host can read any code, and could otherwise take the seat for a look.
    """

    def __init__(
        self, options: Options, host: str, changed: Callable[[], None], alert: Callable[[], None]
    ) -> None:
        super().__init__(Options(options.home), changed, alert)
        self.host = host
        self.fleet_withheld = False

    @property
    def trust(self) -> str:
        return f"{self.host}'s computer holds your fleet, so you are trusting {self.host}."

    @property
    def badges(self) -> list[Line]:
        """No proof protects this player from the machine that makes it."""
        return []

    def has(self, action: Action) -> bool:
        return super().has(action) and not (action is Action.HIDE_FLEET and self.fleet_withheld)

    def visible_fleet(self, seat: Seat) -> Fleet | None:
        return None if self.fleet_withheld else super().visible_fleet(seat)

    def grid_title(self, seat: Seat) -> str:
        withheld = self.fleet_withheld and seat is self.seat
        return "Your fleet (hidden: a new code was used)" if withheld else super().grid_title(seat)

    def change_page(self) -> None:
        """Until the seat is taken up, it is not known whether a resumed match has a fleet."""
        self.fleet_withheld = not self.seated or self.placed is not None
        if self.seated:
            self.draft.shuffle()

    def show(self, event: Event) -> None:
        if isinstance(event, Seated) and not event.state.fleet:
            self.fleet_withheld = False
        super().show(event)
