"""Who is at this screen, which of them has the keyboard, and what they may be shown.

Everything that differs when two people share one keyboard is decided here.
"""

from p2pfleet.play.events import SeatState
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet


def shots_title(shooter: str, *, to_fire: bool) -> str:
    """Return the title of a grid that both players look at. It names whoever fires there."""
    return f"{shooter} fires here" if to_fire else f"{shooter}'s shots"


class Keyboard:
    """One person plays at this screen. They are called "you", and may see their own fleet."""

    passes = False  # from one player to the other
    may_hide_fleet = True

    def __init__(self, state: SeatState) -> None:
        self.state = state
        self.seat = state.seat  # of whoever has the keyboard
        self.people = [state.seat]  # everyone who looks at this screen
        self.fleet_hidden = False  # the player has asked for that

    @property
    def name(self) -> str:
        """The name of whoever has the keyboard."""
        return self.state.audit.name(self.seat)

    def is_you(self, seat: Seat) -> bool:
        return seat is self.seat

    def who(self, seat: Seat) -> str:
        """Return "You" or the player's name, to begin a sentence."""
        return "You" if self.is_you(seat) else self.state.audit.name(seat)

    def whose(self, seat: Seat) -> str:
        """Return "Your" or the player's name as a possessive, to begin a sentence."""
        return "Your" if self.is_you(seat) else f"{self.state.audit.name(seat)}'s"

    def short_name(self, seat: Seat) -> str:
        """Return "You" or the player's name, as `who` does, but without the computer's level."""
        is_computer = self.state.against_computer and seat not in self.people
        return "Computer" if is_computer else self.who(seat)

    def addressed(self, seat: Seat, text: str) -> str:
        """Return the text, with that player's name before it if it could be meant for another."""
        return text

    def may_see_fleet(self, seat: Seat) -> bool:
        """Say whether this screen may show that seat's ships before they are revealed."""
        return self.is_you(seat) and not self.fleet_hidden

    def visible_fleet(self, seat: Seat) -> Fleet | None:
        """Return that seat's fleet if it is placed and this screen may show it."""
        return self.state.fleet if self.may_see_fleet(seat) else None

    def grid_title(self, seat: Seat) -> str:
        """Return the title of that seat's grid during the battle."""
        if not self.is_you(seat):
            return f"{self.whose(seat)} waters"
        return "Your fleet (hidden)" if self.fleet_hidden else "Your fleet"

    def placing_title(self) -> str:
        return "Place your fleet"

    def resign_question(self) -> str:
        return "Resign?"

    def opening_sentence(self, *, resumed: bool) -> str:
        if resumed:
            return f"Resuming the match against {self.state.opponent}."
        return f"A match against {self.state.opponent}."

    def sunk_sentence(self, victor: Seat) -> str:
        """Return the sentence that says that the last ship has gone down."""
        if self.is_you(victor):
            return "You have sunk the whole fleet."
        return "Your whole fleet is sunk."

    def score_text(self) -> str:
        """Return the score of the series, such as "2–1"."""
        state = self.state
        return f"{state.score[state.seat]}–{state.score[state.seat.other]}"

    def series_title(self, players: str, rules: str) -> str:
        """Return the title of a match, once its series has a score."""
        return f"{players} · {rules} · {self.score_text()}"


class SharedKeyboard(Keyboard):
    """Two people take turns at this screen. Neither is "you", and neither fleet may be shown."""

    passes = True
    may_hide_fleet = False

    def __init__(self, state: SeatState) -> None:
        super().__init__(state)
        self.people = list(Seat)

    def is_you(self, seat: Seat) -> bool:
        return False

    def addressed(self, seat: Seat, text: str) -> str:
        return f"{self.state.audit.name(seat)}: {text}"

    def grid_title(self, seat: Seat) -> str:
        return shots_title(self.state.audit.name(seat.other), to_fire=seat is not self.seat)

    def placing_title(self) -> str:
        return f"{self.name}, place your fleet"

    def resign_question(self) -> str:
        return f"{self.name}, resign?"

    def opening_sentence(self, *, resumed: bool) -> str:
        host, guest = map(self.state.audit.name, Seat)
        if resumed:
            return f"Resuming the match between {host} and {guest}."
        return f"A match between {host} and {guest}."

    def sunk_sentence(self, victor: Seat) -> str:
        return f"{self.who(victor)} has sunk the whole fleet."

    def score_text(self) -> str:
        state = self.state
        return f"{state.audit.name(state.seat)} {super().score_text()} {state.opponent}"

    def series_title(self, players: str, rules: str) -> str:
        return f"{self.score_text()} · {rules}"


def keyboard_for(state: SeatState) -> Keyboard:
    return SharedKeyboard(state) if state.shared else Keyboard(state)
