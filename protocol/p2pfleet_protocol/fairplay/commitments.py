"""Holds one seat to its commit: at once, at the toss, at each answer, and at the reveal."""

from collections import Counter
from collections.abc import Iterable

from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, Reveal, Toss
from p2pfleet_protocol.fairplay.claims import read_claim
from p2pfleet_protocol.fairplay.lies import (
    check_not_sunk_before,
    check_sinkings,
    check_truth,
    false_count,
    unproved,
)
from p2pfleet_protocol.fairplay.scope import Asked, Scope, toss_of
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import Answer, true_answer
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.proofs.answer import answer_is_true
from p2pfleet_protocol.proofs.fleet import Board, fleet_is_legal
from p2pfleet_protocol.proofs.ring import BadProof, Checker


def toss_winner(host: Toss, guest: Toss) -> Seat:
    """One honest share makes the result even, whatever the other is."""
    return Seat.GUEST if (host.share[0] ^ guest.share[0]) & 1 else Seat.HOST


def proved_board(scope: Scope, commit: Commit) -> Board:
    checker = Checker(scope.context(commit.fleet), commit.proof)
    try:
        board = fleet_is_legal(checker, scope.rules)
        checker.finish()
    except BadProof as error:
        raise Offence(Kind.BAD_PROOF, "failed to prove that their fleet is legal.") from error
    return board


class Commitments:
    """Every check raises `Offence` if the seat broke its word."""

    def __init__(self, scope: Scope, commit: Commit) -> None:
        self._scope = scope
        self._rules = scope.rules
        self._board: Board | None = None  # a trusted commit is read only if an answer needs it
        self._named_hits = Counter[int]()
        self.commit = commit
        self.fleet: Fleet | None = None  # once revealed, if it is legal and the one committed
        self.cleared = False  # the reveal checked out in full

    def proves(self, answer: Answer) -> bool:
        """Whether an answer that passed is proved whole, with no need of the reveal."""
        return True

    def check_fleet(self) -> None:
        self._board = proved_board(self._scope, self.commit)

    def check_toss(self, toss: Toss) -> None:
        if self._scope.coin_hash(toss) != self.commit.coin:
            raise Offence(Kind.FALSE_COIN, "tossed a coin other than the one they committed to.")

    def check_answer(self, asked: Asked, body: ProvedAnswer, trusted: bool) -> Answer:
        answer = read_claim(self._rules, asked, body)
        turn = Turn(asked.turn, self._scope.seat.other, asked.salvo, answer)
        if answer.results and answer.hits != (hits := sum(said.hit for said in answer.results)):
            raise false_count(turn.number, turn.salvo, answer.hits, hits)
        check_not_sunk_before(asked.known, turn)
        if not trusted:
            self._check_proof(asked, turn, body.proof)
        if self._rules.answers is Answers.NAMED:
            check_sinkings(self._rules, turn, self._sunk_by_named_hits(answer))
        return answer

    def check_reveal(self, turns: Iterable[Turn], reveal: Reveal) -> None:
        """This rests on a salted hash alone, so it would convict even a forger of proofs."""
        fleet = Fleet(reveal.berths)
        if self._scope.fleet_hash(fleet, reveal.secret) != self.commit.fleet:
            deed = "revealed a fleet other than the one they committed to."
            raise Offence(Kind.MOVED_FLEET, deed)
        try:
            check_fleet(self._rules, fleet)
        except IllegalFleet as error:
            raise Offence(Kind.ILLEGAL_FLEET, f"played with an illegal fleet. {error}") from error
        self.fleet = fleet
        shot: set[Square] = set()
        for turn in turns:
            if turn.by is not self._scope.seat:
                truth = true_answer(self._rules, fleet, shot, turn.salvo)
                check_truth(self._rules, fleet, turn, truth)
                shot.update(turn.salvo)
        if not self._follow_from(fleet, reveal.secret):
            deed = "made commitments that their revealed fleet and secret do not give."
            raise Offence(Kind.FALSE_COMMITMENT, deed)
        self.cleared = True

    def _check_proof(self, asked: Asked, turn: Turn, proof: bytes) -> None:
        self._board = self._board or proved_board(self._scope, self.commit)
        checker = Checker(asked.context(turn.answer), proof)
        try:
            answer_is_true(checker, self._board, asked.known, asked.salvo, turn.answer)
            checker.finish()
        except BadProof as error:
            raise unproved(self._rules, turn) from error

    def _sunk_by_named_hits(self, answer: Answer) -> tuple[int, ...]:
        struck = [result.ship for result in answer.results or () if result.ship is not None]
        self._named_hits.update(struck)
        ships = self._rules.ships
        return tuple(s for s in sorted(set(struck)) if self._named_hits[s] == ships[s].length)

    def _follow_from(self, fleet: Fleet, secret: bytes) -> bool:
        """Whether a reveal gives the rest of the commit."""
        return self._scope.coin_hash(toss_of(secret)) == self.commit.coin
