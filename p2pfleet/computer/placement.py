"""Where the medium and hard levels put their ships."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

import numpy as np

from p2pfleet.computer.berths import Berths, Floats, berths_for, normalised
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square, surroundings

# Moves of one ship. The classic fleet follows the advice after a few dozen; some never can.
_MEDIUM_MOVES = 600
# Enough for the ships to forget where they started.
_HARD_SWEEPS = 10
# How strongly ships shun the busy squares. More delays this program's shooter further, but gives
# more away to a player who learns to search the edges first.
_SHYNESS = 2.5
# What the guess that the opponent is a good shooter is worth, in matches seen.
_STRANGER = 2.0
# What each past search counts for, against the one after it.
_SEARCH_MEMORY = 0.85
# A berth that they reach a tenth of the grid later is e**(this / 10) times as attractive. More
# gains nothing against a fixed way of searching, and gives more away to an opponent who learns.
_WARINESS = 28.0


def medium_fleet(rules: Rules, rng: Random) -> Fleet:
    """A fleet that follows the advice to players, or as much of it as the rules leave room for."""
    anywhere = berths_for(rules).legal.astype(float)
    lapses: dict[Fleet, int] = {}
    for fleet in _wander(rules, anywhere, _MEDIUM_MOVES // len(rules.ships), rng):
        lapses[fleet] = _lapses(rules, fleet)
        if not lapses[fleet]:
            break
    return min(lapses, key=lapses.__getitem__)


def hard_fleet(rules: Rules, rng: Random, searches: Sequence[Sequence[Square]] = ()) -> Fleet:
    """Any legal fleet may come up, but mostly those on berths that this opponent tries late.

    `searches` has their shots in each past match, the latest last. Until there are some, they are
    taken for a good shooter.
    """
    berths = berths_for(rules)
    recency = _SEARCH_MEMORY ** np.arange(len(searches))[::-1]
    matches = _STRANGER + recency.sum()
    weights = _shelter(berths) ** (_STRANGER / matches)
    for weight, shots in zip(recency, searches, strict=True):
        weights *= np.exp(_WARINESS * weight / matches * _lateness(berths, shots))
    *_, fleet = _wander(rules, weights, _HARD_SWEEPS, rng)
    return fleet


def _lateness(berths: Berths, shots: Sequence[Square]) -> Floats:
    """For each berth, how much of the grid they had shot before they first hit it."""
    rules = berths.rules
    # They would have come to the other squares later: on average, halfway through what was left.
    order = np.full((rules.rows, rules.columns), (len(shots) + rules.area) / 2)
    for number, square in enumerate(shots):
        order[square] = number
    return berths.least(order) / rules.area


def _shelter(berths: Berths) -> Floats:
    """For each berth, a weight that is greater where uniform fleets are seldom found."""
    heat = berths.spread(normalised(berths.legal)).sum(axis=0)
    exposure = berths.covered(heat / heat.max()) / berths.lengths
    return berths.legal / np.where(berths.legal, exposure, 1) ** _SHYNESS


def _wander(rules: Rules, weights: Floats, sweeps: int, rng: Random) -> Iterator[Fleet]:
    """Fleets made by lifting each ship in turn and putting it down, by weight, where it fits.

    A ship can always go back where it was, so this works however tightly the ships are packed.
    """
    berths = berths_for(rules)
    placed = list(random_fleet(rules, rng).berths)
    taken = np.zeros((rules.rows, rules.columns))
    for squares in placed:
        taken[*zip(*squares, strict=True)] = 1
    for _ in range(sweeps):
        for ship, squares in enumerate(placed):
            taken[*zip(*squares, strict=True)] = 0
            fitting = weights[ship] * (berths.claimed(taken)[ship] == 0)
            (index,) = rng.choices(range(fitting.size), fitting.ravel().tolist())
            placed[ship] = berths.berth(ship, index)
            taken[*zip(*placed[ship], strict=True)] = 1
        yield Fleet(tuple(placed))


def _lapses(rules: Rules, fleet: Fleet) -> int:
    """How often a fleet goes against the advice: apart, one but not all on an edge, no symmetry."""
    bottom, right = rules.rows - 1, rules.columns - 1
    touching = sum(
        not surroundings(one).isdisjoint(other) for one, other in combinations(fleet.berths, 2)
    )
    on_edge = sum(
        any(row in (0, bottom) or column in (0, right) for row, column in squares)
        for squares in fleet.berths
    )
    squares = fleet.ship_at.keys()
    images = [
        {Square(bottom - row, column) for row, column in squares},
        {Square(row, right - column) for row, column in squares},
        {Square(bottom - row, right - column) for row, column in squares},
    ]
    return touching + (on_edge == 0) + (on_edge == len(fleet.berths) > 1) + (squares in images)
