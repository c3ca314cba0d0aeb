"""Styles of placing, and the ways to guess someone's style from their past fleets.

A style gives each berth its odds: how many times as likely it is as in a uniform fleet. A past
fleet is given as `Berths.places` gives it, and a stack of them has the latest first.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from p2pfleet.computer.berth_geometry import Traits
from p2pfleet.computer.berths import TINY, Flags, Floats

Styles = NDArray[np.float32]
"""Indexed [ship, style, berth]."""

# A leaning is a rule or only a liking: the share of ships that ignore it, and how common that is.
STRAYS = {0.005: 0.7, 0.45: 0.3}
# The share of ships that are somewhere new, when a fleet is used again as it was, or loosely.
_MOVED, _LOOSELY_MOVED = 0.02, 0.1
# No style rules a berth out, so that the answers can always overturn it.
_LEAST_ODDS = 1e-3
# On a packed grid some berths hardly occur. Their odds must not overflow.
_RAREST = 1e-9

# A fit tries these factors on each trait, and takes this many traits at most.
_FACTORS = np.exp([0.4, 0.8, 1.3, 2.0, 3.0, 4.5, 6.0])
_MOST_TRAITS = 6
# How many hits' worth of doubt there is that a square is anything but ordinary.
_SQUARE_DOUBT = 2.0
_SQUARE_ROUNDS = 6
# After this many fleets, a ship is as likely to be on one of its old berths as on a new one.
_NEW_BERTHS = 4.0


def as_styles(traits: Traits, odds: Floats | Styles) -> Styles:
    """Odds on any scale, made such that each ship's chances add up to 1 in each style."""
    usual = traits.usual[:, :, None].astype(np.float32)
    styles = odds.astype(np.float32)
    styles /= styles @ usual + 1e-30
    styles += _LEAST_ODDS
    styles /= styles @ usual
    return styles


@lru_cache(maxsize=1)
def leanings(traits: Traits) -> Styles:
    """For each of `STRAYS` and each trait, the style of keeping to that trait."""
    keeping = as_styles(traits, traits.has)
    return np.concatenate([stray + (1 - stray) * keeping for stray in STRAYS], axis=1)


def repeats(traits: Traits, fleets: Flags) -> Styles:
    """For each fleet, the style of using it again."""
    return _drawn_from(traits, fleets.astype(float), _MOVED)


def shifts(traits: Traits, fleets: Flags) -> Styles:
    """For each fleet, the style of putting each ship within a square or so of where it was."""
    rows, columns = (np.arange(size) for size in fleets.shape[-2:])
    down, across = (0.4 ** ((line[:, None] - line) ** 2) for line in (rows, columns))
    near = down @ (fleets + 0.15 * fleets[:, :, ::-1]) @ across
    return _drawn_from(traits, near * traits.berths.legal, _LOOSELY_MOVED)


def images(traits: Traits, fleets: Flags) -> Styles:
    """For each way to turn or mirror the grid, and each fleet, the style of using it so."""
    berths = traits.berths
    views = [berths.spread(fleet) for fleet in fleets]  # [ship, row, column]
    turned = [np.flip(view, axes) for axes in (-1, -2, (-1, -2)) for view in views]
    if berths.rules.rows == berths.rules.columns:
        turned += [view.mT for view in views + turned]
    places = (berths.covered(np.array(turned)) == berths.lengths) & berths.legal
    return _drawn_from(traits, places.astype(float), _MOVED)


def _drawn_from(traits: Traits, weights: Floats, moved: float) -> Styles:
    """A style for each table of weights. Now and then, ships of one length trade places."""
    lengths = traits.berths.lengths.ravel()
    flat = weights.reshape(len(weights), len(lengths), -1)
    flat = flat + 0.1 * (lengths[:, None] == lengths) @ flat
    odds = flat.swapaxes(0, 1) / np.maximum(traits.usual, _RAREST)[:, None]
    return moved + (1 - moved) * as_styles(traits, odds)


def by_traits(traits: Traits, seen: Floats) -> Floats:
    """Odds that explain how often each berth was seen, by as few traits as will do.

    Each round favours the one trait, for the whole fleet or for one ship, that gains most.
    """
    ships, fleets = len(seen), seen[0].sum()
    found = traits.shares(seen)[:, :, None]
    # A trait must gain more log likelihood than it takes to name it. Row 0 stands for the whole
    # fleet, and naming one ship costs more.
    costs = -np.log(traits.prior)[:, None] + np.log([1] + [2 * ships] * ships)[:, None, None]
    odds = np.ones(seen.shape)
    for _ in range(_MOST_TRAITS):
        chances = traits.usual * odds
        expected = traits.shares(chances / chances.sum(axis=1, keepdims=True))[:, :, None]
        each = found * np.log(_FACTORS) - fleets * np.log1p(expected * (_FACTORS - 1))
        # A stronger factor is a bolder claim, and must earn a little more.
        gains = np.vstack([each.sum(axis=0)[None], each]) - costs - 0.3 * np.log(_FACTORS)
        if gains.max() < 0:
            break
        who, trait, factor = np.unravel_index(gains.argmax(), gains.shape)
        which = slice(who - 1, who) if who else slice(None)
        odds[which] *= 1 + (_FACTORS[factor] - 1) * traits.has[which, trait]
    return odds


def by_squares(traits: Traits, seen: Floats, odds: Floats) -> Floats:
    """These odds, corrected for the squares that held ships more often, or less, than they say."""
    berths = traits.berths
    shape, fleets = berths.legal.shape, seen[0].sum()
    found = berths.spread(seen.reshape(shape)).sum(axis=0)
    liking, corrected = np.zeros(found.shape), odds
    for _ in range(_SQUARE_ROUNDS):
        chances = traits.usual * corrected
        chances *= fleets / (chances.sum(axis=1, keepdims=True) + TINY)
        expected = berths.spread(chances.reshape(shape)).sum(axis=0)
        step = np.log((found + _SQUARE_DOUBT) / (expected + _SQUARE_DOUBT * np.exp(liking)))
        liking += step / 2  # the squares of one berth all move it, so a full step would overshoot
        per_berth = berths.covered(liking) / np.sqrt(berths.lengths)
        corrected = odds * np.exp(per_berth).reshape(odds.shape)
    return corrected


def by_berths(traits: Traits, seen: Floats, odds: Floats) -> Floats:
    """These odds, with the very berths that were seen as favourites."""
    fleets = seen[0].sum()
    favourites = _drawn_from(traits, seen[None], 0)[:, 0]
    mixed: Floats = fleets * favourites + _NEW_BERTHS * as_styles(traits, odds[:, None])[:, 0]
    return mixed
