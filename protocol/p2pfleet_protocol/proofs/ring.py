"""The one kind of proof: that one of some sealed numbers is zero, without saying which.

A sealed zero is a multiple of B whose factor, the blind, the prover knows. Schnorr's proof shows
that of one point. The ring of Abe, Ohkubo and Suzuki (2002) joins a Schnorr proof for each option
in a circle, each giving the next its challenge. Any of them can be faked, but closing the circle
takes one that is real.

A statement is a function of a `Party`. Run on a `Prover` it writes a proof, and run on a `Checker`
it reads one, so the two cannot come to disagree about what is proved.
"""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import sha512

from p2pfleet_protocol.encoding import digest, labelled
from p2pfleet_protocol.proofs.group import (
    ORDER,
    WORD,
    G,
    Point,
    add,
    is_point,
    reduced,
    scalar_word,
    times,
    times_base,
)
from p2pfleet_protocol.proofs.sealed import Sealed


class BadProof(ValueError):
    """The bytes do not prove the statement."""


class FalseStatement(ValueError):
    """A prover was asked to prove what is not so."""


class Party(ABC):
    """Either side of a proof. Both hash all that is said, and draw challenges from that hash."""

    def __init__(self, context: bytes) -> None:
        self._state = context

    def seal(self, value: int) -> Sealed:
        """A new sealed number. Like every secret in a statement, `value` is the prover's alone."""
        sealed = self._seal(value)
        self._absorb("word", sealed.point)
        return sealed

    def zero(self, *options: Sealed) -> None:
        """One of these is zero."""
        self._absorb("options", b"".join(option.point for option in options))
        for scalar in self._ring(options):
            self._absorb("word", scalar_word(scalar))

    def one_of(self, options: Sequence[Sealed], secret: int) -> Sealed:
        """A new sealed number that equals one of the options: the one at index `secret`."""
        chosen = self.seal(options[secret].value)
        self.zero(*(chosen - option for option in options))
        return chosen

    def challenge(self) -> int:
        """A number that the prover could not foresee when it said all that it has so far."""
        self._absorb("challenge", b"")
        return reduced(sha512(self._state).digest())

    @abstractmethod
    def _seal(self, value: int) -> Sealed: ...

    @abstractmethod
    def _ring(self, options: Sequence[Sealed]) -> list[int]:
        """The challenge e₀ of the first option, then a response sᵢ for each."""

    def _next_challenge(self, i: int, point: Point) -> int:
        return reduced(sha512(labelled("link", self._state, i, point)).digest())

    def _step(self, i: int, option: Sealed, e: int, s: int) -> int:
        """eᵢ₊₁, from sᵢ·B + eᵢ·Pᵢ."""
        return self._next_challenge(i, add(times_base(s), times(e, option.point)))

    def _absorb(self, kind: str, data: bytes) -> None:
        self._state = digest("transcript", self._state, kind, data)


class Prover(Party):
    """Draws nothing at random, so that a resumed seat writes the same bytes again."""

    def __init__(self, context: bytes, key: bytes) -> None:
        super().__init__(context)
        self._key = key
        self._words: list[bytes] = []

    @property
    def proof(self) -> bytes:
        return b"".join(self._words)

    def true_option(self, options: Sequence[Sealed]) -> int:
        for index, option in enumerate(options):
            if option.value == 0:
                return index
        raise FalseStatement("none of the options is zero")

    def _seal(self, value: int) -> Sealed:
        blind = self._nonce(0)
        point = add(times(value, G), times_base(blind))
        self._words.append(point)
        return Sealed(point, value % ORDER, blind)

    def _ring(self, options: Sequence[Sealed]) -> list[int]:
        n, j = len(options), self.true_option(options)
        s = [self._nonce(i) for i in range(n)]
        e = {(j + 1) % n: self._next_challenge(j, times_base(s[j]))}
        for i in (*range(j + 1, n), *range(j)):
            e[(i + 1) % n] = self._step(i, options[i], e[i], s[i])
        s[j] -= e[j] * options[j].blind  # now sⱼ·B + eⱼ·Pⱼ is the point that the ring began with
        self._words += map(scalar_word, (e[0], *s))
        return [e[0], *s]

    def _nonce(self, i: int) -> int:
        """Never used twice, since the state changes after every seal and every ring."""
        return reduced(hmac.digest(self._key, labelled("nonce", self._state, i), "sha512"))


class Checker(Party):
    """Raises `BadProof` at the first word that is missing or wrong."""

    def __init__(self, context: bytes, proof: bytes) -> None:
        super().__init__(context)
        self._proof = proof
        self._read = 0

    def finish(self) -> None:
        if self._read < len(self._proof):
            raise BadProof("bytes are left over")

    def _seal(self, value: int) -> Sealed:
        if not is_point(point := self._word()):
            raise BadProof("a word is not a point of the group")
        return Sealed(point)

    def _ring(self, options: Sequence[Sealed]) -> list[int]:
        first = e = self._scalar()
        s = [self._scalar() for _ in options]
        for i, option in enumerate(options):
            e = self._step(i, option, e, s[i])
        if e != first:
            raise BadProof("a ring does not close")
        return [first, *s]

    def _scalar(self) -> int:
        if (scalar := int.from_bytes(self._word(), "little")) >= ORDER:
            raise BadProof("a scalar is not reduced")
        return scalar

    def _word(self) -> bytes:
        self._read += WORD
        if self._read > len(self._proof):
            raise BadProof("it is cut short")
        return self._proof[self._read - WORD : self._read]
