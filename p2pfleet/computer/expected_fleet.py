"""Where an opponent's ships are expected: a mixture of styles, weighed anew by every answer."""

from dataclasses import dataclass

import numpy as np

from p2pfleet.computer.berth_geometry import Traits
from p2pfleet.computer.berths import TINY, Floats
from p2pfleet.computer.estimate import pulled_to_clues
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.ship_gaps import Spacing
from p2pfleet.computer.styles import Styles


@dataclass(frozen=True)
class Forecast:
    traits: Traits
    styles: Styles
    chances: Floats  # that the fleet is in each style, before any shot
    spacing: Spacing

    def odds(self, evidence: Evidence) -> Floats:
        """How many times as likely each berth is as the answers alone would make it.

        A miss tells against the styles that favour its square, and a ship that is found speaks for
        those that favour its berth. So a habit can show within a first match.
        """
        fitting = pulled_to_clues(evidence)[0].reshape(self.traits.usual.shape) * self.traits.usual
        fitting /= fitting.sum(axis=1, keepdims=True) + TINY
        fits = (self.styles @ fitting[:, :, None].astype(np.float32))[:, :, 0].astype(float)
        fits[fits == 0] = 1  # a liar has left this ship no berth
        chances = self.chances * fits.prod(axis=0)
        # Each ship hears only what the others say of the style: its own news is in the evidence.
        by_others = (chances / chances.sum() / fits).astype(np.float32)
        odds: Floats = (by_others[:, None] @ self.styles).reshape(evidence.open.shape).astype(float)
        return odds * self.spacing.beside(evidence.held)
