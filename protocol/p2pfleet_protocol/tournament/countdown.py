"""The countdown for an absent player, as the organiser's screen and every player's show it."""

from dataclasses import dataclass

from p2pfleet_protocol.tournament.messages import Waiting
from p2pfleet_protocol.tournament.state import Competitor, Tournament


@dataclass(frozen=True, slots=True)
class Countdown:
    """The tournament waits for these players, who could still come first."""

    players: tuple[Competitor, ...]
    seconds: int  # that were left at the moment `at`
    at: float  # on this program's clock
    held: bool  # by the organiser
    running: bool  # it is not held, and the tournament's time does not stand still

    def seconds_left(self, now: float) -> float:
        return max(self.seconds - (now - self.at), 0) if self.running else self.seconds


def countdown_in(message: Waiting, tournament: Tournament, now: float) -> Countdown | None:
    """Return the countdown that the organiser has just announced, or None if it is over."""
    if players := tuple(one for one in tournament.players if one.number in message.players):
        return Countdown(players, message.seconds, now, message.held, message.running)
    return None
