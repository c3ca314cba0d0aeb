"""Slow and obvious ways to work out what the computer must find, and positions to try it on."""

from copy import deepcopy
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from p2pfleet_protocol.game.answers import HIT, MISS, Answer, true_answer
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Answers, Rules
from p2pfleet_protocol.game.squares import surroundings
from p2pfleet_protocol.game.typed import parse_fleet, parse_squares


def custom(rows, columns, lengths, *, touching=True, shots=1, answers="named"):
    return Rules(rows, columns, name_ships(lengths), touching, shots, False, Answers(answers))


def allowance(knowledge):
    rules = knowledge.rules
    shots = len(rules.ships) if rules.shots == PER_SHIP else rules.shots
    return min(shots, rules.area - len(knowledge.shot))


def berths_of(rules, length):
    berths = {berth(start, way, length) for start in rules.squares() for way in Direction}
    return sorted(squares for squares in berths if rules.contains(squares[-1]))


def every_fleet(rules):
    def legal(berths):
        claimed = set()
        for squares in berths:
            if claimed.intersection(squares):
                return False
            claimed.update(squares if rules.touching else surroundings(squares))
        return True

    choices = [berths_of(rules, ship.length) for ship in rules.ships]
    return [Fleet(berths) for berths in product(*choices) if legal(berths)]


def fitting(knowledge, fleets):
    """The fleets that would have given the same answers."""
    shot = set()
    for salvo, answer in knowledge.history:
        fleets = [f for f in fleets if true_answer(knowledge.rules, f, shot, salvo) == answer]
        shot.update(salvo)
    return fleets


def share_with_a_ship(rules, fleets):
    counts = np.zeros((rules.rows, rules.columns))
    for fleet in fleets:
        for square in fleet.ship_at:
            counts[square] += 1
    return counts / len(fleets)


def at_random(knowledge, size, rng):
    return tuple(rng.sample(knowledge.unshot(), size))


def positions(rules, seed, shoot=at_random):
    """The knowledge before each turn of one game, the salvo then fired, and the fleet."""
    rng = Random(seed)
    fleet, knowledge = random_fleet(rules, rng), Knowledge(rules)
    while knowledge.afloat():
        salvo = shoot(knowledge, allowance(knowledge), rng)
        knowledge.check_salvo(salvo, allowance(knowledge))
        yield deepcopy(knowledge), salvo, fleet
        knowledge.record(salvo, true_answer(rules, fleet, knowledge.shot, salvo))


def after(rules, fleet_text, *salvo_texts):
    """What is known once these typed salvos have been fired at this typed fleet."""
    fleet, knowledge = parse_fleet(rules, fleet_text), Knowledge(rules)
    for text in salvo_texts:
        salvo = parse_squares(rules, text)
        knowledge.record(salvo, true_answer(rules, fleet, knowledge.shot, salvo))
    return knowledge


RULES = {
    **PRESETS,
    "plain": replace(CLASSIC, answers=Answers.PLAIN),
    "one raft": custom(4, 4, [1], shots=20, answers="count"),
    "half full": custom(4, 4, [4, 2, 1, 1], shots=3, answers="plain"),
    "packed apart": custom(7, 7, [1] * 16, touching=False, shots=7, answers="count"),
    "narrow": custom(4, 26, [26, 13, 2], shots=9, answers="plain"),
}


def lie(knowledge, salvo, rng, hit_rate):
    results = tuple(HIT if rng.random() < hit_rate else MISS for _ in salvo)
    hits = results.count(HIT)
    sunk = tuple(ship for ship in knowledge.afloat()[1:] if hits and rng.random() < 0.1)
    return Answer(hits, None if knowledge.rules.answers is Answers.COUNT else results, sunk)
