"""The events that one more entry brings, which are the same for a player and a watcher."""

from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.session.effects import Answered, Progress


def progress(referee: Referee, was: Phase) -> list[Progress | Answered]:
    """`was` is the phase before the referee took its last entry."""
    if referee.phase is Phase.OVER:
        return [Progress.FINISHED]
    if referee.battle is None or was is Phase.REVEAL:
        return []
    if was is Phase.TOSS:
        return [Progress.TOSSED]
    if referee.phase is Phase.ANSWER:
        return [Progress.FIRED]
    answered = [] if referee.resigned else [Answered(referee.battle.turns[-1])]
    return [*answered, Progress.DECIDED] if referee.victor else [*answered]
