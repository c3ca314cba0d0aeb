"""How the hard level picks a salvo when it will learn only how many shots hit, and what sank.

Such an answer says little, so the squares are chosen both to hit and to make it say more. That
depends on which squares go together, so this works from a sample of whole fleets. Sinkings must
count as part of the answer: what the number of hits alone would tell is not worth a hit.
"""

from random import Random

import numpy as np

from p2pfleet.computer.berths import TINY, Floats, Ints
from p2pfleet.computer.estimate import pulled_to_clues
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.possible_fleets import Layouts, layout_limit, list_layouts

# Some thousands of fleets on the classic grid, in well under 200 ms.
_WORK = 1_000_000_000
# These two bound the work of choosing, which tries each square against each fleet.
_MOST_FLEETS = 6_000
_MOST_SQUARES = 60
# A sample that is worth fewer independent fleets than this would mislead.
_LEAST_WORTH = 5
# What a bit of information is worth, in hits. Tuned by play: 0 and 1.5 both measured worse.
_BIT_WORTH = 0.5
# Answers are told apart by a number modulo this prime. The classic fleet has fewer answers.
_BUCKETS = 509


def telling_squares(evidence: Evidence, allowance: int, rng: Random) -> list[int] | None:
    """A salvo, as places in reading order. None if too few fleets that fit can be found."""
    limit = min(layout_limit(evidence, _WORK), _MOST_FLEETS)
    nowhere = np.zeros_like(evidence.open)
    fleets = list_layouts(evidence, nowhere, *pulled_to_clues(evidence), limit, rng)
    if fleets is None:
        return None
    weights = fleets.weights / fleets.weights.sum()
    if fleets.worth(weights) < _LEAST_WORTH:
        return None

    likely = weights @ fleets.taken
    possible = evidence.possible().ravel()
    unshot = np.flatnonzero(evidence.unshot).tolist()
    rng.shuffle(unshot)  # so that ties fall by chance
    unshot.sort(key=lambda place: (possible[place], likely[place]), reverse=True)
    places = unshot[:_MOST_SQUARES]
    ship_at, left = _ships(evidence, fleets, places)

    # An answer as one number: the hits, and above them a bit for each ship that sank.
    sinking = np.append((allowance + 1) << np.arange(len(evidence.afloat)), 0)
    answers = np.zeros(len(weights), np.intp)
    chosen: list[int] = []
    for _ in range(allowance):
        sinks = np.take_along_axis(left, ship_at, axis=1) == 1
        with_each = answers[:, None] + fleets.taken[:, places] + sinks * sinking[ship_at]
        scores = likely[places] + _BIT_WORTH * _entropy(with_each % _BUCKETS, weights)
        scores[~possible[places]] = -1
        scores[chosen] = -np.inf
        best = int(scores.argmax())
        chosen.append(best)
        answers = with_each[:, best]
        left[np.arange(len(left)), ship_at[:, best]] -= 1
    return [places[index] for index in chosen]


def _ships(evidence: Evidence, fleets: Layouts, places: list[int]) -> tuple[Ints, Ints]:
    """For each fleet, the ship on each of these squares, and how many squares each ship has left.

    Open water counts as one more ship, which has none left.
    """
    water = len(evidence.afloat)
    ship_at = np.full((len(fleets.weights), len(places)), water)
    left = np.zeros((len(fleets.weights), water + 1), np.intp)
    for ship in np.flatnonzero(evidence.afloat).tolist():
        masks = evidence.berths.masks(ship, evidence.open[ship]) > 0
        rows = np.searchsorted(np.flatnonzero(evidence.open[ship]), fleets.berths[:, ship])
        ship_at[masks[:, places][rows]] = ship
        left[:, ship] = (masks & evidence.unshot.ravel()).sum(axis=1)[rows]
    return ship_at, left


def _entropy(answers: Ints, weights: Floats) -> Floats:
    """For each column of `answers`, which has a row per fleet, the bits that it would tell."""
    columns = answers.shape[1]
    cells = (answers + _BUCKETS * np.arange(columns)).ravel()
    odds = np.bincount(cells, weights.repeat(columns), _BUCKETS * columns).reshape(columns, -1)
    bits: Floats = -(odds * np.log2(odds + TINY)).sum(axis=1)
    return bits
