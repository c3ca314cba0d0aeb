"""Finding legal fleets: one to show that the rules can be played, and random ones to play with.

Keeping ships apart is the same as packing them with a margin of one square below and to the right,
on a grid that is one larger each way. So one search serves both kinds of rules. Sets of squares
are integers, a bit per square in reading order.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from random import Random

from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.first_turn import check_first_turn
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth
from p2pfleet_protocol.game.rules import Rules, check_rules
from p2pfleet_protocol.game.squares import Square

# Work is counted in steps, not seconds, so that host and guest agree on what can be played.
_SEARCH_STEPS = 60_000
_UNIFORM_DRAWS = 40_000
_SHUFFLED_SEARCHES, _SHUFFLED_STEPS = 40, 1_000
_STIRS = 10
_FINISHING_TRIES = 200

_Spot = tuple[int, Berth]
"""What a ship takes up, margin included, and the squares that it lies on."""


class _Packing:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.margin = 0 if rules.touching else 1
        self.width = rules.columns + self.margin
        self.size = self.width * (rules.rows + self.margin)
        self.lengths = [ship.length for ship in rules.ships]
        self.slack = self.size - sum((n + self.margin) * (1 + self.margin) for n in self.lengths)
        self.spots_from = {length: self._spots(length) for length in set(self.lengths)}
        self.spots = {
            length: [spot for spots in by_start for spot in spots]
            for length, by_start in self.spots_from.items()
        }

    def _spots(self, length: int) -> list[list[_Spot]]:
        """For each bit, the ways to lay a ship that starts there."""
        spots: list[list[_Spot]] = [[] for _ in range(self.size)]
        long, short = length + self.margin, 1 + self.margin
        shapes = {Direction.ACROSS: (short, long), Direction.DOWN: (long, short)}
        for direction, (height, width) in list(shapes.items())[: min(length, 2)]:
            block = sum(((1 << width) - 1) << (row * self.width) for row in range(height))
            for start in self.rules.squares():
                squares = berth(start, direction, length)
                if self.rules.contains(squares[-1]):
                    bit = start.row * self.width + start.column
                    spots[bit].append((block << bit, squares))
        return spots

    def draw(self, rng: Random) -> list[_Spot] | None:
        """Drop every ship at random, or fail at the first collision. Successes are uniform."""
        taken, drawn = 0, []
        for length in self.lengths:
            spot = rng.choice(self.spots[length])
            if taken & spot[0]:
                return None
            taken |= spot[0]
            drawn.append(spot)
        return drawn

    def search(self, steps: int, rng: Random | None) -> list[_Spot] | None:
        return next(self.packings(steps, rng), None)

    def packings(self, steps: int, rng: Random | None) -> Iterator[list[_Spot]]:
        """Backtrack in reading order: at the first free square start a ship, or leave it empty."""
        left = Counter(sorted(self.lengths, reverse=True))

        def choices(taken: int, slack: int) -> Iterator[tuple[int, int, _Spot | None]]:
            bit = (~taken & (taken + 1)).bit_length() - 1
            options: list[_Spot | None] = [
                spot
                for length, count in left.items()
                if count
                for spot in self.spots_from[length][bit]
                if not taken & spot[0]
            ]
            if rng:
                rng.shuffle(options)
            if slack:
                early = rng and rng.randrange(slack + 4 * left.total()) < slack
                options.insert(0 if early else len(options), None)
            for spot in options:
                if spot is None:
                    yield taken | 1 << bit, slack - 1, None
                else:
                    left[len(spot[1])] -= 1
                    yield taken | spot[0], slack, spot
                    left[len(spot[1])] += 1

        path: list[_Spot | None] = []
        stack = [choices(0, self.slack)]
        for _ in range(steps):
            if (choice := next(stack[-1], None)) is None:
                stack.pop()
                if not stack:
                    break
                path.pop()
                continue
            if left.total():
                path.append(choice[2])
                stack.append(choices(choice[0], choice[1]))
            else:
                yield self._in_fleet_order([spot for spot in (*path, choice[2]) if spot], rng)

    def _in_fleet_order(self, spots: list[_Spot], rng: Random | None) -> list[_Spot]:
        if rng:
            rng.shuffle(spots)
        return [
            spots.pop(next(i for i, spot in enumerate(spots) if len(spot[1]) == length))
            for length in self.lengths
        ]

    def shuffled_search(self, rng: Random) -> list[_Spot] | None:
        tries = (self.search(_SHUFFLED_STEPS, rng) for _ in range(_SHUFFLED_SEARCHES))
        return next(filter(None, tries), None)

    def fitting(self, length: int, taken: int) -> list[_Spot]:
        return [spot for spot in self.spots[length] if not taken & spot[0]]

    def moves(self, spots: list[_Spot]) -> Iterator[list[_Spot]]:
        """Every packing that differs from this one in one ship."""
        taken = sum(spot[0] for spot in spots)
        for ship, lifted in enumerate(spots):
            for spot in self.fitting(len(lifted[1]), taken ^ lifted[0]):
                if spot != lifted:
                    yield [*spots[:ship], spot, *spots[ship + 1 :]]

    def stir(self, spots: list[_Spot], rng: Random) -> list[_Spot]:
        """Lift each ship in turn and put it down anywhere that it fits."""
        spots = self._in_fleet_order(list(spots), rng)
        taken = sum(spot[0] for spot in spots)
        for _ in range(_STIRS):
            for ship, length in enumerate(self.lengths):
                taken ^= spots[ship][0]
                spots[ship] = rng.choice(self.fitting(length, taken))
                taken |= spots[ship][0]
        return spots


@lru_cache(maxsize=4)
def _solve(rules: Rules) -> tuple[_Packing, list[_Spot]]:
    check_rules(rules)
    packing = _Packing(rules)
    grid = f"{rules.rows}x{rules.columns} grid"
    if packing.slack < 0:
        raise IllegalRules(f"These ships cannot all fit on a {grid} without touching.")
    # The fixed seed only varies the order of search; this fleet is never played as it is.
    spots = packing.search(_SEARCH_STEPS, None) or packing.shuffled_search(Random(0))
    if spots is None:
        apart = "" if rules.touching else " without touching"
        raise IllegalRules(f"No way was found to fit these ships on a {grid}{apart}.")
    return packing, spots


def find_fleet(rules: Rules) -> Fleet:
    """Some legal fleet, which shows that a new match may have these rules.

    Raises `IllegalRules` if they are out of range, no fleet is found, or whoever starts must win.
    """
    known = _fleet(_solve(rules)[1])
    check_first_turn(rules, _legal_fleets(rules))
    return known


def _legal_fleets(rules: Rules) -> Iterator[Fleet]:
    """All that the search finds, apart from swaps of equal ships. The cheapest come first."""
    packing, known = _solve(rules)
    for flips in product((False, True), repeat=3):
        yield _mirrored(rules, _fleet(known), *flips)
    yield from map(_fleet, packing.moves(known))
    yield from map(_fleet, packing.packings(_SEARCH_STEPS, None))


def random_fleet(rules: Rules, rng: Random) -> Fleet:
    """A fleet drawn uniformly; where ships are packed too tightly for that, a well-stirred one."""
    packing, known = _solve(rules)
    for _ in range(_UNIFORM_DRAWS):
        if spots := packing.draw(rng):
            return _fleet(spots)
    spots = packing.stir(packing.shuffled_search(rng) or known, rng)
    # The search favours the top left; a random symmetry of the grid hides which corner that is.
    return _mirrored(rules, _fleet(spots), *(bool(rng.getrandbits(1)) for _ in range(3)))


def finish_fleet(rules: Rules, placed: Mapping[int, Berth], rng: Random) -> Fleet | None:
    """These legally placed ships, and the rest at random. None if no room is found for them."""
    if not placed:
        return random_fleet(rules, rng)
    packing, _ = _solve(rules)
    kept = {
        ship: next(spot for spot in packing.spots[len(squares)] if spot[1] == squares)
        for ship, squares in placed.items()
    }
    rest = [ship for ship in range(len(rules.ships)) if ship not in placed]
    for _ in range(_FINISHING_TRIES):
        spots = dict(kept)
        for ship in sorted(rest, key=lambda ship: -packing.lengths[ship]):
            taken = sum(spot[0] for spot in spots.values())
            if not (fitting := packing.fitting(packing.lengths[ship], taken)):
                break
            spots[ship] = rng.choice(fitting)
        else:
            return _fleet([spots[ship] for ship in sorted(spots)])
    return None


def _fleet(spots: list[_Spot]) -> Fleet:
    return Fleet(tuple(squares for _, squares in spots))


def _mirrored(
    rules: Rules, fleet: Fleet, flip_rows: bool, flip_columns: bool, transpose: bool
) -> Fleet:
    def image(square: Square) -> Square:
        row = rules.rows - 1 - square.row if flip_rows else square.row
        column = rules.columns - 1 - square.column if flip_columns else square.column
        if transpose and rules.rows == rules.columns:
            return Square(column, row)
        return Square(row, column)

    return Fleet(tuple(tuple(sorted(map(image, squares))) for squares in fleet.berths))
