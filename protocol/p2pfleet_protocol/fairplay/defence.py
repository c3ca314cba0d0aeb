"""Holds one seat to its commitments: at the toss, at each answer, and at the reveal."""

from collections.abc import Iterable

from msgspec.structs import replace

from p2pfleet_protocol.fairplay.bodies import Commit, Proof, ProvedAnswer, Reveal, Toss
from p2pfleet_protocol.fairplay.commitments import Commitments, Scope, results_by_mark
from p2pfleet_protocol.fairplay.contradictions import Contradictions, check_sinkings
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import Answer, Result, result_name, true_answer
from p2pfleet_protocol.game.battle import Battle, Turn
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names


def proved_on_arrival(rules: Rules, answer: Answer) -> bool:
    """Whether an answer's proofs cover all of it. Under `plain`, a hit might hide a sinking."""
    return rules.answers is Answers.NAMED or (rules.answers is Answers.PLAIN and not answer.hits)


class Defence:
    """Every method raises `Offence` if the seat broke its word."""

    def __init__(self, scope: Scope, commit: Commit) -> None:
        self._scope = scope
        self._rules = scope.rules
        self.commit = commit
        self._results = results_by_mark(scope.rules)
        self._contradictions = Contradictions(scope.rules)
        self.fleet: Fleet | None = None  # once revealed, if it is legal and the one committed
        self.cleared = False  # the reveal checked out in full

    def check_toss(self, toss: Toss) -> None:
        if self._scope.coin(toss) != self.commit.coin:
            raise Offence(Kind.FALSE_COIN, "tossed a coin other than the one they committed to.")

    def check_answer(self, battle: Battle, salvo: Salvo, body: ProvedAnswer) -> Answer:
        number = len(battle.turns) + 1
        if body.sunk != tuple(s for s in range(len(self._rules.ships)) if s in body.sunk):
            deed = "listed sunk ships that are not in the fleet, or not in its order."
            raise Offence(Kind.MALFORMED, deed, number)
        answer = Answer(body.hits, self._open_leaves(number, salvo, body), body.sunk)
        turn = Turn(number, battle.shooter, salvo, answer)
        self._contradictions.check(battle.knowledge[battle.shooter], turn)
        return answer

    def _open_leaves(
        self, number: int, salvo: Salvo, body: ProvedAnswer
    ) -> tuple[Result, ...] | None:
        due = 0 if self._rules.answers is Answers.COUNT else len(salvo)
        if len(body.proofs) != due:
            deed = f"gave {len(body.proofs)} proofs where the rules call for {due}."
            raise Offence(Kind.BAD_PROOF, deed, number, salvo)
        if not due:
            return None
        results = tuple(
            self._open_leaf(number, square, proof)
            for square, proof in zip(salvo, body.proofs, strict=True)
        )
        if body.hits != (hits := sum(result.hit for result in results)):
            raise _false_count(number, salvo, body.hits, hits)
        return results

    def _open_leaf(self, number: int, square: Square, proof: Proof) -> Result:
        root = self.commit.squares
        if proof.mark >= len(self._results):
            deed = f"gave an answer at {square_name(square)} that the rules do not have."
            raise Offence(Kind.MALFORMED, deed, number, (square,))
        if self._scope.proves(root, square, proof):
            return self._results[proof.mark]
        # A liar who sent the real salt and path has shown what the leaf really says.
        for mark, truth in enumerate(self._results):
            if self._scope.proves(root, square, replace(proof, mark=mark)):
                raise self._false_result(number, square, self._results[proof.mark], truth)
        said = result_name(self._rules, self._results[proof.mark])
        deed = f'answered "{said}" at {square_name(square)} with a proof that does not hold.'
        raise Offence(Kind.BAD_PROOF, deed, number, (square,))

    def check_reveal(self, turns: Iterable[Turn], reveal: Reveal) -> None:
        fleet = Fleet(reveal.berths)
        opened = Commitments(self._scope, fleet, reveal.secret).commit
        if opened.fleet != self.commit.fleet:
            raise Offence(
                Kind.MOVED_FLEET, "revealed a fleet other than the one they committed to."
            )
        try:
            check_fleet(self._rules, fleet)
        except IllegalFleet as error:
            raise Offence(Kind.ILLEGAL_FLEET, f"played with an illegal fleet. {error}") from error
        self.fleet = fleet
        shot: set[Square] = set()
        for turn in turns:
            if turn.by is not self._scope.seat:
                self._check_truth(fleet, turn, true_answer(self._rules, fleet, shot, turn.salvo))
                shot.update(turn.salvo)
        if opened != self.commit:
            deed = "made commitments that their revealed fleet and secret do not give."
            raise Offence(Kind.FALSE_COMMITMENT, deed)
        self.cleared = True

    def _check_truth(self, fleet: Fleet, turn: Turn, truth: Answer) -> None:
        said = turn.answer
        for square, told, real in zip(
            turn.salvo, said.results or (), truth.results or (), strict=False
        ):
            if told != real:
                real = Result(real.hit, fleet.ship_at.get(square))
                raise self._false_result(turn.number, square, told, real)
        if said.hits != truth.hits:
            raise _false_count(turn.number, turn.salvo, said.hits, truth.hits)
        check_sinkings(self._rules, turn, truth.sunk)

    def _false_result(self, number: int, square: Square, told: Result, real: Result) -> Offence:
        if real.ship is not None:
            there = f"their {self._rules.ships[real.ship].name}"
        else:
            there = "a ship" if real.hit else "no ship"
        said = result_name(self._rules, told)
        deed = f'answered "{said}" at {square_name(square)}, but {there} is there.'
        return Offence(Kind.FALSE_ANSWER, deed, number, (square,))


def _false_count(number: int, salvo: Salvo, said: int, real: int) -> Offence:
    hits = "1 hit" if said == 1 else f"{said} hits"
    deed = f'answered "{hits}" to {square_names(salvo)}, but the true count is {real}.'
    return Offence(Kind.FALSE_ANSWER, deed, number, salvo)
