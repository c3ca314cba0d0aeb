"""A seat's commitment to its fleet: how it is made, and how the seat is held to it.

`HiddenFleet` is the honest seat's side, which holds the secret. `Commitments` is the referee's: it
checks the commit at once, then the toss, each answer and the reveal, and says what was false.
"""

import hmac
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from p2pfleet_protocol.encoding import digest, labelled
from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, Reveal, Toss
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import HIT, MISS, Answer, Result, result_name, true_answer
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names
from p2pfleet_protocol.proofs.answer import answer_is_true, mark_of
from p2pfleet_protocol.proofs.fleet import Board, fleet_is_legal
from p2pfleet_protocol.proofs.ring import BadProof, Checker, Prover


def derive(secret: bytes, label: str, *fields: object) -> bytes:
    """Derive a salt or a key from the one secret that a seat has for a match."""
    return hmac.digest(secret, labelled(label, *fields), "sha256")


def toss_of(secret: bytes) -> Toss:
    return Toss(derive(secret, "coin-share"), derive(secret, "coin-salt"))


def fleet_salt(secret: bytes) -> bytes:
    return derive(secret, "fleet-salt")


def marks_of(answer: Answer) -> tuple[int, ...]:
    return tuple(map(mark_of, answer.results or ()))


@dataclass(frozen=True, slots=True)
class Scope:
    """One seat in one match."""

    rules: Rules
    match: bytes
    seat: Seat

    def secret(self, fleet: Fleet, seed: bytes) -> bytes:
        """Derive a fleet's secret.

        Once revealed, it says nothing of the seed, or of another fleet's or match's secret.
        """
        return derive(seed, "secret", self.match, self.seat.value, fleet.berths)

    def fleet_hash(self, fleet: Fleet, secret: bytes) -> bytes:
        return self.salted_hash(fleet, fleet_salt(secret))

    def salted_hash(self, fleet: Fleet, salt: bytes) -> bytes:
        return digest("fleet", self.match, self.seat.value, fleet.berths, salt)

    def coin_hash(self, toss: Toss) -> bytes:
        return digest("coin", self.match, self.seat.value, toss.share, toss.salt)

    def context(self, fleet_hash: bytes) -> bytes:
        """Return the bytes from which the proof of the fleet starts."""
        return digest("fleet-proof", self.match, self.seat.value, fleet_hash)


@dataclass(frozen=True, slots=True)
class Opening:
    """What a seat revealed, and the hash that this gives. A cheat's fleet may be any nonsense."""

    fleet: Fleet
    salt: bytes
    hash: bytes


@dataclass(frozen=True, slots=True)
class Asked:
    """A shot that waits for its answer."""

    entry: bytes  # the shot's hash, which fixes the whole match so far
    turn: int
    salvo: Salvo
    known: Knowledge  # to the shooter, before this turn

    def context(self, answer: Answer) -> bytes:
        """Return the bytes from which the proof of an answer starts.

        Without `entry`, two branches of one match could draw the same blind for different numbers,
        and the difference would show how much is left of a ship.
        """
        return digest("answer-proof", self.entry, answer.hits, answer.sunk, marks_of(answer))


def results_by_mark(rules: Rules) -> list[Result]:
    """Return all that may be said of a square. A result's index here is its mark on the wire."""
    if rules.answers is Answers.NAMED:
        return [MISS, *(Result(True, ship) for ship in range(len(rules.ships)))]
    return [MISS, HIT]


def read_claim(rules: Rules, asked: Asked, body: ProvedAnswer) -> Answer:
    """Return the answer in a body. Raises `Offence` if it means nothing under these rules."""
    check_sunk_list(rules, asked, body)
    results = results_by_mark(rules)
    due = 0 if rules.answers is Answers.COUNT else len(asked.salvo)
    if len(body.marks) != due or any(mark >= len(results) for mark in body.marks):
        deed = "gave an answer that the rules do not have."
        raise Offence(Kind.MALFORMED, deed, asked.turn, asked.salvo)
    return Answer(body.hits, tuple(results[mark] for mark in body.marks) or None, body.sunk)


def check_sunk_list(rules: Rules, asked: Asked, body: ProvedAnswer) -> None:
    if body.sunk != tuple(ship for ship in range(len(rules.ships)) if ship in body.sunk):
        deed = "listed sunk ships that are not in the fleet, or not in its order."
        raise Offence(Kind.MALFORMED, deed, asked.turn)


class HiddenFleet:
    """A fleet with its secret and its commitment.

    Making one proves the fleet, which takes from a tenth of a second to a second.
    """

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
        # Earlier releases could use one secret for two fleets, which must share no nonce.
        return Prover(context, derive(self._secret, "proof-key", self.fleet.berths))


def check_truth(rules: Rules, fleet: Fleet, turn: Turn, truth: Answer) -> None:
    said = turn.answer
    for square, told, real in zip(
        turn.salvo, said.results or (), truth.results or (), strict=False
    ):
        if told != real:
            there = Result(real.hit, fleet.ship_at.get(square))
            raise false_result(rules, turn.number, square, told, there)
    if said.hits != truth.hits:
        raise false_count(turn.number, turn.salvo, said.hits, truth.hits)
    check_sinkings(rules, turn, truth.sunk)


def check_sinkings(rules: Rules, turn: Turn, truly_sunk: tuple[int, ...]) -> None:
    """Raise `Offence` unless the turn announced exactly the ships that sank in it."""
    said = turn.answer.sunk
    if said == truly_sunk:
        return
    hidden = [rules.ships[ship].name for ship in truly_sunk if ship not in said]
    invented = [rules.ships[ship].name for ship in said if ship not in truly_sunk]
    if hidden and invented:
        deed = f"announced that their {invented[0]} sank, but it was their {hidden[0]}."
    elif hidden:
        deed = f"did not announce that their {hidden[0]} sank."
    else:
        deed = f"announced that their {invented[0]} sank, but it was still afloat."
    raise Offence(Kind.FALSE_SINKING, deed, turn.number, turn.salvo)


def check_not_sunk_before(known: Knowledge, turn: Turn) -> None:
    for ship in turn.answer.sunk:
        if ship in known.sunk:
            deed = f"announced a second time that their {known.rules.ships[ship].name} sank."
            raise Offence(Kind.FALSE_SINKING, deed, turn.number, turn.salvo)


def false_result(rules: Rules, turn: int, square: Square, told: Result, real: Result) -> Offence:
    if real.ship is not None:
        there = f"their {rules.ships[real.ship].name}"
    else:
        there = "a ship" if real.hit else "no ship"
    deed = f'answered "{result_name(rules, told)}" at {square_name(square)}, but {there} is there.'
    return Offence(Kind.FALSE_ANSWER, deed, turn, (square,))


def false_count(turn: int, salvo: Salvo, said: int, real: int) -> Offence:
    deed = f"answered {_count(said, salvo)}, but the true count is {real}."
    return Offence(Kind.FALSE_ANSWER, deed, turn, salvo)


def unproved(rules: Rules, turn: Turn) -> Offence:
    """Return the offence of a proof that fails.

    That shows nothing of the truth, not even which part of the claim is false.
    """
    answer = turn.answer
    if answer.results is None:
        said = _count(answer.hits, turn.salvo)
    else:
        said = ", ".join(
            f'"{result_name(rules, result)}" at {square_name(square)}'
            for square, result in zip(turn.salvo, answer.results, strict=True)
        )
    if answer.sunk:
        said += f" and that their {' and '.join(rules.ships[s].name for s in answer.sunk)} sank"
    elif answer.hits and rules.answers is not Answers.NAMED:
        said += " and that no ship sank"
    deed = f"answered {said}, with a proof that does not hold."
    return Offence(Kind.BAD_PROOF, deed, turn.number, turn.salvo)


def _count(hits: int, salvo: Salvo) -> str:
    return f'"{hits} {"hit" if hits == 1 else "hits"}" to {square_names(salvo)}'


def toss_winner(host: Toss, guest: Toss) -> Seat:
    """Return the seat that wins the toss. One honest share makes it fair, whatever the other is."""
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
    """What one seat has committed to. Every check raises `Offence` if the seat broke its word."""

    def __init__(self, scope: Scope, commit: Commit) -> None:
        self._scope = scope
        self._rules = scope.rules
        self._board: Board | None = None  # a trusted commit is read only if an answer needs it
        self._named_hits = Counter[int]()
        self.commit = commit
        self.opening: Opening | None = None  # once revealed, whether or not it is true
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
        """Raise `Offence` unless a revealed fleet is as committed, legal, and as answered.

        It rests on a salted hash alone, so it convicts even a forger of proofs.
        """
        fleet, salt = Fleet(reveal.berths), fleet_salt(reveal.secret)
        self.opening = Opening(fleet, salt, self._scope.salted_hash(fleet, salt))
        if self.opening.hash != self.commit.fleet:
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
        """Whether a reveal also matches the commit's other values, apart from the fleet's hash."""
        return self._scope.coin_hash(toss_of(secret)) == self.commit.coin
