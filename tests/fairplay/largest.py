"""The matches that take the most bytes, and the most work to audit."""

from dataclasses import replace

from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers, Ship
from p2pfleet_protocol.game.squares import Square
from tests.support.duel import HOST, Duel


def longest_match(rules, format=2, order=None, **more):
    """Every square is shot: the water first, unless an `order` is given."""
    duel = Duel(rules, first=HOST, format=format, **more)
    orders = {
        seat: order or sorted(rules.squares(), key=lambda s: s in duel.fleets[seat.other].ship_at)
        for seat in Seat
    }
    duel.aim = lambda known, n: tuple(orders[duel.referee.owed][len(known.shot) :][:n])
    return duel.play()


def costliest_match(shots):
    """26x26 with 20 ships kept apart, under `count`.

    The short ships sink first, while the long ones and the water are still to be summed. After
    that the other ship squares are spread among the water, since a salvo with one hit takes a ring
    for each of its squares.
    """
    berths = [berth(Square(2 * row + 2, 0), Direction.ACROSS, 26) for row in range(12)]
    berths += [(Square(0, 2 * n),) for n in range(8)]
    ships = tuple(Ship(chr(0x1F600 + n) * 24, len(squares)) for n, squares in enumerate(berths))
    rules = replace(
        CLASSIC,
        rows=26,
        columns=26,
        ships=ships,
        touching=False,
        shots=shots,
        answers=Answers.COUNT,
    )
    fleet = Fleet(tuple(berths))
    water = [square for square in rules.squares() if square not in fleet.ship_at]
    order = []
    for squares in reversed(berths):
        share = 28 if len(squares) > 1 else 0
        order += [*water[:share], *squares]
        water = water[share:]
    order[-1:-1] = water
    return longest_match(rules, order=order, fleets=dict.fromkeys(Seat, fleet))
