"""A sitting as a phone has it. The seat itself stays on the host's or the organiser's machine."""

from dataclasses import replace
from pathlib import Path

from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.play.events import BetweenMatches, Event, SeatState
from p2pfleet.start.plans import Options
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.evidence import LogWentBack


class _WithholdingKeyboard(Keyboard):
    """Keeps the player's own fleet off the screen, whatever they ask for."""

    may_hide_fleet = False

    def may_see_fleet(self, seat: Seat) -> bool:
        return False

    def grid_title(self, seat: Seat) -> str:
        if self.is_you(seat):
            return "Your fleet (hidden: a new code was used)"
        return super().grid_title(seat)


class PhoneSitting(Sitting):
    """A sitting that hides a placed fleet from any page that later takes the seat by a new code.

    The host can read any code, and could otherwise take the seat for a look.
    """

    def __init__(self, home: Path, front_end: FrontEnd) -> None:
        super().__init__(Options(home), front_end)
        self.fleet_withheld = False

    def show(self, event: Event) -> None:
        """Take an event, but leave out any proof that is a file on the organiser's machine."""
        if isinstance(event, BetweenMatches):
            kept = tuple(one for one in event.discrepancies if not isinstance(one, LogWentBack))
            event = replace(event, discrepancies=kept)
        super().show(event)

    def keyboard_for(self, state: SeatState) -> Keyboard:
        self.fleet_withheld &= state.fleet is not None
        return _WithholdingKeyboard(state) if self.fleet_withheld else Keyboard(state)

    def give_seat_to_new_page(self) -> None:
        """Hide from the new page whatever the old one placed or was arranging."""
        if (match := self.match) is None:
            self.fleet_withheld = True  # a match that is being resumed may have a fleet
            return
        self.fleet_withheld = bool(match.state.fleet or self.grid_player.confirmed_fleet)
        self.grid_player.draft.shuffle()
        if self.fleet_withheld:
            match.keyboard = _WithholdingKeyboard(match.state)
