"""A seat's own fleet and secret, and all that it says from them."""

from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, Reveal
from p2pfleet_protocol.fairplay.scope import Asked, Scope, derive, marks_of, toss_of
from p2pfleet_protocol.game.answers import Answer, true_answer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.proofs.answer import answer_is_true
from p2pfleet_protocol.proofs.fleet import fleet_is_legal
from p2pfleet_protocol.proofs.ring import Prover


class HiddenFleet:
    """Making one proves the fleet, which takes from a tenth of a second to a second."""

    def __init__(self, scope: Scope, fleet: Fleet, secret: bytes) -> None:
        self.fleet = fleet
        self._scope = scope
        self._secret = secret
        self.toss = toss_of(secret)
        self.reveal = Reveal(fleet.berths, secret)
        fleet_hash = scope.fleet_hash(fleet, secret)
        self.commit = Commit(fleet_hash, scope.coin_hash(self.toss), self._prove_fleet(fleet_hash))

    def answer(self, asked: Asked) -> ProvedAnswer:
        truth = true_answer(self._scope.rules, self.fleet, asked.known.shot, asked.salvo)
        proof = self._prove_answer(asked, truth)
        return ProvedAnswer(truth.hits, truth.sunk, marks_of(truth), proof)

    def _prove_fleet(self, fleet_hash: bytes) -> bytes:
        prover = self._prover(self._scope.context(fleet_hash))
        self._board = fleet_is_legal(prover, self._scope.rules, self.fleet.berths)
        return prover.proof

    def _prove_answer(self, asked: Asked, answer: Answer) -> bytes:
        prover = self._prover(asked.context(answer))
        answer_is_true(prover, self._board, asked.known, asked.salvo, answer)
        return prover.proof

    def _prover(self, context: bytes) -> Prover:
        # Two copies of a seat can hold one secret and different fleets. They must share no nonce.
        return Prover(context, derive(self._secret, "proof-key", self.fleet.berths))
