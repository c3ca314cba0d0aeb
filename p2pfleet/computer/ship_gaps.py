"""How near to each other someone puts their ships, which no style of single berths can say."""

from math import exp, lgamma, log

import numpy as np

from p2pfleet.computer.berths import TINY, Berths, Flags, Floats, Ints

# Two ships are in the first class whose bound their nearest squares are within, by the square of
# the distance: overlapping, side by side, corner to corner, one square apart, two or three, more.
_BOUNDS = (0, 1, 2, 8, 18)
_CLASSES = len(_BOUNDS) + 1
# Beforehand, the chance that someone seeks or shuns a class, and the shape of the gamma
# distribution of how much. A small shape allows for never.
_TASTE, _SHAPE = 0.1, 0.7
_MARKED = 1.8  # odds that are worth a mention
_MEMORY = 0.9  # what each fleet counts for, against the one after it


class Spacing:
    """Counts the pairs of ships in each class, against what their berths alone would give."""

    def __init__(self, berths: Berths) -> None:
        self._berths = berths
        squares = np.array(berths.rules.squares())
        apart = ((squares[:, None] - squares) ** 2).sum(axis=2)
        self._classes = np.searchsorted(_BOUNDS, apart).astype(np.int8)  # [square, square]
        self._found, self._expected = np.zeros(_CLASSES), np.zeros(_CLASSES)
        self.odds: Floats = np.ones(_CLASSES)

    def learn(self, fleet: Flags, chances: Floats) -> None:
        """`chances` are those of each berth, in the style that the fleet seems to be in."""
        self._found *= _MEMORY
        self._expected *= _MEMORY
        nearest_legal = 1 if self._berths.rules.touching else 3
        for ship, squares in enumerate(self._berths.spread(fleet) > 0):
            classes = self._berths.least(self._nearness(squares)).astype(np.intp)
            for other in range(len(fleet)):
                if other != ship:  # each pair comes up twice
                    room = chances[other] * (classes[other] >= nearest_legal)
                    spread = np.bincount(classes[other].ravel(), room.ravel(), _CLASSES)
                    self._expected += spread / (2 * spread.sum() + TINY)
                    self._found[classes[other][fleet[other]]] += 1 / 2
        self.odds = np.array(list(map(_odds, self._found, self._expected)))

    def beside(self, held: Flags) -> Floats:
        """The odds of each berth, by how near it is to the squares that other ships hold."""
        anyones = held.any(axis=0)
        nearness = np.array([self._nearness(anyones & ~own) for own in held])
        return self.odds[self._berths.least(nearness).astype(np.intp)]

    @property
    def in_words(self) -> str | None:
        side_by_side = self.odds[1]
        if side_by_side < 1 / _MARKED:
            return "apart from each other"
        return "close together" if side_by_side > _MARKED else None

    def _nearness(self, squares: Flags) -> Floats:
        """For each square, its class with the nearest of these."""
        classes: Ints = self._classes[squares.ravel()].min(axis=0, initial=_CLASSES - 1)
        return classes.reshape(squares.shape).astype(float)


def _odds(found: float, expected: float) -> float:
    """The mean rate of a Poisson count, if it is either 1 or drawn from a gamma distribution."""
    count, exposure = found + _SHAPE, expected + _SHAPE
    if_taste = _SHAPE * log(_SHAPE) - lgamma(_SHAPE) + lgamma(count) - count * log(exposure)
    taste = _TASTE / (_TASTE + (1 - _TASTE) * exp(-expected - if_taste))
    return 1 + taste * (count / exposure - 1)
