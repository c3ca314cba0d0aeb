"""The plain geometry of a berth, from which any taste in placing is put together.

A measure gives each berth a number, such as its distance from the edge. A trait is to lie on one
side of some value of one measure, so every berth either has it or not.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from p2pfleet.computer.berths import Berths, Floats, Ints, normalised
from p2pfleet.computer.estimate import room_left

# A large grid is cut no finer than this along any measure: nobody's habit is that exact.
_MOST_CUTS = 9
_ROOM_ROUNDS = 4


class Measure(NamedTuple):
    values: Ints
    low: str  # where ships lie that have little of it, as a player would say
    high: str
    salience: float  # how readily players think in these terms, against the other measures


class Traits:
    """Here a ship's berths are flattened, so that one matrix product sums them for every trait."""

    def __init__(self, berths: Berths) -> None:
        self.berths = berths
        ships = len(berths.legal)
        room = room_left(berths, berths.legal.astype(float), np.ones(ships), _ROOM_ROUNDS)
        self.usual: Floats = normalised(room).reshape(ships, -1)  # in a uniform fleet

        sides, prior = [], []
        self.words: list[str] = []
        for measure in _measures(berths):
            values = measure.values.reshape(ships, -1)
            cuts = np.unique(values[self.usual > 0])[:-1]
            if len(cuts) > _MOST_CUTS:
                cuts = cuts[np.linspace(0, len(cuts) - 1, _MOST_CUTS).round().astype(int)]
            if not len(cuts):
                continue
            # A trait that most berths have is hardly a taste, and one that few have holds no fleet.
            below = np.array([(self.usual * (values <= cut)).sum() / ships for cut in cuts])
            shares = np.stack([below, 1 - below], axis=1).ravel()
            appeal = shares * (1 - shares) ** 3
            prior += list(measure.salience * appeal / appeal.sum())
            sides += [side for cut in cuts for side in (values <= cut, values > cut)]
            self.words += [measure.low, measure.high] * len(cuts)
        self.has = np.stack(sides, axis=1).astype(np.float32)  # [ship, trait, berth]
        self.prior: Floats = np.array(prior) / sum(prior)

    def shares(self, weights: Floats) -> Floats:
        """[ship, trait]: the weight of the ship's berths that have the trait."""
        return (self.has @ weights[:, :, None].astype(np.float32))[:, :, 0].astype(float)

    def most_marked(self, seen: Floats) -> int:
        """The trait that these berths have most beyond what chance would give."""
        found, expected = self.shares(seen).sum(axis=0), self.shares(self.usual).mean(axis=0)
        surplus = (found - seen.sum() * expected) / np.sqrt(expected * (1 - expected))
        return int(surplus.argmax())


def _measures(berths: Berths) -> Iterator[Measure]:
    rules = berths.rules
    places = np.indices(berths.legal.shape)
    down, top, left = places[1], places[2], places[3]
    bottom = top + (berths.lengths - 1) * down
    right = left + (berths.lengths - 1) * (1 - down)
    off_rows = np.minimum(top, rules.rows - 1 - bottom)
    off_columns = np.minimum(left, rules.columns - 1 - right)
    nearest = np.minimum(off_rows, off_columns)
    # From the edge that the ship runs along. A ship of one square runs along both.
    abreast = np.where(berths.lengths == 1, nearest, np.where(down, off_columns, off_rows))

    yield Measure(down, "lying across", "lying down the grid", 1)
    yield Measure(abreast, "along the edges", "away from the edges", 8)
    yield Measure(nearest, "at the edges", "away from the edges", 2)
    yield Measure(off_rows + off_columns, "near the corners", "near the middle", 1)
    yield Measure(off_rows, "at the top and bottom", "in the middle rows", 0.3)
    yield Measure(off_columns, "at the sides", "in the middle columns", 0.3)
    for row in (top, bottom):
        yield Measure(row, "towards the top", "towards the bottom", 0.5)
    for column in (left, right):
        yield Measure(column, "on the left", "on the right", 0.5)
    row, column = top + bottom, left + right  # twice the middle of the ship
    yield Measure(row + column, "towards the top left", "towards the bottom right", 0.3)
    yield Measure(row - column, "towards the top right", "towards the bottom left", 0.3)
    yield Measure(np.where(down, left, top) % 2, "on every other line", "on every other line", 0.1)


@lru_cache(maxsize=1)
def traits_of(berths: Berths) -> Traits:
    return Traits(berths)
