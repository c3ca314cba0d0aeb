"""How the hard level picks a salvo, from the chance of every berth."""

from random import Random

import numpy as np

from p2pfleet.computer.berths import TINY, Flags, Floats, per_ship
from p2pfleet.computer.chances import berth_chances, independent_worth, layout_limit
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.layouts import Layouts, list_layouts
from protocol.game.knowledge import Knowledge
from protocol.game.rules import Answers
from protocol.game.squares import Salvo, Square

_SHOT_WORK = 20_000_000
_SALVO_WORK = 500_000_000
_COUNT_WORK = 700_000_000
_SHORT_SHIP_POWER = 2
_OUT_OF_THE_WAY_POWER = 0.5
_CHECKERBOARD_BONUS = 0.6
_DIAGONAL_BONUS = 0.15
_SEARCH_WORTH = 0.9
_LEAST_LEAD = 0.01
_BIT_WORTH = 1.0
_TRUSTED = 3
_WAIT = 1.0
_KEEP = 1.0
_LEAD_BONUS = 10


def hard_salvo(knowledge: Knowledge, allowance: int, rng: Random) -> Salvo:
    evidence = Evidence(knowledge)
    places = None
    if allowance > 1 and knowledge.rules.answers is Answers.COUNT:
        limit = layout_limit(evidence, _COUNT_WORK)
        fleets = list_layouts(evidence, np.zeros_like(evidence.open), limit, rng)
        if fleets and (
            fleets.ancestors is None
            or independent_worth(fleets.ancestors, fleets.weights) > _TRUSTED
        ):
            places = _telling(evidence, fleets, allowance, rng)
    if places is None:
        weights = berth_chances(evidence, _SHOT_WORK if allowance == 1 else _SALVO_WORK, rng)
        places = _aimed(evidence, weights, allowance, rng)
    return tuple(Square(*divmod(place, knowledge.rules.columns)) for place in places)


def _aimed(evidence: Evidence, weights: Floats, allowance: int, rng: Random) -> list[int]:
    berths = evidence.berths
    weights = weights * evidence.afloat[:, None, None, None]
    struck = berths.covered(~evidence.unshot) > 0
    hidden = weights * ~struck
    found = weights * struck
    free = evidence.unshot.copy()
    places = []
    for _ in range(allowance):
        each = berths.spread(found) * free
        leads = each.sum(axis=0)
        scores = leads + _SEARCH_WORTH * _search_values(evidence, hidden)
        scores += _LEAD_BONUS * (leads > _LEAST_LEAD)
        place = _best(scores, free, rng)
        places.append(place)
        free.flat[place] = False
        if len(places) < allowance:
            square = np.zeros_like(free)
            square.flat[place] = True
            through = berths.covered(square) > 0
            hidden = hidden * ~through
            if leads.flat[place] < 0.95:
                found = (
                    found
                    * (1 - (1 - _WAIT) * (per_ship(found * through) / (leads.flat[place] + TINY)))
                    * np.where(through, _KEEP, 1)
                )
    return places


def _search_values(evidence: Evidence, hidden: Floats) -> Floats:
    berths = evidence.berths
    unfound = berths.lengths[per_ship(hidden) > 0.3]
    weights = hidden / berths.lengths**_SHORT_SHIP_POWER
    crowding = berths.covered(berths.spread(weights).sum(axis=0)) / berths.lengths
    values: Floats = berths.spread(weights / (crowding + TINY) ** _OUT_OF_THE_WAY_POWER).sum(axis=0)
    if len(unfound) and (step := int(unfound.min())) > 1:
        bonus = _CHECKERBOARD_BONUS if step == 2 else _DIAGONAL_BONUS
        values *= 1 + bonus * _cheapest_diagonals(values > 0, step)
    return values / (float(values.max()) + TINY)


def _cheapest_diagonals(wanted: Flags, step: int) -> Flags:
    row, column = np.indices(wanted.shape)
    classes = np.stack([row + column, row - column]) % step
    patterns = (classes[:, None] == np.arange(step)[:, None, None]).reshape(-1, *wanted.shape)
    costs = (patterns & wanted).sum(axis=(1, 2))
    cheapest: Flags = patterns[costs == costs.min()].any(axis=0)
    return cheapest


def _telling(evidence: Evidence, fleets: Layouts, allowance: int, rng: Random) -> list[int]:
    weights = fleets.weights / fleets.weights.sum()
    taken = fleets.taken.astype(float)
    likely = weights @ taken
    free = evidence.unshot.ravel().copy()
    hits = np.zeros(len(weights), np.intp)
    places = []
    for size in range(allowance):
        by_count = (hits == np.arange(size + 2)[:, None]) * weights
        one_more = by_count @ taken
        counts = by_count.sum(axis=1, keepdims=True) - one_more + np.roll(one_more, 1, axis=0)
        bits = -(counts * np.log2(counts.clip(TINY))).sum(axis=0)
        place = _best(likely + _BIT_WORTH * bits, free, rng)
        places.append(place)
        free[place] = False
        hits += fleets.taken[:, place]
    return places


def _best(scores: Floats, free: Flags, rng: Random) -> int:
    scores = np.where(free, scores, -np.inf)
    return int(rng.choice(np.flatnonzero(scores >= scores.max() - 1e-9).tolist()))
