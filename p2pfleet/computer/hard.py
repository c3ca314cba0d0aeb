"""How the hard level picks a salvo, given the chance of every berth.

The likeliest square is not always the best: a miss is worth something too, for the berths that it
closes. The numbers here were tuned together, by play against uniform fleets.
Looking two shots ahead, or solving the endgame exactly, saves too little to earn its code.
"""

from random import Random

import numpy as np

from p2pfleet.computer.berths import TINY, Berths, Flags, Floats, per_ship
from p2pfleet.computer.chances import Effort, berth_chances
from p2pfleet.computer.count_salvos import telling_squares
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.expected_fleet import Forecast
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square

# On the classic grid, about a millisecond for a shot and at most some tens of them for a salvo.
_SHOT_EFFORT = Effort(work=10_000_000, rounds=1)
_SALVO_EFFORT = Effort(work=1_000_000_000, rounds=3)

# Long ships turn up during the search for short ones, so a ship counts as 1 / length**2.
_SHORT_SHIP_POWER = 2
# A berth among likely squares will be crossed sooner or later; one out of the way needs seeking.
_OUT_OF_THE_WAY_POWER = 0.5
# Keeping to a pattern matters most for the checkerboard, which a ship of two squares calls for.
_CHECKERBOARD_BONUS = 0.6
_DIAGONALS_BONUS = 0.15
# A ship counts as unfound while it has this chance of not having been hit.
_UNFOUND = 0.3

# What the best square to search is worth, where a sure hit is worth 1. It is worth less when a
# shot at a damaged ship has more to clear up: with unnamed hits, or with no answer until later.
_SEARCH_WORTH = 0.5
_SEARCH_WORTH_OF_NAMED_SHOT = 0.9
# Below this chance of a hit, a square is no way to follow up a damaged ship.
FAINTEST_LEAD = 0.01
# Each guess at a damaged ship lowers the worth of more in the same salvo, since next turn they
# can be better aimed. They keep the share that is its chance of being right, but at least this.
_SECOND_GUESS = 0.4
# A shot this likely to find a ship is followed up in the same salvo. Only a habit is so telling.
_AS_GOOD_AS_HIT = 0.7
# Scores this close are as good as equal. Chance picks among them, so that openings vary.
_TIE = 1e-3


def hard_salvo(
    knowledge: Knowledge, allowance: int, rng: Random, forecast: Forecast | None = None
) -> Salvo:
    """With no forecast, every fleet is taken to be as likely as any other."""
    evidence = Evidence(knowledge)
    if forecast:
        evidence.expect(forecast.odds(evidence))
    counted = knowledge.rules.answers is Answers.COUNT and allowance > 1
    if counted and (places := telling_squares(evidence, allowance, rng)):
        return tuple(Square(*divmod(place, knowledge.rules.columns)) for place in places)

    berths = evidence.berths
    weights = berth_chances(evidence, _SHOT_EFFORT if allowance == 1 else _SALVO_EFFORT, rng)
    weights[~evidence.afloat] = 0
    likely = berths.spread(weights).sum(axis=0)
    struck = berths.covered(~evidence.unshot) > 0
    damaged, unharmed = weights * struck, weights * ~struck
    free, possible = evidence.unshot.copy(), evidence.possible()
    salvo: list[Square] = []
    for _ in range(allowance):
        if counted:  # spreading the shots would only make the count harder to read
            scores = likely
        else:
            if salvo:
                last = salvo[-1]
                damaged, unharmed = rest_of_salvo(berths, last, likely[last], damaged, unharmed)
            scores = _scores(evidence, damaged, unharmed, alone=allowance == 1)
        salvo.append(_best(scores, free, possible, rng))
        free[salvo[-1]] = False
    return tuple(salvo)


def _scores(evidence: Evidence, damaged: Floats, unharmed: Floats, *, alone: bool) -> Floats:
    """The chance of hitting a damaged ship, plus what the shot does to find the others."""
    leads: Floats = evidence.berths.spread(damaged).sum(axis=0) * evidence.unshot
    worth = search_worth(evidence.rules, alone=alone)
    scores = leads + worth * search_values(evidence.berths, unharmed)
    # A damaged ship must be finished anyway, and the misses on the way help the search.
    if alone and leads.max() > FAINTEST_LEAD:
        scores *= leads > FAINTEST_LEAD
    return scores


def search_worth(rules: Rules, *, alone: bool) -> float:
    named = rules.answers is Answers.NAMED
    return _SEARCH_WORTH_OF_NAMED_SHOT if alone and named else _SEARCH_WORTH


def search_values(berths: Berths, unharmed: Floats, pattern: float = 1) -> Floats:
    """From 0 to 1, how much a shot at each square does to find the ships not yet hit.

    `pattern` scales the bonus for keeping to a set of diagonals.
    """
    weights = unharmed / berths.lengths**_SHORT_SHIP_POWER
    traffic = berths.covered(berths.spread(weights).sum(axis=0)) / berths.lengths
    values: Floats = berths.spread(weights / (traffic + TINY) ** _OUT_OF_THE_WAY_POWER).sum(axis=0)
    unfound = berths.lengths[per_ship(unharmed) > _UNFOUND]
    if len(unfound) and (spacing := int(unfound.min())) > 1:
        bonus = _CHECKERBOARD_BONUS if spacing == 2 else _DIAGONALS_BONUS
        values *= 1 + pattern * bonus * _cheapest_diagonals(values > 0, spacing)
    return values * min(float(unharmed.sum()), 1) / (float(values.max()) + TINY)


def _cheapest_diagonals(wanted: Flags, spacing: int) -> Flags:
    """Diagonals this far apart cross every unfound ship. Which have the fewest squares to shoot?"""
    row, column = np.indices(wanted.shape)
    offsets = np.stack([row + column, row - column]) % spacing
    patterns = (offsets[:, None] == np.arange(spacing)[:, None, None]).reshape(-1, *wanted.shape)
    costs = (patterns & wanted).sum(axis=(1, 2))
    cheapest: Flags = patterns[costs == costs.min()].sum(axis=0) > 0
    return cheapest


def rest_of_salvo(
    berths: Berths, square: Square, chance: float, damaged: Floats, unharmed: Floats
) -> tuple[Floats, Floats]:
    """What is left for the rest of a salvo to aim at, once it includes this square."""
    grid = np.zeros((berths.rules.rows, berths.rules.columns))
    grid[square] = 1
    through = berths.covered(grid) > 0
    aimed_at = per_ship(damaged * through)
    whose = aimed_at / (aimed_at.sum() + TINY)
    damaged = damaged * (1 - whose * (1 - max(chance, _SECOND_GUESS)))
    if chance > _AS_GOOD_AS_HIT:
        damaged += unharmed * through
    return damaged, unharmed * ~through


def _best(scores: Floats, free: Flags, possible: Flags, rng: Random) -> Square:
    """The free square with the top score. Of squares that score nothing, those a ship may be on."""
    allowed = free & possible if (free & possible).any() else free
    top = allowed & (scores >= scores[allowed].max() - _TIE)
    return Square(*rng.choice(np.argwhere(top).tolist()))
