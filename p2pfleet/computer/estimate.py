"""Quick approximations that weigh each ship's berths without listing whole fleets."""

import numpy as np

from p2pfleet.computer.berths import TINY, Berths, Floats, normalised
from p2pfleet.computer.evidence import Evidence

# The estimate must never rule a berth out, since only the evidence can be sure of that.
_LEAST_ROOM = 1e-6

_PULL_ROUNDS = 12
# One berth can serve several clues, whose corrections add up, so a full step would overshoot.
_PULL_STEP = 0.5
# Bounds one step, as a logarithm. A clue that a liar made impossible would pull without limit.
_LARGEST_ERROR = 2.0


def room_left(berths: Berths, among: Floats, present: Floats, rounds: int) -> Floats:
    """Each berth's weight, times about how likely the other ships are to leave it free.

    With the chance `present[ship]`, each ship lies on a berth drawn by the weights in `among`.
    This is belief propagation: a ship weighs its berths by the room that each other leaves them.
    """
    # A ship with one berth matters little: if it must lie there, the evidence has cleared the way.
    ships = np.flatnonzero((among > 0).sum(axis=(1, 2, 3)) > 1)
    left = among.copy()
    choices = left[ships]
    others = (present[ships] * (1 - np.eye(len(ships))))[:, :, None, None, None]

    def leaving(in_the_way: Floats) -> Floats:
        """[ship, other ship, direction, row, column]"""
        return np.maximum(1 - others * in_the_way, _LEAST_ROOM)

    # At first all ships see the others alike, so one ship of each length can stand for the rest.
    lengths = berths.lengths.ravel()[ships]
    _, models, model = np.unique(lengths, return_index=True, return_inverse=True)
    room = leaving(berths.clashing(ships[models], ships, normalised(choices)[None])[model])
    for _ in range(rounds - 1):
        # What b tells a must leave out what a told b, or a would be avoiding its own echo.
        without_echo = (choices * room.prod(axis=1))[:, None] / room
        latest = leaving(berths.clashing(ships, ships, normalised(without_echo).swapaxes(0, 1)))
        # On a crowded grid all ships would flee to the same corner and back, so go halfway.
        room = (room + latest) / 2
    left[ships] *= room.prod(axis=1)
    return left


def pulled_to_clues(evidence: Evidence) -> tuple[Floats, Floats]:
    """Chances of berths under which each clue holds on average, and the pull of each clue.

    A berth's weight is multiplied by exp(pull) for each square that it has in a clue. A clue that
    gets too few hits pulls harder in the next round. Clashes are ignored.
    """
    berths = evidence.berths
    pull = np.zeros(len(evidence.clue_hits))
    weights = normalised(evidence.weights)
    for _ in range(_PULL_ROUNDS if len(pull) else 0):
        expected = evidence.clue_squares @ berths.spread(weights).sum(axis=0).ravel()
        error = np.log(evidence.clue_hits / (expected + TINY))
        pull += _PULL_STEP * error.clip(-_LARGEST_ERROR, _LARGEST_ERROR)
        grid = (pull @ evidence.clue_squares).reshape(evidence.hit.shape)
        weights = normalised(evidence.weights * np.exp(berths.covered(grid)))
    return weights, pull
