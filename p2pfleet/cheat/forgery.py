"""What a cheat's rewritten program would do, and a close look at why that fails.

The ordinary prover refuses to prove what is false. The forger goes through the same steps all the
same, and so writes a proof of the right form, in which one ring does not close.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from p2pfleet_protocol.fairplay.bodies import ProvedAnswer
from p2pfleet_protocol.fairplay.commitments import Asked, HiddenFleet, derive, marks_of
from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.proofs.group import scalar_word
from p2pfleet_protocol.proofs.ring import BadProof, Checker, FalseStatement, Party, Prover
from p2pfleet_protocol.proofs.sealed import Sealed


class _Forger(Prover):
    def true_option(self, options: Sequence[Sealed]) -> int:
        try:
            return super().true_option(options)
        except FalseStatement:
            return 0


class ForgedFleet(HiddenFleet):
    """Takes any fleet and any answer. For honest ones it gives the same bytes as `HiddenFleet`."""

    def claim(self, asked: Asked, answer: Answer) -> ProvedAnswer:
        proof = self._prove_answer(asked, answer)
        return ProvedAnswer(answer.hits, answer.sunk, marks_of(answer), proof)

    def _prover(self, context: bytes) -> Prover:
        return _Forger(context, derive(self._secret, "proof-key", self.fleet.berths))


@dataclass(frozen=True, slots=True)
class Ring:
    """One ring of a proof, as a checker goes round it. It holds if it ends where it starts."""

    start: bytes
    end: bytes


class _Onlooker(Checker):
    """The ordinary checker, which also notes the numbers that it compares."""

    def __init__(self, context: bytes, proof: bytes) -> None:
        super().__init__(context, proof)
        self.rings: list[Ring] = []

    def _step(self, i: int, option: Sealed, e: int, s: int) -> int:
        following = super()._step(i, option, e, s)
        start = self.rings.pop().start if i else scalar_word(e)
        self.rings.append(Ring(start, scalar_word(following)))
        return following


def last_ring(context: bytes, proof: bytes, statement: Callable[[Party], object]) -> Ring:
    """Check a proof, and return the ring at which it fails, or else its final one."""
    onlooker = _Onlooker(context, proof)
    with suppress(BadProof):
        statement(onlooker)
    return onlooker.rings[-1]
