"""Ways in which a person might place. Each yields the classic fleets of one series of matches."""

from itertools import chain, combinations, count, cycle, islice, repeat

from p2pfleet.computer.placement import hard_fleet, medium_fleet
from p2pfleet_protocol.game.fleet import Direction, Fleet, berth, direction_of
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.squares import Square, surroundings

BERTHS = [
    [
        squares
        for start in CLASSIC.squares()
        for way in Direction
        if CLASSIC.contains((squares := berth(start, way, ship.length))[-1])
    ]
    for ship in CLASSIC.ships
]


def drawn(rng, liking, fleet_ok=lambda berths: True):
    """Each ship takes a berth by `liking(ship, squares)`. A fleet that clashes is drawn again."""
    weights = [[liking(ship, one) for one in berths] for ship, berths in enumerate(BERTHS)]
    draws = [rng.choices(*pair, k=500) for pair in zip(BERTHS, weights, strict=True)]
    while True:
        berths = tuple(map(rng.choice, draws))
        if len(set().union(*berths)) == CLASSIC.fleet_area and fleet_ok(berths):
            yield Fleet(berths)


def within(allowed):
    return lambda rng: drawn(rng, lambda _, squares: all(allowed(*one) for one in squares))


def on_rim(row, column):
    return row in (0, 9) or column in (0, 9)


def touch(one, other):
    return not surroundings(one).isdisjoint(other)


def uniform(rng):
    return (random_fleet(CLASSIC, rng) for _ in count())


edge = within(on_rim)
left = within(lambda _, column: column < 5)
right = within(lambda _, column: column >= 5)
centre = within(lambda row, column: 2 <= row < 8 and 2 <= column < 8)


def repeated(rng):
    return repeat(random_fleet(CLASSIC, rng))


def changing(first, then):
    return lambda rng: chain(islice(first(rng), 10), then(rng))


edge_then_centre = changing(edge, centre)
left_then_right = changing(left, right)
repeated_then_uniform = changing(repeated, uniform)
CHANGES = ["edge_then_centre", "left_then_right", "repeated_then_uniform"]


def touching_an_edge(rng):
    return drawn(rng, lambda _, squares: any(on_rim(*one) for one in squares))


def apart(rng):
    return drawn(
        rng, lambda *_: 1, lambda fleet: not any(touch(*two) for two in combinations(fleet, 2))
    )


def three_in_turn(rng):
    return cycle(islice(uniform(rng), 3))


def as_hard_places(rng):
    return (hard_fleet(CLASSIC, rng) for _ in count())


# Those below played no part in tuning. Keep it so: they show how it does against the unforeseen.


def as_medium_places(rng):
    return (medium_fleet(CLASSIC, rng) for _ in count())


def down_in_the_top(rng):
    return drawn(rng, lambda _, one: direction_of(one) is Direction.DOWN and one[-1].row < 6)


def huddled(rng):
    def each_touches(fleet):
        return all(any(touch(one, other) for other in fleet if other != one) for one in fleet)

    return drawn(rng, lambda *_: 1, each_touches)


def two_quarters(rng):
    return within(lambda row, column: (row < 5) == (column < 5))(rng)


def lucky_lines(rng):
    lines = rng.sample(range(10), 3)
    return within(lambda row, column: row in lines or column in lines)(rng)


def destroyer_in_a_corner(rng):
    return drawn(rng, lambda ship, one: ship < 4 or any({*square} <= {0, 9} for square in one))


def nudged(rng):
    home = random_fleet(CLASSIC, rng).berths

    def near(ship, one):
        steps = max(abs(a - b) for a, b in zip(one[0], home[ship][0], strict=True))
        return steps <= 1 and direction_of(one) is direction_of(home[ship])

    return drawn(rng, near)


def mirrored(rng):
    home = random_fleet(CLASSIC, rng).berths
    while True:
        down, across = rng.choice([0, 9]), rng.choice([0, 9])
        images = ([Square(abs(down - r), abs(across - c)) for r, c in one] for one in home)
        yield Fleet(tuple(tuple(sorted(one)) for one in images))


def left_and_right_in_turn(rng):
    return chain.from_iterable(zip(left(rng), right(rng), strict=True))


OTHERS = [
    *("touching_an_edge", "apart", "three_in_turn", "as_hard_places", "as_medium_places"),
    *("down_in_the_top", "huddled", "two_quarters", "lucky_lines", "destroyer_in_a_corner"),
    *("nudged", "mirrored", "left_and_right_in_turn"),
]
