"""The chance of a ship on each square, given all that a shooter knows."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from protocol.game.knowledge import Knowledge


def chances(knowledge: Knowledge, rng: Random) -> NDArray[np.float64]:
    rules = knowledge.rules
    grid = np.full((rules.rows, rules.columns), rules.fleet_area / rules.area)
    for square, result in knowledge.results.items():
        grid[square] = result.hit
    return grid
