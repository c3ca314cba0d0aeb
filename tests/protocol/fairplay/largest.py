"""The matches that take the most bytes, and the most work to audit."""

from dataclasses import replace

from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers, Ship
from p2pfleet_protocol.game.squares import Square
from tests.support.duel import HOST, Duel


def longest_match(rules, format=2):
    """Every square is shot, the water first."""
    duel = Duel(rules, first=HOST, format=format)
    orders = {
        seat: sorted(rules.squares(), key=lambda s: s in duel.fleets[seat.other].ship_at)
        for seat in Seat
    }
    duel.aim = lambda known, n: tuple(orders[duel.referee.owed][len(known.shot) :][:n])
    return duel.play()


def costliest_match(shots):
    """26x26 with 20 ships kept apart, under `count`.

    The short ships sink first, while the long ones are still to be accounted for. Hits alternate
    with misses, since a salvo with a hit takes a ring for each of its squares.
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
    targets = [square for squares in reversed(berths) for square in squares]
    order = [square for pair in zip(water, targets, strict=False) for square in pair]
    order[-2:-2] = water[len(targets) :]
    duel = Duel(rules, first=HOST, fleets=dict.fromkeys(Seat, fleet))
    duel.aim = lambda known, n: tuple(order[len(known.shot) :][:n])
    return duel.play()
