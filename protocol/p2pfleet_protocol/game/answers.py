"""What a defender says about a salvo: all that the rules disclose, and nothing more."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square


class Result(NamedTuple):
    """What is disclosed of one square. `ship` is set only for a hit under `named` answers."""

    hit: bool
    ship: int | None = None


MISS = Result(hit=False)
HIT = Result(hit=True)


@dataclass(frozen=True, slots=True)
class Answer:
    hits: int
    results: tuple[Result, ...] | None  # in the salvo's order; None under `count` answers
    sunk: tuple[int, ...]  # in fleet order, so that the order discloses nothing


def result_at(rules: Rules, fleet: Fleet, square: Square) -> Result:
    ship = fleet.ship_at.get(square)
    if ship is None:
        return MISS
    return Result(True, ship) if rules.answers is Answers.NAMED else HIT


def true_answer(rules: Rules, fleet: Fleet, shot_before: Container[Square], salvo: Salvo) -> Answer:
    if fleet.ship_at.keys().isdisjoint(salvo):
        return _all_missed(len(salvo), rules.answers)
    struck = [fleet.ship_at[square] for square in salvo if square in fleet.ship_at]
    sunk = tuple(
        ship
        for ship in sorted(set(struck))
        if all(square in shot_before or square in salvo for square in fleet.berths[ship])
    )
    if rules.answers is Answers.COUNT:
        return Answer(len(struck), None, sunk)
    return Answer(len(struck), tuple(result_at(rules, fleet, square) for square in salvo), sunk)


@lru_cache(maxsize=64)
def _all_missed(shots: int, answers: Answers) -> Answer:
    """Most answers are this one, and an arena gives tens of thousands a second."""
    return Answer(0, None if answers is Answers.COUNT else (MISS,) * shots, ())


def result_name(rules: Rules, result: Result) -> str:
    """`miss`, `hit`, or the name of the ship."""
    if result.ship is not None:
        return rules.ships[result.ship].name
    return "hit" if result.hit else "miss"
