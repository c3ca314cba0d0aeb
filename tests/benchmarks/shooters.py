"""Scripted shooters, from nearly perfect to random, on which the review is tried.

Each takes the knowledge, the size of the salvo and a generator, as the computer's levels do.
"""

from functools import partial

import numpy as np

from p2pfleet.computer.estimate import pulled_to_clues
from p2pfleet.computer.evidence import Evidence
from p2pfleet.computer.hard import hard_salvo
from p2pfleet.computer.simple import easy_salvo, medium_salvo
from p2pfleet_protocol.game.answers import Answer, Result, true_answer
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import PER_SHIP, Answers
from p2pfleet_protocol.game.squares import Square


def play(shoot, rules, fleet, rng):
    """The host's turns, until it has sunk a fleet that does not shoot back."""
    known, turns = Knowledge(rules), []
    while known.afloat():
        size = len(known.afloat()) if rules.shots == PER_SHIP else rules.shots
        salvo = shoot(known, min(size, rules.area - len(known.shot)), rng)
        answer = true_answer(rules, fleet, known.shot, salvo)
        turns.append(Turn(len(turns) + 1, Seat.HOST, salvo, answer))
        known.record(salvo, answer)
    return turns


class Sight:
    """Rough chances, as a careful person might judge them."""

    def __init__(self, known):
        evidence = Evidence(known)
        berths = evidence.berths
        weights = pulled_to_clues(evidence)[0] * evidence.afloat[:, None, None, None]
        struck = berths.covered(~evidence.unshot) > 0
        self.known, self.rules = known, known.rules
        self.leads = berths.spread(weights * struck).sum(axis=0) * evidence.unshot
        self.chances = berths.spread(weights).sum(axis=0) * evidence.unshot
        self.possible = evidence.possible()
        self.hits = {square for square, result in known.results.items() if result.hit}
        self.wrecks = known.wrecks()

    def lead(self, square):
        return self.leads[square] if self.leads[square] > 0.1 else 0

    def from_edge(self, square):
        row, column = square
        return min(row, column, self.rules.rows - 1 - row, self.rules.columns - 1 - column)


def sides(square):
    return {
        Square(square.row + r, square.column + c) for r, c in ((0, 1), (1, 0), (0, -1), (-1, 0))
    }


def by(appeal):
    """Fires at the squares that appeal most. Ties fall by chance."""

    def shoot(known, size, rng):
        sight = Sight(known)
        ranked = sorted(known.unshot(), key=lambda s: (appeal(sight, s), rng.random()))
        return tuple(ranked[-size:])

    return shoot


def searching(appeal):
    """Finishes ships well, and searches in its own way."""
    return by(lambda sight, square: (sight.lead(square), appeal(sight, square)))


def hard_but(tempting, how_often, known, size, rng):
    """Plays as `hard`, but each shot may go to a tempting square instead."""
    tempted = [rng.random() < how_often for _ in range(size)]
    squares = sorted(tempting(Sight(known))) if any(tempted) else []
    slips = rng.sample(squares, min(sum(tempted), len(squares)))
    rest = hard_salvo(known, size, rng) if len(slips) < size else ()
    return (*slips, *(square for square in rest if square not in slips))[:size]


def no_room(sight):
    return [square for square in sight.known.unshot() if not sight.possible[square]]


def off_the_line(sight):
    """Beside two hits in a row on a ship that is afloat."""
    live = sight.hits - sight.wrecks
    in_line = [hit for hit in live if sides(hit) & live]
    beside = {side for hit in in_line for side in sides(hit)}
    return [s for s in sight.known.unshot() if s in beside and not sight.lead(s)]


def round_wrecks(sight):
    if sight.leads.max() > 0.1:
        return []
    return [square for square in sight.known.unshot() if sides(square) & sight.wrecks]


def beside_misses(sight):
    if sight.leads.max() > 0.1:
        return []
    misses = sight.known.shot.keys() - sight.hits
    return [s for s in sight.known.unshot() if sight.possible[s] and sides(s) & misses]


def patient(known, size, rng):
    """Plays as `hard`, but leaves sure hits until nothing else is left."""
    if size > 1 or known.rules.answers is not Answers.NAMED:
        return hard_salvo(known, size, rng)
    evidence = Evidence(known)
    sure = np.argwhere(evidence.held & evidence.unshot).tolist()
    imagined = Knowledge(known.rules)
    for salvo, answer in known.history:
        imagined.record(salvo, answer)
    for ship, *place in sure:
        left = known.rules.ships[ship].length - sum(
            result.ship == ship for result in imagined.results.values()
        )
        imagined.record((Square(*place),), Answer(1, (Result(True, ship),), (ship,) * (left == 1)))
    return hard_salvo(imagined if imagined.afloat() else known, 1, rng)


def at_random(known, size, rng):
    return tuple(rng.sample(known.unshot(), size))


def hunt_and_target(sight, square):
    """The textbook program: all round a hit until the ship sinks, or else a checkerboard."""
    return bool(sides(square) & (sight.hits - sight.wrecks)), sum(square) % 2


TUNED_ON = {
    "hard": hard_salvo,
    "leaves sure hits for later": patient,
    "takes the likeliest square": by(lambda sight, s: sight.chances[s]),
    "medium": medium_salvo,
    "searches a checkerboard at random": searching(
        lambda sight, s: (sight.possible[s], sum(s) % 2)
    ),
    "searches at random": searching(lambda sight, s: 0),
    "searches the edge first": searching(
        lambda sight, s: (sight.possible[s], not sight.from_edge(s), sight.chances[s])
    ),
    "searches the edge last": searching(
        lambda sight, s: (sight.possible[s], bool(sight.from_edge(s)), sight.chances[s])
    ),
    "searches the top half first": searching(
        lambda sight, s: (sight.possible[s], 2 * s.row < sight.rules.rows, sight.chances[s])
    ),
    "easy": easy_salvo,
    "searches in reading order": searching(lambda sight, s: (-s.row, -s.column)),
    "never follows a hit": by(lambda sight, s: sight.chances[s] - sight.leads[s]),
    "strays from a line of hits": partial(hard_but, off_the_line, 0.7),
    "fires at random": at_random,
}
HELD_OUT = {
    "fires one shot in four at random": partial(hard_but, lambda sight: sight.known.unshot(), 0.25),
    "fires where no ship fits": partial(hard_but, no_room, 0.35),
    "fires round sunk ships": partial(hard_but, round_wrecks, 0.7),
    "bunches its shots": partial(hard_but, beside_misses, 0.8),
    "hunts and targets": by(hunt_and_target),
    "sweeps a checkerboard by columns": searching(lambda sight, s: (sum(s) % 2, s.column, s.row)),
    "works outwards from the centre": searching(
        lambda sight, s: (sight.possible[s], sight.from_edge(s))
    ),
}
