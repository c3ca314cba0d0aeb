"""A rough idea of how long a tournament will take, for whoever chooses its rules."""

import math
from dataclasses import dataclass

from p2pfleet_protocol.game.rules import Rules, placing_time
from p2pfleet_protocol.tournament.intermission import BREAK
from p2pfleet_protocol.tournament.schedule import swiss_rounds
from p2pfleet_protocol.tournament.state import all_meet_with

# These describe an ordinary player. They are assumptions, and have not been timed on people.
_WATER_SEARCHED = 0.45  # the share of the empty squares that the winner fires at
_SECONDS_A_TURN, _SECONDS_A_SQUARE, _SECONDS_A_SHIP = 3.0, 2.0, 8.0


@dataclass(frozen=True, slots=True)
class Length:
    """A tournament's length, without any play-off or any wait for an absent player."""

    rounds: int
    likely: float  # seconds in all, at an ordinary pace
    slowest: float  # the same if every turn takes the whole clock


def estimate_length(rules: Rules, clock: int, players: int, rounds: int | None = None) -> Length:
    """Estimate a tournament of at least two players. `rounds` is None unless it was chosen."""
    if all_meet_with(players, rounds):
        rounds = players if players % 2 else players - 1
    rounds = rounds or swiss_rounds(players)
    hits = rules.fleet_area
    misses = _WATER_SEARCHED * (rules.rows * rules.columns - hits)
    # With a shot for each ship afloat, salvos shrink from the whole fleet to a part of it.
    salvo = rules.shots if isinstance(rules.shots, int) else max(0.7 * len(rules.ships), 1)
    turns = 2 * math.ceil((hits + misses) / salvo)

    def total(placing: float, turn: float) -> float:
        return rounds * (placing + turns * turn) + (rounds - 1) * BREAK

    placing = min(_SECONDS_A_SHIP * len(rules.ships), placing_time(clock))
    turn = min(_SECONDS_A_TURN + _SECONDS_A_SQUARE * salvo, clock)
    return Length(rounds, total(placing, turn), total(placing_time(clock), clock))
