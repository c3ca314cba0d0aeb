"""The chance of a ship on each berth and square, if all fleets that fit are equally likely."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from p2pfleet.computer.berths import TINY, Flags, Floats, normalised, per_ship
from p2pfleet.computer.estimate import pulled_to_clues, room_left
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.layouts import AT_LARGE, Layouts, list_layouts
from protocol.game.knowledge import Knowledge

# Work is counted in multiplications, not seconds, so that a seed gives the same game anywhere.
_HINT_WORK = 400_000_000
# What sorting out one pair of a layout and a berth costs, besides the matrix product.
_PAIR_WORK = 100
# Bounds memory where so few berths are open that work alone would allow millions of layouts.
_MOST_LAYOUTS = 30_000
# The quick estimate is about as good as this many independent layouts.
_ESTIMATE_WORTH = 3


def chances(knowledge: Knowledge, rng: Random) -> NDArray[np.float64]:
    """The chance of a ship on each square, as [row, column]. Known hits are 1, known misses 0."""
    evidence = Evidence(knowledge)
    weights = berth_chances(evidence, _HINT_WORK, rng)
    grid: Floats = evidence.berths.spread(weights).sum(axis=0).clip(0, 1)
    grid[evidence.hit] = 1
    return grid


def berth_chances(evidence: Evidence, work: int, rng: Random) -> Floats:
    """The chance of each berth of each ship. Exact where `work` is enough to list every fleet."""
    berths = evidence.berths
    limit = layout_limit(evidence, work)
    if per_ship(evidence.open).prod() <= limit:
        at_large = np.zeros_like(evidence.open)
    elif len(evidence.clue_hits):
        clued = evidence.clue_squares.sum(axis=0).reshape(evidence.hit.shape)
        at_large = evidence.open & (berths.covered(clued) == 0)
    else:
        return normalised(room_left(berths, evidence.open, np.ones(len(evidence.open))))

    layouts = list_layouts(evidence, at_large, limit, rng)
    if layouts is None:  # the opponent has lied, or the sample missed the few fleets that fit
        return pulled_to_clues(evidence)[0]
    listed, weights = _tally(evidence, layouts, at_large)
    if layouts.ancestors is None and weights.any():
        return listed
    worth = 0 if layouts.ancestors is None else independent_worth(layouts.ancestors, weights)
    return normalised(worth * listed + _ESTIMATE_WORTH * pulled_to_clues(evidence)[0])


def layout_limit(evidence: Evidence, work: int) -> int:
    """How many layouts this much work can carry through all the ships."""
    per_pair = evidence.rules.area + 2 * evidence.clue_hits.sum() + _PAIR_WORK
    return int(np.clip(work // (per_pair * evidence.open.sum() + 1), 1, _MOST_LAYOUTS))


def independent_worth(ancestors: NDArray[np.intp], weights: Floats) -> float:
    """How many independent layouts a sample is worth, counting close relatives as one."""
    families = np.bincount(ancestors, weights / (weights.sum() + TINY))
    return float(families.sum() / ((families**2).sum() + TINY))


def _tally(evidence: Evidence, layouts: Layouts, at_large: Flags) -> tuple[Floats, Floats]:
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
    room = at_large.astype(float)
    weights, ways = weigh(room)
    if len(fits) > 1:
        room = room_left(berths, at_large, weights @ loose)
        weights, ways = weigh(room)

    tally = np.zeros(at_large.shape)
    for ship, chosen in enumerate(layouts.berths.T):
        listed = ~loose[:, ship]
        tally[ship].flat = np.bincount(chosen[listed], weights[listed], tally[ship].size)
        if ship in fits:
            shares = weights * loose[:, ship] / (ways[:, ship] + TINY)
            tally[ship][at_large[ship]] = (shares @ fits[ship]) * room[ship][at_large[ship]]
    return tally, weights
