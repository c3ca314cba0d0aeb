"""The statement that a sealed board holds a legal fleet.

Read the board as a polynomial: square (r, c) of layer j is the coefficient of x^r·y^c·z^j. Moving a
ship down multiplies its part by x, and moving it right by y. So the board is a legal fleet if it is
a sum of shifted ships, and no square is covered twice. Two polynomials that agree at a point which
the prover could not foresee are, all but surely, the same.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from p2pfleet_protocol.game.fleet import Berth, Direction, berth, direction_of
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.proofs.group import ORDER
from p2pfleet_protocol.proofs.ring import Party
from p2pfleet_protocol.proofs.sealed import ONE, Sealed, total

TAG_BASE = 32  # more than any ship's length, so a sum of tags has a digit for each ship

_A1 = Square(0, 0)

Grid = dict[Square, Sealed]


@dataclass(frozen=True, slots=True)
class Board:
    """The sealed layers that answers are proved against."""

    marks: Grid  # 0 for water; for ship s, 1 + s under `named` answers and otherwise 1
    tags: Grid  # 0 for water, and TAG_BASE**s for ship s; `named` answers need none


@dataclass(frozen=True, slots=True)
class Layer:
    """A number for each square, to which each ship adds its weight wherever it lies."""

    weights: Sequence[int]
    margin: int = 0  # by which the grid and every ship grow, below and to the right

    def grid(self, rules: Rules) -> list[Square]:
        return self.grown((_A1, Square(rules.rows - 1, rules.columns - 1)))

    def grown(self, squares: Berth) -> list[Square]:
        """The rectangle from the first square to the last, with the margin, in reading order."""
        (top, left), (bottom, right) = squares[0], squares[-1]
        rows, columns = range(top, bottom + 1 + self.margin), range(left, right + 1 + self.margin)
        return [Square(*place) for place in product(rows, columns)]

    def seal(self, party: Party, rules: Rules, berths: Sequence[Berth]) -> Grid:
        values = Counter[Square]()
        for weight, squares in zip(self.weights, berths, strict=True):
            values.update(dict.fromkeys(self.grown(squares), weight))
        return {square: party.seal(values[square]) for square in self.grid(rules)}


def layers_of(rules: Rules) -> list[Layer]:
    """Cover, marks and perhaps tags. Ships touch just when, grown by one square, they overlap."""
    ships = range(len(rules.ships))
    cover = Layer([1 for _ in ships], margin=0 if rules.touching else 1)
    if rules.answers is Answers.NAMED:
        return [cover, Layer([1 + s for s in ships])]
    return [cover, Layer([1 for _ in ships]), Layer([TAG_BASE**s for s in ships])]


def fleet_is_legal(party: Party, rules: Rules, berths: Sequence[Berth] | None = None) -> Board:
    """Seal a board, and prove it. A checker has no `berths`."""
    berths = berths or [(_A1,) for _ in rules.ships]
    layers = layers_of(rules)

    # No square is covered twice.
    cover = layers[0].seal(party, rules, berths)
    for count in cover.values():
        party.zero(count, count - ONE)
    grids = [cover, *(layer.seal(party, rules, berths) for layer in layers[1:])]

    # Each ship starts in some row. Rows are sealed before y and z are drawn: a cheat who saw all
    # three first would have so many fleets to choose from that one might fit by luck.
    x = _powers(party.challenge(), rules)
    rows = [x[r] * ONE for r in range(rules.rows)]
    in_row = [party.one_of(rows, squares[0].row) for squares in berths]
    y = _powers(party.challenge(), rules)
    z = _powers(party.challenge(), rules)

    def term(j: int, square: Square) -> int:
        return x[square.row] * y[square.column] * z[j]

    def shape(s: int, direction: Direction) -> int:
        """What ship s would add to the polynomial from A1."""
        squares = berth(_A1, direction, rules.ships[s].length)
        return sum(
            layer.weights[s] * term(j, square)
            for j, layer in enumerate(layers)
            for square in layer.grown(squares)
        )

    # It starts in some column, and lies across or down.
    ships = []
    for s, squares in enumerate(berths):
        start = party.one_of([y[c] * in_row[s] for c in range(rules.columns)], squares[0].column)
        across, down = shape(s, Direction.ACROSS) * start, shape(s, Direction.DOWN) * start
        ships.append(party.one_of([across, down], direction_of(squares) is Direction.DOWN))

    # The board is the sum of the ships. One that ran off the grid has a term that the board lacks.
    board = total(term(j, q) * sealed for j, grid in enumerate(grids) for q, sealed in grid.items())
    party.zero(board - total(ships))
    return Board(marks=grids[1], tags=grids[2] if len(grids) > 2 else {})


def _powers(n: int, rules: Rules) -> list[int]:
    """n⁰, n¹ and so on, as far as the longest side with its margin."""
    return [pow(n, exponent, ORDER) for exponent in range(max(rules.rows, rules.columns) + 1)]
