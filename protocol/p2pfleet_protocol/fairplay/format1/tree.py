"""Format 1's commitment to a seat's squares: the side that makes it, and the side that checks."""

from msgspec.structs import replace

from p2pfleet_protocol.encoding import encode, labelled
from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer
from p2pfleet_protocol.fairplay.commitments import (
    Asked,
    Commitments,
    HiddenFleet,
    Scope,
    check_not_sunk_before,
    check_sunk_list,
    derive,
    false_count,
    false_result,
    results_by_mark,
)
from p2pfleet_protocol.fairplay.format1.bodies import Leaf, leaves_of
from p2pfleet_protocol.fairplay.format1.contradictions import Contradictions
from p2pfleet_protocol.fairplay.format1.merkle import MerkleTree, root_from_path
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import Answer, Result, result_at, result_name
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square, square_name
from p2pfleet_protocol.proofs.answer import mark_of


def _leaf_bytes(scope: Scope, square: Square, mark: int, salt: bytes) -> bytes:
    return labelled("square", scope.match, scope.seat.value, square, mark, salt)


class TreeFleet(HiddenFleet):
    def _prove_fleet(self, fleet_hash: bytes) -> bytes:
        rules = self._scope.rules
        self._marks = [mark_of(result_at(rules, self.fleet, square)) for square in rules.squares()]
        self._salts = [derive(self._secret, "square-salt", index) for index in range(rules.area)]
        leaves = zip(rules.squares(), self._marks, self._salts, strict=True)
        self._tree = MerkleTree(_leaf_bytes(self._scope, *leaf) for leaf in leaves)
        return self._tree.root

    def _prove_answer(self, asked: Asked, answer: Answer) -> bytes:
        return encode([] if answer.results is None else list(map(self.leaf, asked.salvo)))

    def leaf(self, square: Square) -> Leaf:
        index = self._scope.rules.index(square)
        return Leaf(self._marks[index], self._salts[index], self._tree.path(index))


class TreeCommitments(Commitments):
    def __init__(self, scope: Scope, commit: Commit) -> None:
        super().__init__(scope, commit)
        self._contradictions = Contradictions(scope.rules)

    def proves(self, answer: Answer) -> bool:
        """Under `plain`, a hit might hide a sinking."""
        answers = self._rules.answers
        return answers is Answers.NAMED or (answers is Answers.PLAIN and not answer.hits)

    def check_fleet(self) -> None:
        """A root shows nothing of the fleet behind it."""

    def check_answer(self, asked: Asked, body: ProvedAnswer, trusted: bool) -> Answer:
        check_sunk_list(self._rules, asked, body)
        answer = Answer(body.hits, self._open_leaves(asked, body), body.sunk)
        turn = Turn(asked.turn, self._scope.seat.other, asked.salvo, answer)
        check_not_sunk_before(asked.known, turn)
        self._contradictions.check(asked.known, turn)
        return answer

    def _open_leaves(self, asked: Asked, body: ProvedAnswer) -> tuple[Result, ...] | None:
        leaves = leaves_of(body)
        due = 0 if self._rules.answers is Answers.COUNT else len(asked.salvo)
        if len(leaves) != due:
            deed = f"gave {len(leaves)} proofs where the rules call for {due}."
            raise Offence(Kind.BAD_PROOF, deed, asked.turn, asked.salvo)
        if not due:
            return None
        results = tuple(
            self._open_leaf(asked.turn, square, leaf)
            for square, leaf in zip(asked.salvo, leaves, strict=True)
        )
        if body.hits != (hits := sum(result.hit for result in results)):
            raise false_count(asked.turn, asked.salvo, body.hits, hits)
        return results

    def _open_leaf(self, turn: int, square: Square, leaf: Leaf) -> Result:
        results = results_by_mark(self._rules)
        if leaf.mark >= len(results):
            deed = f"gave an answer at {square_name(square)} that the rules do not have."
            raise Offence(Kind.MALFORMED, deed, turn, (square,))
        if self._holds(square, leaf):
            return results[leaf.mark]
        # A liar who sent the real salt and path has shown what the leaf really says.
        for mark, truth in enumerate(results):
            if self._holds(square, replace(leaf, mark=mark)):
                raise false_result(self._rules, turn, square, results[leaf.mark], truth)
        said = result_name(self._rules, results[leaf.mark])
        deed = f'answered "{said}" at {square_name(square)} with a proof that does not hold.'
        raise Offence(Kind.BAD_PROOF, deed, turn, (square,))

    def _holds(self, square: Square, leaf: Leaf) -> bool:
        """The leaf is rebuilt from the square that was asked about, never taken from the prover."""
        data = _leaf_bytes(self._scope, square, leaf.mark, leaf.salt)
        root = root_from_path(data, self._rules.index(square), self._rules.area, leaf.path)
        return root == self.commit.proof

    def _follow_from(self, fleet: Fleet, secret: bytes) -> bool:
        return TreeFleet(self._scope, fleet, secret).commit == self.commit
