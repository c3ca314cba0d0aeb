"""Sealed numbers: Pedersen commitments, which hide a number and can still be added up."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from p2pfleet_protocol.proofs.group import IDENTITY, ORDER, G, Point, add, subtract, times


@dataclass(frozen=True, slots=True)
class Sealed:
    """The point value·G + blind·B.

    A prover's value and blind follow the point through every sum and product. A checker has only
    the point, and what it carries in their place means nothing.
    """

    point: Point
    value: int = field(default=0, repr=False)
    blind: int = field(default=0, repr=False)

    def __add__(self, other: "Sealed") -> "Sealed":
        point = add(self.point, other.point)
        return Sealed(point, (self.value + other.value) % ORDER, (self.blind + other.blind) % ORDER)

    def __sub__(self, other: "Sealed") -> "Sealed":
        point = subtract(self.point, other.point)
        return Sealed(point, (self.value - other.value) % ORDER, (self.blind - other.blind) % ORDER)

    def __rmul__(self, n: int) -> "Sealed":
        return Sealed(times(n, self.point), n * self.value % ORDER, n * self.blind % ORDER)


ZERO = Sealed(IDENTITY, 0)
ONE = Sealed(G, 1)


@lru_cache(maxsize=1024)
def public(n: int) -> Sealed:
    """A number that both sides know. Never a secret one: the cache would show in the timing."""
    return n * ONE


def total(numbers: Iterable[Sealed]) -> Sealed:
    return sum(numbers, ZERO)
