"""The three commitments of a seat: to its squares, to its fleet and to its share of the coin."""

import hmac
from dataclasses import dataclass

from p2pfleet_protocol.encoding import digest, labelled
from p2pfleet_protocol.fairplay.bodies import Commit, Proof, Reveal, Toss
from p2pfleet_protocol.fairplay.merkle import MerkleTree, root_from_path
from p2pfleet_protocol.game.answers import HIT, MISS, Result, result_at
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Square

SECRET_SIZE = 32


def results_by_mark(rules: Rules) -> list[Result]:
    """All that a leaf may say of a square. A result's index here is its mark on the wire."""
    if rules.answers is Answers.NAMED:
        return [MISS, *(Result(True, ship) for ship in range(len(rules.ships)))]
    return [MISS, HIT]


@dataclass(frozen=True, slots=True)
class Scope:
    """The match and seat that go into every commitment, so that a copied one never opens."""

    rules: Rules
    match: bytes
    seat: Seat

    def leaf(self, square: Square, mark: int, salt: bytes) -> bytes:
        return labelled("square", self.match, self.seat.value, square, mark, salt)

    def fleet(self, fleet: Fleet, salt: bytes) -> bytes:
        return digest("fleet", self.match, self.seat.value, fleet.berths, salt)

    def coin(self, toss: Toss) -> bytes:
        return digest("coin", self.match, self.seat.value, toss.share, toss.salt)

    def proves(self, root: bytes, square: Square, proof: Proof) -> bool:
        """The leaf is rebuilt from the square that was asked about, never taken from the prover."""
        leaf = self.leaf(square, proof.mark, proof.salt)
        return root == root_from_path(leaf, self.rules.index(square), self.rules.area, proof.path)


class Commitments:
    """A fleet and a secret, and all that follows from them.

    A player makes one to commit and to prove. The referee makes one from a reveal, to compare.
    """

    def __init__(self, scope: Scope, fleet: Fleet, secret: bytes) -> None:
        self.fleet = fleet
        self._rules = rules = scope.rules
        self._secret = secret
        marks = {result: mark for mark, result in enumerate(results_by_mark(rules))}
        squares = rules.squares()
        # A revealed fleet may have ships that the rules lack; it is convicted before this matters.
        self._marks = [marks.get(result_at(rules, fleet, square), 0) for square in squares]
        self._salts = [self._derive("square-salt", index) for index in range(rules.area)]
        self._tree = MerkleTree(map(scope.leaf, squares, self._marks, self._salts))
        self.toss = Toss(self._derive("coin-share"), self._derive("coin-salt"))
        self.commit = Commit(
            self._tree.root, scope.fleet(fleet, self._derive("fleet-salt")), scope.coin(self.toss)
        )

    def _derive(self, label: str, *fields: object) -> bytes:
        return hmac.digest(self._secret, labelled(label, *fields), "sha256")

    def prove(self, square: Square) -> Proof:
        index = self._rules.index(square)
        return Proof(self._marks[index], self._salts[index], self._tree.path(index))

    def reveal(self) -> Reveal:
        return Reveal(self.fleet.berths, self._secret)


def toss_winner(host: Toss, guest: Toss) -> Seat:
    """One honest share makes the result even, whatever the other is."""
    return Seat.GUEST if (host.share[0] ^ guest.share[0]) & 1 else Seat.HOST
