"""What the hard level has learnt of one opponent, from matches that are over.

Several theories each forecast the next fleet from the earlier ones. Every revealed fleet moves
belief, by Bayes' rule, to the theories that saw it coming. Some belief always flows back, since
people change their ways.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from p2pfleet.computer import styles
from p2pfleet.computer.berth_geometry import traits_of
from p2pfleet.computer.berths import Flags, Floats, berths_for
from p2pfleet.computer.expected_fleet import Forecast
from p2pfleet.computer.levels import REMEMBERED
from p2pfleet.computer.ship_gaps import Spacing
from p2pfleet.computer.styles import Styles
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square


class Theory(Enum):
    """How someone places: the belief in it before any fleet is seen, and how to put it to them."""

    ANYWHERE = 0.74, ""
    ONE_TRAIT = 0.14, "{trait}"
    TRAITS_OF_LATE = 0.02, "{trait}, as of late"
    TRAITS = 0.02, "mostly {trait}"
    SQUARES = 0.02, "on the squares that they often take"
    BERTHS = 0.01, "in their favourite places"
    REPEAT = 0.03, "where they have been before"
    SHIFT = 0.01, "near where they have been before"
    IMAGE = 0.01, "as they have been before, but turned or mirrored"


_PRIOR = np.array([theory.value[0] for theory in Theory])
# Opponents are steady or fickle: the share of each, and its chance of a change between two matches.
_TEMPERS, _CHANGES = np.array([[0.8], [0.2]]), np.array([[0.02], [0.4]])
_CHANGE_OF_TEMPER, _CHANGE_OF_TRAIT = 0.02, 0.1
# What each fleet counts for, against the one after it.
_SHORT_MEMORY, _MEMORY, _LONG_MEMORY = 0.7, 0.85, 0.95
_OLD_FLEETS, _TURNED_FLEETS = 12, 3
# It speaks of a habit once it is this sure that fleets are not uniform.
_SURE = 0.8
# It saw a fleet coming if it took it to be this many times as likely as a uniform one.
_FORESEEN = 10


class Meeting(NamedTuple):
    """What anyone would remember of an opponent after a match."""

    fleet: Fleet
    shots: Sequence[Square]  # in the order fired

    @classmethod
    def of(cls, seat: Seat, fleet: Fleet, turns: Iterable[Turn]) -> "Meeting":
        return cls(fleet, [square for turn in turns if turn.by is seat for square in turn.salvo])


class Foresight(NamedTuple):
    """Why a fleet was expected."""

    theory: Theory
    where: str  # as a player would say


class _Guess(NamedTuple):
    """What one theory makes of the fleets so far."""

    styles: Styles
    shares: Floats  # of its styles


class Habits:
    def __init__(self, rules: Rules) -> None:
        self._traits = traits = traits_of(berths_for(rules))
        self._spacing = Spacing(traits.berths)
        self._fleets: Flags = np.zeros((0, *traits.berths.legal.shape), bool)  # the latest first
        self.searches: list[Sequence[Square]] = []  # the latest last

        self._belief = _PRIOR * _TEMPERS  # [temper, theory]
        self._usual_belief = _PRIOR.copy()
        self._trait_prior = np.outer(list(styles.STRAYS.values()), traits.prior).ravel()
        self._trait_belief = self._trait_prior
        self._theorise()

    @classmethod
    def after(cls, rules: Rules, meetings: Iterable[Meeting]) -> "Habits":
        """Return what is learnt from these meetings, which have the earliest first."""
        habits = cls(rules)
        for meeting in meetings:
            habits.learn(meeting)
        return habits

    def learn(self, meeting: Meeting) -> None:
        fleet = self._traits.berths.places(meeting.fleet)
        fits = self._fits(fleet)
        chances = np.concatenate(list(map(np.multiply, self._belief.sum(axis=0), fits.values())))
        odds = (chances / chances.sum()).astype(np.float32) @ self.forecast.styles
        self._spacing.learn(fleet, (odds * self._traits.usual).reshape(fleet.shape))

        belief = self._belief * [fit.sum() for fit in fits.values()]
        belief /= belief.sum()
        # Someone who changes is as likely to go back to ways that they have had, as to new ones.
        self._usual_belief += (1 - _MEMORY) * (belief.sum(axis=0) - self._usual_belief)
        changed = belief.sum(axis=1, keepdims=True) * (_PRIOR + self._usual_belief) / 2
        belief += _CHANGES * (changed - belief)
        self._belief = belief + _CHANGE_OF_TEMPER * (belief[::-1] - belief)
        by_trait = fits[Theory.ONE_TRAIT] / fits[Theory.ONE_TRAIT].sum()
        self._trait_belief = by_trait + _CHANGE_OF_TRAIT * (self._trait_prior - by_trait)

        self._fleets = np.concatenate([fleet[None], self._fleets])[:REMEMBERED]
        self.searches = [*self.searches, meeting.shots][-REMEMBERED:]
        self._theorise()

    def expectations(self) -> list[str]:
        """Return phrases for where the computer now expects the ships, if it has seen a habit."""
        belief = dict(zip(Theory, self._belief.sum(axis=0), strict=True))
        found = [self._spacing.in_words]
        if belief.pop(Theory.ANYWHERE) < 1 - _SURE:
            theory = max(belief, key=belief.__getitem__)
            found.insert(0, self._in_words(theory, self._trait_belief))
        return list(filter(None, found))

    def foresight(self, fleet: Fleet) -> Foresight | None:
        """Return the habit that makes it expect this as the next fleet, or None if none does."""
        fits = self._fits(self._traits.berths.places(fleet))
        beliefs = zip(Theory, self._belief.sum(axis=0), strict=True)
        odds = {theory: belief * fits[theory].sum() for theory, belief in beliefs}
        if sum(odds.values()) < _FORESEEN:
            return None
        theory = max(odds, key=odds.__getitem__)
        return Foresight(theory, self._in_words(theory, fits[Theory.ONE_TRAIT]))

    def _in_words(self, theory: Theory, by_trait: Floats) -> str:
        if theory is Theory.ONE_TRAIT:
            trait = int(by_trait.argmax()) % len(self._traits.words)
        else:
            trait = self._traits.most_marked(self._seen(_MEMORY))
        words: str = theory.value[1]
        return words.format(trait=self._traits.words[trait])

    def _fits(self, fleet: Flags) -> dict[Theory, Floats]:
        """Return how well each theory and style explains this fleet.

        That is its share, times how much likelier it makes the fleet.
        """
        ships, places = np.nonzero(fleet.reshape(len(fleet), -1))
        return {
            theory: guess.shares * guess.styles[ships, :, places].prod(axis=0, dtype=float)
            for theory, guess in self._guesses.items()
        }

    def _theorise(self) -> None:
        traits, fleets = self._traits, self._fleets

        def single(odds: Floats) -> _Guess:
            return _Guess(styles.as_styles(traits, odds[:, None]), np.ones(1))

        def by_age(each: Styles, count: int) -> _Guess:
            shares = np.tile(_MEMORY ** np.arange(count), each.shape[1] // count)
            return _Guess(each, shares / shares.sum())

        anywhere = single(np.ones(traits.usual.shape))
        self._guesses = guesses = dict.fromkeys(Theory, anywhere)
        guesses[Theory.ONE_TRAIT] = _Guess(styles.leanings(traits), self._trait_belief)
        if len(fleets):
            seen, lately = self._seen(_LONG_MEMORY), self._seen(_SHORT_MEMORY)
            old, turned = fleets[:_OLD_FLEETS], fleets[:_TURNED_FLEETS]
            odds = styles.by_traits(traits, seen)
            guesses[Theory.TRAITS_OF_LATE] = single(styles.by_traits(traits, lately))
            guesses[Theory.TRAITS] = single(odds)
            guesses[Theory.SQUARES] = single(styles.by_squares(traits, seen, odds))
            guesses[Theory.BERTHS] = single(styles.by_berths(traits, seen, odds))
            guesses[Theory.REPEAT] = by_age(styles.repeats(traits, old), len(old))
            guesses[Theory.SHIFT] = by_age(styles.shifts(traits, old), len(old))
            guesses[Theory.IMAGE] = by_age(styles.images(traits, turned), len(turned))
        beliefs = zip(self._belief.sum(axis=0), guesses.values(), strict=True)
        self.forecast = Forecast(
            traits,
            np.concatenate([guess.styles for guess in guesses.values()], axis=1),
            np.concatenate([belief * guess.shares for belief, guess in beliefs]),
            self._spacing,
        )

    def _seen(self, memory: float) -> Floats:
        """Return how often each berth was used, by ship and berth. Older fleets count for less."""
        seen = np.tensordot(memory ** np.arange(len(self._fleets)), self._fleets, axes=1)
        return seen.reshape(self._traits.usual.shape)
