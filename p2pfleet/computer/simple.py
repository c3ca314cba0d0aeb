"""How the easy and medium levels pick a salvo: by rules of thumb, with no chances worked out."""

from collections.abc import Iterator
from random import Random

import numpy as np

from p2pfleet.computer.berths import Floats
from p2pfleet.computer.evidence import Evidence
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo, Square

# Like a beginner, the easy level bunches its shots, which leaves much of the grid unsearched.
_EASY_HUDDLE = 0.1
# How far, in squares, the medium level strays from working outwards from the centre.
_MEDIUM_STRAY = 4.0

_STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))


def easy_salvo(knowledge: Knowledge, allowance: int, rng: Random) -> Salvo:
    """Shoot all round every hit, with no eye for lines or wrecks; otherwise shoot loosely."""
    evidence = Evidence(knowledge)
    possible = evidence.possible()
    leads = _leads(evidence.rules, evidence.hit_shares())

    def appeal(square: Square) -> tuple[bool, bool, float]:
        crowded = any((square.row + r, square.column + c) in knowledge.shot for r, c in _STEPS)
        return possible[square], square in leads, rng.random() + _EASY_HUDDLE * crowded

    return tuple(sorted(knowledge.unshot(), key=appeal, reverse=True)[:allowance])


def medium_salvo(knowledge: Knowledge, allowance: int, rng: Random) -> Salvo:
    """Follow hits along their line; otherwise shoot along diagonals, starting near the centre."""
    rules = knowledge.rules
    evidence = Evidence(knowledge)
    possible = evidence.possible()
    leads = _leads(rules, evidence.hit_shares() * possible)
    # Diagonals this far apart cross every ship afloat, bar those of one square, which no pattern
    # helps to find. The first shot decides which diagonals they are.
    lengths = {rules.ships[ship].length for ship in knowledge.afloat()}
    spacing = min(lengths - {1}, default=1)
    anchor = next(iter(knowledge.shot), None) or rng.choice(rules.squares())

    def appeal(square: Square) -> tuple[bool, float, bool, float]:
        on_diagonal = (sum(square) - sum(anchor)) % spacing == 0
        from_centre = max(
            abs(square.row - (rules.rows - 1) / 2), abs(square.column - (rules.columns - 1) / 2)
        )
        nearness = rng.uniform(0, _MEDIUM_STRAY) - from_centre
        return possible[square], leads.get(square, 0), on_diagonal, nearness

    return tuple(sorted(knowledge.unshot(), key=appeal, reverse=True)[:allowance])


def _leads(rules: Rules, shares: Floats) -> dict[Square, float]:
    """The squares next to a hit, or a share of one, by how many hits line up behind them."""
    hits = {Square(*square): shares[*square] for square in np.argwhere(shares).tolist()}
    leads: dict[Square, float] = {}
    for hit in hits:
        for down, across in _STEPS:
            ahead = Square(hit.row + down, hit.column + across)
            if rules.contains(ahead) and ahead not in hits:
                behind = sum(_run(hits, hit, -down, -across))
                leads[ahead] = max(leads.get(ahead, 0), behind)
    return leads


def _run(hits: dict[Square, float], square: Square, down: int, across: int) -> Iterator[float]:
    while square in hits:
        yield hits[square]
        square = Square(square.row + down, square.column + across)
