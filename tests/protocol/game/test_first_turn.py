"""Rules under which whoever starts cannot fail to win."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest

from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth
from p2pfleet_protocol.game.placing import find_fleet, random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.support.naive import is_legal


def tight(side, lengths, **changes):
    return replace(
        CLASSIC, rows=side, columns=side, ships=name_ships(lengths), touching=False, **changes
    )


def refused(rules):
    try:
        find_fleet(rules)
    except IllegalRules as error:
        assert "Whoever starts would win" in str(error)  # noqa: PT017
        return True
    return False


@pytest.mark.parametrize(
    ("foregone", "change"),
    [
        (tight(4, [2], shots=16), {"shots": 15}),
        (tight(4, [1], shots=20), {"rows": 6}),
        (tight(5, [1] * 9, shots=9), {"shots": 8}),
        (tight(7, [1] * 16, shots="per-ship"), {"columns": 8}),
        (tight(7, [1] * 16, extra_shot=True), {"extra_shot": False}),
        # Nine squares are in every fleet, and the names of the ships hit there give the rest away.
        (tight(5, [3, 3, 3, 1, 1, 1], extra_shot=True), {"answers": Answers.PLAIN}),
    ],
)
def test_a_foregone_first_turn_is_refused_and_one_that_can_fail_is_not(foregone, change):
    assert (refused(foregone), refused(replace(foregone, **change))) == (True, False)
    assert is_legal(foregone, random_fleet(foregone, Random(0)).berths)  # for stored matches


def every_fleet(rules):
    fleets = [()]
    for count, ship in enumerate(rules.ships, 1):
        some = replace(rules, ships=rules.ships[:count])
        berths = {berth(*start, ship.length) for start in product(rules.squares(), Direction)}
        berths = [one for one in berths if rules.contains(one[-1])]
        fleets = [(*f, one) for f in fleets for one in berths if is_legal(some, (*f, one))]
    return frozenset(map(Fleet, fleets))


def cannot_miss(rules, fleets):
    """Tries every order of shots against the true answers."""

    @cache
    def wins(fleets, shot):
        def after(square):
            alike = defaultdict(set)
            for fleet in fleets:
                alike[true_answer(rules, fleet, shot, (square,))].add(fleet)
            return all(wins(frozenset(group), shot | {square}) for group in alike.values())

        sure = set.intersection(*(set(fleet.ship_at) for fleet in fleets)) - shot
        return len(shot) == rules.fleet_area or any(map(after, sure))

    return wins(fleets, frozenset())


@pytest.mark.parametrize(
    "lengths", [[2], [5, 5], [4, 3, 2], [4, 2, 2, 1], [4, 2, 2, 1, 1], [3, 2, 2, 2, 1]]
)
def test_on_a_small_grid_it_agrees_with_trying_everything(lengths):
    rules = replace(tight(4, lengths), columns=5)
    fleets = every_fleet(rules)
    reach = len({square for fleet in fleets for square in fleet.ship_at})
    assert [refused(replace(rules, shots=shots)) for shots in (reach - 1, reach)] == [False, True]
    for answers in Answers:
        extra = replace(rules, extra_shot=True, answers=answers)
        assert refused(extra) == cannot_miss(extra, fleets), answers
