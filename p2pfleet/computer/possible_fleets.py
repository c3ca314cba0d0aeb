"""Listing the ways in which the ships can lie so that every clue holds.

Ships are laid one at a time, each on every berth that fits each layout so far. While the layouts
are few the list is complete. When there are too many it is thinned to a weighted sample, which
favours those that the ships still to come are likely to complete.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from p2pfleet.computer.berths import TINY, Flags, Floats, Ints
from p2pfleet.computer.evidence import Evidence

AT_LARGE = -1
"""In place of a berth: the ship is somewhere that touches no clue, and it is left open where."""

# Stands for log(0), since a matrix product would turn infinity times zero into NaN.
_NEVER = -1e6
# Each round hands on unused places. Stopping early leaves the sample smaller, but still fair.
_THINNING_ROUNDS = 3
# What sorting out one pair of a layout and a berth costs, besides the matrix product.
_PAIR_WORK = 100
# Bounds memory where so few berths are open that work alone would allow millions of layouts.
_MOST_LAYOUTS = 30_000


@dataclass(frozen=True)
class Layouts:
    berths: Ints  # [layout, ship]: a place in the ship's flattened array of berths, or AT_LARGE
    taken: Flags  # [layout, square]
    weights: Floats  # how many layouts each one stands for, each counted by its berths' weights
    ancestors: Ints | None  # what each grew from at the first thinning; None if never thinned

    def worth(self, chances: Floats) -> float:
        """How many independent layouts these are worth, if each has this chance of being true."""
        if self.ancestors is None:
            return math.inf
        return float(1 / (np.bincount(self.ancestors, chances) ** 2).sum())


class _Choices:
    """One ship's berths, with AT_LARGE as a last one that takes no squares and stands for many."""

    def __init__(self, evidence: Evidence, ship: int, at_large: Flags, estimate: Floats) -> None:
        listed = evidence.open[ship] & ~at_large
        self.ship = ship
        self.berths = np.flatnonzero(listed)
        self.covers = evidence.berths.masks(ship, listed)
        self.claims = evidence.berths.masks(ship, listed, claims=True)
        self.chances = estimate[listed]
        self.stands_for = evidence.weights[ship][listed]
        if at_large.any():
            nowhere = np.zeros((1, evidence.rules.area), np.float32)
            self.berths = np.append(self.berths, AT_LARGE)
            self.covers = np.concatenate([self.covers, nowhere])
            self.claims = np.concatenate([self.claims, nowhere])
            self.chances = np.append(self.chances, estimate[at_large].sum())
            self.stands_for = np.append(self.stands_for, evidence.weights[ship][at_large].sum())
        self.hits = (self.covers @ evidence.clue_squares.T).astype(np.intp)  # [berth, clue]
        self.amounts = np.arange(self.hits.max(initial=0) + 1)
        self.gives = self.hits[:, :, None] == self.amounts  # [berth, clue, amount]


def layout_limit(evidence: Evidence, work: int) -> int:
    """How many layouts this much work can carry through all the ships."""
    per_pair = evidence.rules.area + 2 * evidence.clue_hits.sum() + _PAIR_WORK
    return int(np.clip(work // (per_pair * evidence.open.sum() + 1), 1, _MOST_LAYOUTS))


def list_layouts(
    evidence: Evidence, at_large: Flags, estimate: Floats, pull: Floats, limit: int, rng: Random
) -> Layouts | None:
    """At most `limit` layouts, or None if none was found. Berths in `at_large` are not listed.

    `estimate` and `pull`, from `pulled_to_clues`, only steer the thinning; the weights undo that.
    """
    if evidence.clue_hits.sum() > evidence.rules.fleet_area:
        return None  # a liar could otherwise make the work grow with the grid's area
    ships = [_Choices(evidence, n, at_large[n], estimate[n]) for n in range(len(estimate))]
    ships.sort(key=lambda choices: len(choices.berths))

    berths = np.full((1, len(ships)), AT_LARGE)
    taken = np.zeros((1, evidence.rules.area), bool)
    owed = evidence.clue_hits[None, :]
    weights = np.ones(1)
    ancestors: Ints | None = None
    for choices, outlook in zip(ships, _outlooks(evidence, ships, pull), strict=True):
        promise = _promise(choices, taken, owed, outlook)
        pairs = np.flatnonzero(promise > _NEVER / 2)
        if not len(pairs):
            return None
        weights = np.outer(weights, choices.stands_for).ravel()[pairs]
        thinning = len(pairs) > limit
        if thinning:
            logs = promise.ravel()[pairs]
            kept, odds = _thinned(weights * np.exp(logs - logs.max()), limit, rng)
            pairs, weights = pairs[kept], weights[kept] / odds
        layout, choice = np.divmod(pairs, len(choices.berths))
        berths = berths[layout]
        berths[:, choices.ship] = choices.berths[choice]
        taken = taken[layout] | (choices.covers > 0)[choice]
        owed = owed[layout] - choices.hits[choice]
        if ancestors is not None:
            ancestors = ancestors[layout]
        elif thinning:
            ancestors = np.arange(len(pairs))
    unlisted = np.where(berths == AT_LARGE, (evidence.weights * at_large).sum(axis=(1, 2, 3)), 1.0)
    return Layouts(berths, taken, weights / unlisted.prod(axis=1), ancestors)


def _outlooks(evidence: Evidence, ships: list[_Choices], pull: Floats) -> list[Floats]:
    """After each ship, [clue, n]: how readily the later ships give the clue n hits, as a log."""
    amounts = np.arange(evidence.clue_hits.max(initial=0) + 1)
    chances = np.tile(amounts == 0, (len(pull), 1)).astype(float)
    outlooks = []
    for choices in reversed(ships):
        # The estimate was pulled towards the clues, which makes no fleet likelier.
        logs = np.log(chances + TINY) - pull[:, None] * amounts
        outlooks.append(np.where(chances > 0, logs, _NEVER))
        gives = np.tensordot(choices.chances, choices.gives, axes=1)
        later, chances = chances, np.zeros_like(chances)
        for amount in choices.amounts[: len(amounts)]:
            chances[:, amount:] += gives[:, amount, None] * later[:, : len(amounts) - amount]
    return outlooks[::-1]


def _promise(choices: _Choices, taken: Flags, owed: Ints, outlook: Floats) -> NDArray[np.float32]:
    """[layout, berth]: the outlook summed over the clues, or about _NEVER for a dead end."""
    left = np.arange(outlook.shape[1])[:, None] - choices.amounts  # [owed, amount given]
    table = np.where(left < 0, _NEVER, outlook[:, left.clip(0)]).astype(np.float32)
    by_amount = table[np.arange(len(outlook)), owed].reshape(len(owed), -1)
    gives = choices.gives.reshape(len(choices.berths), by_amount.shape[1])
    promise: NDArray[np.float32] = np.hstack([by_amount, taken]) @ np.vstack(
        [gives.T, np.float32(_NEVER) * choices.claims.T]
    )
    return promise


def _thinned(merits: Floats, limit: int, rng: Random) -> tuple[Ints, Floats]:
    """About `limit` different indexes, drawn by merit, and the chance that each had to be drawn."""
    odds = np.minimum(merits * (limit / merits.sum()), 1)
    for _ in range(_THINNING_ROUNDS):
        # Nothing is kept twice, so the places that the best cannot use go to the rest.
        sure = np.count_nonzero(odds == 1)
        rest = odds.sum() - sure
        if rest < 1e-9:
            break
        odds = np.minimum(odds * max((limit - sure) / rest, 1), 1)
    # Evenly spaced marks from a random start give a steadier sample than separate draws.
    ends = np.cumsum(odds)
    kept = np.searchsorted(ends, np.arange(rng.random(), ends[-1]), side="right")
    return kept, odds[kept]
