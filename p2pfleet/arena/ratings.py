"""Ratings, and 95% intervals, from games that are taken to be independent."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

Interval = tuple[float, float]

_Z = 1.96  # standard errors on either side that make a 95% interval
# Student's t in place of that, for means of 2 to 10 values. For more, a formula is near enough.
_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26)
_AVERAGE = 1500
_ELO = 400 / log(10)  # so that 400 points are odds of ten to one
# Each pair is credited with one drawn game, or a player who never lost would rate infinitely high.
_DRAWN = 1.0
_NEWTON_STEPS = 50


class Rating(NamedTuple):
    value: float
    interval: Interval


def mean_interval(values: Sequence[float]) -> Interval | None:
    """One value gives none."""
    if (freedom := len(values) - 1) < 1:
        return None
    t = _T[freedom - 1] if freedom <= len(_T) else _Z + 2.4 / freedom + 3 / freedom**2
    mean, margin = fmean(values), t * stdev(values) / sqrt(len(values))
    return mean - margin, mean + margin


def share_interval(won: int, played: int) -> Interval:
    """Wilson's, which is sound also when nearly all games are won, or none."""
    if not played:
        return 0, 1
    middle = won + _Z**2 / 2
    margin = _Z * sqrt(won * (played - won) / played + _Z**2 / 4)
    return max(0, (middle - margin) / (played + _Z**2)), min(
        1, (middle + margin) / (played + _Z**2)
    )


def ratings(wins: Sequence[Sequence[int]]) -> list[Rating]:
    """The Bradley-Terry fit to `wins[a][b]`, on the Elo scale. Intervals are about the average."""
    import numpy as np

    scores = np.array(wins) + _DRAWN / 2 * (1 - np.eye(len(wins)))
    games, strength = scores + scores.T, np.zeros(len(wins))
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(strength - strength[:, None]))  # that a beats b
        spread = games * chance * chance.T
        # Only differences are known, so the inverse is taken among strengths that add up to 0.
        even = 1 / len(wins)
        covariance = np.linalg.inv(np.diag(spread.sum(axis=1)) - spread + even) - even
        step = covariance @ (scores - games * chance).sum(axis=1)
        strength += step / max(1, np.abs(step).max())
    values, margins = _AVERAGE + _ELO * strength, _Z * _ELO * np.sqrt(covariance.diagonal())
    return [
        Rating(value, (value - margin, value + margin))
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True)
    ]
