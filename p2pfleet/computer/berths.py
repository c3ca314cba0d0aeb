"""Arithmetic on every berth of every ship at once.

A value per berth is an array indexed [ship, direction, row, column], by the berth's top left
square. A berth is a span of rows crossed with a span of columns, so a sum over its squares is two
small matrix products, one for each axis.
"""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth, direction_of
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TINY = 1e-300  # added to a divisor, so that nothing divided by nothing is nothing

_DIRECTIONS = (Direction.ACROSS, Direction.DOWN)


class _Axis:
    """The spans that berths have along the rows, or along the columns."""

    def __init__(self, size: int, extents: Ints, margin: int) -> None:
        start = np.arange(size)[:, None]
        ahead = start.T - start
        extent = extents[:, :, None, None]
        self.fits = start + extent <= size
        # These two are indexed [ship, direction, start, place].
        self.covers = ((ahead >= 0) & (ahead < extent)).astype(float)
        self.claims = ((ahead >= -margin) & (ahead < extent + margin)).astype(float)
        # [ship, direction, other ship, its direction, start, its start]
        shared = self.claims[:, :, None, None] @ self.covers.mT
        self.meets = (shared > 0).astype(float)


class Berths:
    """A berth covers its own squares. It claims those and, if ships may not touch, their margin."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        lengths = np.array([ship.length for ship in rules.ships])
        ones = np.ones_like(lengths)
        margin = 0 if rules.touching else 1
        self._rows = _Axis(rules.rows, np.stack([ones, lengths], axis=1), margin)
        self._columns = _Axis(rules.columns, np.stack([lengths, ones], axis=1), margin)
        self.lengths = lengths[:, None, None, None]
        self.legal: Flags = self._rows.fits & self._columns.fits.mT
        self.legal[lengths == 1, 1] = False  # across and down are the same berth

    def covered(self, grid: Floats | Flags) -> Floats:
        """For each berth, the sum over its squares. Takes one grid, or a grid for each ship."""
        sums: Floats = self._rows.covers @ grid[..., None, :, :] @ self._columns.covers.mT
        return sums

    def claimed(self, grid: Floats | Flags) -> Floats:
        """Like `covered`, over the squares that each berth claims."""
        sums: Floats = self._rows.claims @ grid[..., None, :, :] @ self._columns.claims.mT
        return sums

    def least(self, grid: Floats) -> Floats:
        """For each berth, its squares' least value. Takes one grid, or a grid for each ship."""
        grids = np.broadcast_to(grid, (len(self.legal), *grid.shape[-2:]))
        lowest: Floats = grids.ravel()[self._squares].min(axis=0)
        return lowest

    @cached_property
    def _squares(self) -> Ints:
        """[step, *berth]: a place in a stack of grids. A short ship repeats its last square."""
        ship, down, row, column = np.indices(self.legal.shape)
        steps = np.arange(self.lengths.max()).reshape(-1, 1, 1, 1, 1)
        along = np.minimum(steps, self.lengths - 1) * self.legal
        start = ship * self.rules.area + row * self.rules.columns + column
        places: Ints = start + along * np.where(down, self.rules.columns, 1)
        return places

    def spread(self, weights: Floats | Flags) -> Floats:
        """For each ship and square, the total weight of the ship's berths that cover the square."""
        grids: Floats = (self._rows.covers.mT @ weights @ self._columns.covers).sum(axis=1)
        return grids

    def clashing(self, ships: Ints, others: Ints, weights: Floats) -> Floats:
        """For each berth of these ships and each of the others, its weight that is in the way.

        `weights[a, b]` holds other b's berths as ship a sees them, or as all do if there is one a.
        The result is indexed [ship, other ship, direction, row, column].
        """
        rows, columns = (axis.meets[ships][:, :, others] for axis in (self._rows, self._columns))
        met = rows @ weights[:, None] @ columns.mT
        totals: Floats = met.sum(axis=3).swapaxes(1, 2)
        return totals

    def masks(self, ship: int, which: Flags, *, claims: bool = False) -> NDArray[np.float32]:
        """Some of one ship's berths, each as a row with a 1 for each square covered or claimed."""
        direction, row, column = np.nonzero(which)
        rows = (self._rows.claims if claims else self._rows.covers)[ship, direction, row]
        columns = self._columns.claims if claims else self._columns.covers
        grids = rows[:, :, None] * columns[ship, direction, column][:, None, :]
        masks: NDArray[np.float32] = grids.reshape(-1, self.rules.area).astype(np.float32)
        return masks

    def places(self, fleet: Fleet) -> Flags:
        """The berths that a fleet is on."""
        places = np.zeros_like(self.legal)
        for ship, squares in enumerate(fleet.berths):
            places[ship, _DIRECTIONS.index(direction_of(squares)), *squares[0]] = True
        return places

    def berth(self, ship: int, index: int) -> Berth:
        """The berth at this place in the ship's flattened array."""
        direction, place = divmod(index, self.rules.area)
        start = Square(*divmod(place, self.rules.columns))
        return berth(start, _DIRECTIONS[direction], self.rules.ships[ship].length)


@lru_cache(maxsize=4)
def berths_for(rules: Rules) -> Berths:
    return Berths(rules)


def per_ship(weights: Floats | Flags) -> Floats:
    """The total over each ship's berths, shaped so that it can divide them."""
    totals: Floats = weights.sum(axis=(-3, -2, -1), keepdims=True, dtype=float)
    return totals


def normalised(weights: Floats | Flags) -> Floats:
    """Weights scaled to add up to 1 for each ship that has any."""
    return weights / (per_ship(weights) + TINY)
