"""The chance of a ship on each berth and square, over all the fleets that fit the answers."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from p2pfleet.computer.berths import TINY, Flags, Floats, normalised, per_ship
from p2pfleet.computer.estimate import pulled_to_clues, room_left
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.possible_fleets import AT_LARGE, Layouts, layout_limit, list_layouts
from p2pfleet_protocol.game.knowledge import Knowledge


class Effort(NamedTuple):
    """How hard to think. It is not counted in seconds, so that a seed replays on a slow machine."""

    work: int  # about how many multiplications listing layouts may take
    rounds: int  # of estimating how ships make room for each other
    fewest: int = 1  # layouts worth listing; if the work allows fewer, the estimate must do


# Right to a few thousandths, yet quick enough to follow every step of a replay.
# Under thirty layouts, as on the largest grids, a sample is further out than the estimate alone.
_HINT_EFFORT = Effort(work=600_000_000, rounds=6, fewest=30)
# Where ships may touch and take at most this share of the grid, one round is already that right.
_ROOMY = 1 / 8
# Ships that may not touch crowd each other, and this many whole fleets then beat the estimate.
_AMPLE_SAMPLE = 1_000
# The rough estimate is taken to be as good as this many independent layouts.
_ESTIMATE_WORTH = 3


def chances(knowledge: Knowledge, rng: Random) -> NDArray[np.float64]:
    """The chance of a ship on each square, as [row, column], if all fleets are equally likely.

    Known hits are 1, known misses 0.
    """
    evidence = Evidence(knowledge)
    rules = knowledge.rules
    roomy = rules.touching and rules.fleet_area <= _ROOMY * rules.area
    effort = _HINT_EFFORT._replace(rounds=1) if roomy else _HINT_EFFORT
    weights = berth_chances(evidence, effort, rng)
    grid: Floats = evidence.berths.spread(weights).sum(axis=0).clip(0, 1)
    grid[evidence.hit] = 1
    return grid


def berth_chances(evidence: Evidence, effort: Effort, rng: Random) -> Floats:
    """The chance of each berth of each ship. Exact where the effort can list every fleet."""
    berths = evidence.berths
    limit = layout_limit(evidence, effort.work)
    few_fleets = per_ship(evidence.open).prod() <= limit
    if few_fleets or (not evidence.rules.touching and limit >= _AMPLE_SAMPLE):
        at_large = np.zeros_like(evidence.open)
    elif len(evidence.clue_hits):
        clued = evidence.clue_squares.sum(axis=0).reshape(evidence.hit.shape)
        at_large = evidence.open & (berths.covered(clued) == 0)
    else:  # there is no hit to account for, so nothing to list
        everyone = np.ones(len(evidence.open))
        return normalised(room_left(berths, evidence.weights, everyone, effort.rounds))

    estimate, pull = pulled_to_clues(evidence)
    if limit < effort.fewest and not few_fleets:
        return estimate
    layouts = list_layouts(evidence, at_large, estimate, pull, limit, rng)
    if layouts is None:  # the opponent has lied, or the sample missed the few fleets that fit
        return estimate
    tally, weights = _tally(evidence, layouts, at_large, effort.rounds)
    if not weights.any():
        return estimate
    # A sample that descends from a handful of layouts is too sure of itself.
    doubt = _ESTIMATE_WORTH / (_ESTIMATE_WORTH + layouts.worth(weights))
    return (1 - doubt) * tally + doubt * estimate


def _tally(
    evidence: Evidence, layouts: Layouts, at_large: Flags, rounds: int
) -> tuple[Floats, Floats]:
    """The chance of each berth and of each layout, with ships at large spread over their room."""
    berths = evidence.berths
    loose = layouts.berths == AT_LARGE
    taken = layouts.taken.astype(np.float32)
    fits = {
        ship: (taken @ berths.masks(ship, at_large[ship], claims=True).T == 0).astype(np.float32)
        for ship in np.flatnonzero(loose.any(axis=0)).tolist()
    }

    def weigh(room: Floats) -> tuple[Floats, Floats]:
        """Each layout's chance, and the ways that it leaves to each ship."""
        ways = np.ones(loose.shape)
        for ship, fitting in fits.items():
            left = fitting @ room[ship][at_large[ship]].astype(np.float32)
            ways[:, ship] = np.where(loose[:, ship], left, 1)
        weights = layouts.weights * ways.prod(axis=1)
        return weights / (weights.sum() + TINY), ways

    # Ships at large avoid the listed ones exactly, and each other by estimate.
    room = evidence.weights * at_large
    weights, ways = weigh(room)
    if len(fits) > 1:
        room = room_left(berths, room, weights @ loose, rounds)
        weights, ways = weigh(room)

    tally = np.zeros(at_large.shape)
    for ship, chosen in enumerate(layouts.berths.T):
        listed = ~loose[:, ship]
        tally[ship].flat = np.bincount(chosen[listed], weights[listed], tally[ship].size)
        if ship in fits:
            shares = weights * loose[:, ship] / (ways[:, ship] + TINY)
            tally[ship][at_large[ship]] = (shares @ fits[ship]) * room[ship][at_large[ship]]
    return tally, weights
