"""On a 4x4 grid, the proofs accept just what is true: `python -m tests.protocol.proofs.exhaustive`.

Every fleet and claim is given to a prover that goes through with its proof, true or not. The whole
run takes several minutes; the suite takes a sample.
"""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, product
from random import Random
from unittest.mock import patch

from p2pfleet_protocol.fairplay import commitments
from p2pfleet_protocol.fairplay.bodies import ProvedAnswer
from p2pfleet_protocol.fairplay.commitments import Asked, Commitments, Scope, marks_of
from p2pfleet_protocol.fairplay.violations import Offence
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth, check_fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import HOST, SMALL, hide
from tests.support.forgery import ForgedFleet
from tests.support.naive import is_legal

_board_once = lru_cache(maxsize=64)(commitments.proved_board)


def passes(check, *arguments):
    try:
        check(*arguments)
    except (Offence, IllegalFleet):
        return False
    return True


def subsets(items):
    return [part for size in range(len(items) + 1) for part in combinations(items, size)]


def placings(rules):
    """Each ship from every square, both ways: overlapping, touching and over the edge too."""
    ways = [
        [
            berth(start, direction, ship.length)
            for start in rules.squares()
            for direction in Direction
        ]
        for ship in rules.ships
    ]
    return [Fleet(berths) for berths in product(*ways)]


def fleet_cases():
    for rules in (SMALL, replace(SMALL, touching=False, answers=Answers.PLAIN)):
        yield from ((rules, fleet) for fleet in placings(rules))
    alone = replace(SMALL, ships=name_ships([3]))
    for size in range(4):
        yield from ((alone, Fleet((squares,))) for squares in combinations(SMALL.squares(), size))


def judge_fleet(rules, fleet):
    """Whether the fleet is legal, having checked that its proof holds just then."""
    scope = Scope(rules, bytes(32), HOST)
    proved = passes(commitments.proved_board, scope, ForgedFleet(scope, fleet, bytes(32)).commit)
    assert proved == passes(check_fleet, rules, fleet) == is_legal(rules, fleet.berths), fleet
    return proved


def unlike_fleets(rng):
    """One of each set of legal fleets that are turns and mirror images of each other."""
    turns = [
        lambda r, c, swap=swap, i=i, j=j: (abs(i - (c if swap else r)), abs(j - (r if swap else c)))
        for swap, i, j in product((False, True), (0, 3), (0, 3))
    ]
    alike = {}
    for fleet in placings(SMALL):
        if is_legal(SMALL, fleet.berths):
            images = (
                tuple(tuple(sorted(turn(*square) for square in ship)) for ship in fleet.berths)
                for turn in turns
            )
            alike.setdefault(min(images), []).append(fleet)
    return [rng.choice(fleets) for fleets in alike.values()]


def turn_cases():
    """Every state of damage, and every salvo at ship squares and two squares of water."""
    rng = Random(0)
    kinds = [(Answers.NAMED, 1), (Answers.PLAIN, 1), (Answers.COUNT, 2)]
    for fleet, (answers, shots) in product(unlike_fleets(rng), kinds):
        rules = replace(SMALL, answers=answers, shots=shots)
        water = [square for square in rules.squares() if square not in fleet.ship_at]
        for damage in subsets(fleet.ship_at)[:-1]:
            rng.shuffle(water)
            before = (*damage, *water[2 : rng.randint(2, len(water))])
            targets = [square for square in fleet.ship_at if square not in damage] + water[:2]
            yield from ((rules, fleet, before, salvo) for salvo in combinations(targets, shots))


def judge_turn(rules, fleet, before, salvo):
    """How many claims were tried, having checked that only the true one passes."""
    scope, known = Scope(rules, bytes(32), HOST), Knowledge(rules)
    liar, earlier = (
        hide(ForgedFleet, scope, fleet, bytes(32)),
        true_answer(rules, fleet, (), before),
    )
    known.record(before, earlier)
    asked, truth = Asked(bytes(32), 2, salvo, known), true_answer(rules, fleet, before, salvo)
    if rules.answers is Answers.COUNT:
        said = [(hits, ()) for hits in range(len(salvo) + 1)]
    else:
        marks = range(1 + len(rules.ships) if rules.answers is Answers.NAMED else 2)
        said = [(sum(map(bool, some)), some) for some in product(marks, repeat=len(salvo))]
    claims, accepted = list(product(said, subsets(known.afloat()))), []
    with patch.object(commitments, "proved_board", _board_once):
        for (hits, marks), sunk in claims:
            referee = Commitments(scope, liar.commit)
            past = ProvedAnswer(earlier.hits, earlier.sunk, marks_of(earlier), b"")
            referee.check_answer(Asked(b"", 1, before, Knowledge(rules)), past, trusted=True)
            body = liar.insist(asked, ProvedAnswer(hits, sunk, marks, b""))
            if passes(referee.check_answer, asked, body, False):
                accepted.append((hits, marks, sunk))
    assert accepted == [(truth.hits, marks_of(truth), truth.sunk)], (rules, fleet, before, salvo)
    return len(claims)


if __name__ == "__main__":
    legal = Counter(judge_fleet(*case) for case in fleet_cases())
    print(f"{legal[True]} legal fleets passed, and {legal[False]} illegal ones failed", flush=True)
    tried = [judge_turn(*case) for case in turn_cases()]
    print(f"{len(tried)} true answers passed, and {sum(tried) - len(tried)} false ones failed")
