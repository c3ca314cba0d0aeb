"""What a shot costs: how many more shots the fleet will take to sink, on average, because of it.

The best shot brings the end one shot nearer, and costs 0. A shot where no ship can lie brings it
no nearer, and costs 1. Between them, the cost follows how far the square falls short of the best
that serves the same purpose: searching, or finishing one damaged ship. Both must be done, and the
order hardly matters. Squares are valued as the hard level values them, so a miss earns credit for
what it rules out.
"""

import math
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from p2pfleet.computer.berths import TINY, Flags, Floats, per_ship
from p2pfleet.computer.chances import Effort, berth_chances
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.hard import FAINTEST_LEAD, rest_of_salvo, search_values, search_worth
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, Square

_EFFORT = Effort(work=30_000_000, rounds=1, fewest=30)
_SURE = 0.999
# The hard level overstates what its diagonals are worth, so as never to leave them.
_PATTERN = 1 / 3

# A cost is a shortfall to one of these powers. They exceed 1 since a good square would often have
# been shot soon anyway, and then only the order has changed. They were fitted by play.
_SEARCH_POWER = 1.2
_SEARCH_POWER_IN_SALVO = 1.35
_SEARCH_POWER_FOR_ONE_SQUARE = 2.2  # such a ship can be anywhere, so most squares must be shot
_FINISH_POWER = 2
_FINISH_POWER_IN_SALVO = 3.5  # several guesses are fired at once
# Misses round a damaged ship help the search, so it costs this much to search on without them.
_DELAY = 0.04


class Price(NamedTuple):
    square: Square
    cost: float
    chance: float  # of a hit; exactly 0 only where no ship can lie
    finishing: bool  # it may hit a damaged ship


class Position:
    """What the shooter could know before one turn, with all fleets taken to be equally likely."""

    def __init__(self, knowledge: Knowledge, salvo_size: int) -> None:
        self._evidence = evidence = Evidence(knowledge)
        weights = berth_chances(evidence, _EFFORT, Random(len(knowledge.history)))
        weights[~evidence.afloat] = 0
        self._chances: Floats = evidence.berths.spread(weights).sum(axis=0)
        self._aim = _Aim(evidence, weights, self._chances, alone=salvo_size == 1)

    @cached_property
    def open_hits(self) -> set[Square]:
        """The hits that are probably on a ship still afloat."""
        return _squares(self._evidence.hit & (self._chances > 0.5))

    @cached_property
    def wrecks(self) -> set[Square]:
        return _squares(self._evidence.hit) - self.open_hits

    @property
    def hits_in_hand(self) -> float:
        """The squares still to be shot on the ships that have been found."""
        return self._aim.leads_total

    @property
    def all_found(self) -> bool:
        return not self._aim.has_search

    @property
    def needs_a_guess(self) -> bool:
        """Whether some damaged ship offers no sure hit."""
        return self._aim.waiting > 0.5

    @property
    def best_search(self) -> Square:
        return self._aim.best_search

    def finishes(self, square: Square) -> bool:
        """Whether it may hit a damaged ship."""
        return self._aim.finishes(square)

    def judge(self, salvo: Salvo, negligible: float) -> tuple[list[Price], Salvo]:
        """The price of each square, and the salvo with a best square in place of each costly one.

        A square is priced for what it adds to the better ones, so their order does not matter.
        """
        aim, prices = self._aim, dict[Square, Price]()
        while left := sorted(set(salvo) - prices.keys()):
            square = aim.best(left)
            prices[square] = aim.price(square)
            aim = aim.after(square) if left[1:] else aim

        costly = [square for square in reversed(prices) if prices[square].cost >= negligible]
        aim, better = self._aim, dict[Square, Square]()
        for square in prices if costly else ():
            aim = aim if square in costly else aim.after(square)
        for square in costly:
            better[square] = aim.best_of_all(avoiding=costly)
            aim = aim.after(better[square]) if len(better) < len(costly) else aim
        return [prices[square] for square in salvo], tuple(better.get(s, s) for s in salvo)


class _Aim:
    """What each free square is worth, part of the way through choosing a salvo."""

    def __init__(
        self, evidence: Evidence, weights: Floats, chances: Floats, *, alone: bool
    ) -> None:
        self._berths, self._chances, self._alone = evidence.berths, chances, alone
        self._worth = search_worth(evidence.rules, alone=alone)
        self._unsure = chances < _SURE
        struck = self._berths.covered(~evidence.unshot) > 0
        self._value(weights * struck, weights * ~struck, evidence.unshot)

    def _value(self, damaged: Floats, unharmed: Floats, free: Flags) -> None:
        self._damaged, self._unharmed, self._free = damaged, unharmed, free
        self._leads = self._berths.spread(damaged) * free  # [ship, row, column]
        self._search = self._worth * search_values(self._berths, unharmed, _PATTERN) * free
        self._lead = self._leads.sum(axis=0)
        self._scores = self._lead + self._search

    def after(self, square: Square) -> "_Aim":
        free = self._free.copy()
        free[square] = False
        chance = self._chances[square]
        rest = rest_of_salvo(self._berths, square, chance, self._damaged, self._unharmed)
        later = copy(self)
        later._value(*rest, free)
        return later

    def best(self, squares: Iterable[Square]) -> Square:
        return max(squares, key=lambda s: (not self._unsure[s], self._scores[s], self._chances[s]))

    def best_of_all(self, avoiding: Iterable[Square]) -> Square:
        first = ~self._unsure | ((self._lead > FAINTEST_LEAD) & self._alone)
        ranks = np.where(self._free, self._scores + 2 * first + (self._chances > 0), -2)
        for square in avoiding:
            ranks[square] = min(ranks[square], -1)
        return _top(ranks)

    @property
    def best_search(self) -> Square:
        return _top(self._search)

    @property
    def waiting(self) -> float:
        """How many damaged ships offer no sure hit."""
        has_sure_hit = (self._leads * ~self._unsure).max(axis=(1, 2)) > FAINTEST_LEAD
        return float(self._damaged[~has_sure_hit].sum())

    @property
    def leads_total(self) -> float:
        return float(self._lead.sum())

    @property
    def has_search(self) -> bool:
        return bool(self._search.any())

    def finishes(self, square: Square) -> bool:
        return bool(self._lead[square] > FAINTEST_LEAD)

    def price(self, square: Square) -> Price:
        chance = float(self._chances[square])
        if not self._chances[self._free].any():
            cost = 0.0  # the salvo had to be filled
        elif not chance:
            cost = 1.0
        else:
            # A hit is never wasted, since every square of every ship has to be shot.
            cost = min(self._as_search(square), self._as_finish(square), 1 - chance)
        return Price(square, max(float(cost), 0), chance, self.finishes(square))

    def _as_search(self, square: Square) -> float:
        # Where there may be nothing left to find, a search is measured against the other shots.
        best = min(self._scores.max(), self._worth)
        if per_ship(self._unharmed)[self._berths.lengths == 1].sum() > 0.5:
            power: float = _SEARCH_POWER_FOR_ONE_SQUARE
        else:
            power = _SEARCH_POWER if self._alone else _SEARCH_POWER_IN_SALVO
        cost = _shortfall(self._search[square], best, power)
        if self._alone and self._lead.any():
            cost += (1 - cost) * min(_DELAY * self.waiting, 1)
        return cost

    def _as_finish(self, square: Square) -> float:
        if self._lead[square] <= min(FAINTEST_LEAD, self._search[square]):
            return 1
        # Sure hits can wait, so the measure is the best guess at the same ship.
        guesses = (self._leads > FAINTEST_LEAD * self._leads.max()) & self._unsure
        whose = self._leads[:, square.row, square.column]
        best = (self._scores * guesses).max(axis=(1, 2)) @ whose / (whose.sum() + TINY)
        if self._alone:
            return _shortfall(self._scores[square], best, _FINISH_POWER)
        best = max(best, self._search.max())
        return _shortfall(self._scores[square], best, _FINISH_POWER_IN_SALVO)


def _shortfall(value: float, best: float, power: float) -> float:
    return math.pow(1 - value / best, power) if value < best else 0


def _top(grid: Floats) -> Square:
    return Square(*divmod(int(grid.argmax()), grid.shape[1]))


def _squares(grid: Flags) -> set[Square]:
    return {Square(*square) for square in np.argwhere(grid).tolist()}
