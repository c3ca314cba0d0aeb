"""What a tournament is waiting for, in words: the countdown, and whoever holds up a match."""

from collections.abc import Sequence
from math import ceil

from p2pfleet.model.lines import Line
from p2pfleet.wording import listed, minutes_and_seconds
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.tournament.countdown import Countdown
from p2pfleet_protocol.tournament.relay import Holdup
from p2pfleet_protocol.tournament.state import Competitor

_MOST_NAMED = 4  # players in one line
_WORTH_A_WORD = 10  # seconds that a match has waited for one move


def some_names(players: Sequence[Competitor]) -> str:
    """List the players, or the first few of a crowd."""
    names = [player.name for player in players]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)


def time_left(countdown: Countdown, now: float) -> str:
    return minutes_and_seconds(ceil(countdown.seconds_left(now)))


def countdown_line(countdown: Countdown, now: float) -> Line:
    names, left = some_names(countdown.players), time_left(countdown, now)
    text = f"Waiting {left} more for {names}, who could still come first."
    if countdown.held:
        text = f"The organiser holds the countdown for {names} at {left}."
    elif not countdown.running:
        text = f"The countdown for {names} stands still at {left}."
    return Line(text, "accent", loud=True)


def clock_text(holdup: Holdup) -> str:
    """Say whose clock runs in a match, and what is left on it. It is empty if nobody's does."""
    names = some_names(holdup.players)
    if not holdup.connected and holdup.waited >= 1:
        return f"{minutes_and_seconds(ceil(holdup.loses_in))} for {names} to come back"
    if holdup.limit is None:
        return ""
    left = minutes_and_seconds(max(ceil(holdup.limit - holdup.waited), 0))
    return f"{left} for {names} to {'place' if holdup.phase is Phase.COMMIT else 'fire'}"


def holdup_line(holdups: Sequence[Holdup]) -> Line:
    """Name those whom their matches have long been waiting for. `holdups` has the longest first."""
    slow = [player for one in holdups if one.waited >= _WORTH_A_WORD for player in one.players]
    return Line(
        f"The round is waiting for {some_names(slow)}." if slow else "", "accent", loud=True
    )
