"""An honest player's side of a match: it signs what the seat owes, and nothing else."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.bodies import Accept, Body, Offer, ProvedAnswer, RulesFields, Shot
from p2pfleet_protocol.fairplay.commitments import Commitments
from p2pfleet_protocol.fairplay.entries import Entry, sign_entry
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo


class OwnMistake(RuntimeError):
    """The referee would convict this seat's own entry. That is a bug, and nothing is sent."""


class Signer:
    """Each entry returned has passed the referee. The caller stores it, and only then sends it."""

    def __init__(self, seat: Seat, key: Ed25519PrivateKey, referee: Referee) -> None:
        self.seat = seat
        self.referee = referee
        self.opening: Commitments | None = None  # once the fleet is placed
        self._key = key

    def owes(self, *phases: Phase) -> bool:
        return self.referee.owed is self.seat and self.referee.phase in phases

    def offer(
        self,
        rules: Rules,
        name: str,
        *,
        nonce: bytes,
        time: int,
        pairing: bytes,
        first: Seat | None = None,
        previous: bytes | None = None,
        clock: int | None = None,
        watchers: bool = False,
    ) -> Entry:
        key = self._key.public_key().public_bytes_raw()
        fields = RulesFields.of(rules)
        return self.sign(Offer(1, fields, name, key, nonce, time, pairing, first, previous))

    def accept(self, name: str, nonce: bytes) -> Entry:
        return self.sign(Accept(name, self._key.public_key().public_bytes_raw(), nonce))

    def place(self, fleet: Fleet, secret: bytes) -> None:
        check_fleet(self.referee.rules, fleet)
        self.opening = Commitments(self.referee.scope(self.seat), fleet, secret)

    def can_open_its_commitment(self) -> bool:
        """False if the seat has committed, but not to the fleet and secret that it now holds."""
        made = self.referee.defences.get(self.seat)
        return made is None or (self.opening is not None and self.opening.commit == made.commit)

    def shoot(self, salvo: Salvo) -> Entry:
        return self.sign(Shot(salvo))

    def resign(self) -> Entry:
        """Reveal in place of the shot or answer that is owed."""
        assert self.opening
        return self.sign(self.opening.reveal())

    def routine(self) -> Body | None:
        """What the seat owes now, if it takes no decision: a commit, toss, answer or reveal."""
        if self.opening is None or self.referee.owed is not self.seat:
            return None
        match self.referee.phase:
            case Phase.COMMIT:
                return self.opening.commit
            case Phase.TOSS:
                return self.opening.toss
            case Phase.ANSWER:
                return self._answer(self.opening)
            case Phase.REVEAL:
                return self.opening.reveal()
            case _:
                return None

    def _answer(self, opening: Commitments) -> ProvedAnswer:
        rules, salvo, battle = self.referee.rules, self.referee.salvo, self.referee.battle
        assert battle
        answer = true_answer(rules, opening.fleet, battle.knowledge[battle.shooter].shot, salvo)
        proofs = () if rules.answers is Answers.COUNT else tuple(map(opening.prove, salvo))
        return ProvedAnswer(answer.hits, answer.sunk, proofs)

    def sign(self, body: Body) -> Entry:
        raw = sign_entry(self._key, self.seat, self.referee.chain.head, encode(body))
        entry = self.referee.take(raw)
        if self.referee.violation:
            raise OwnMistake(self.referee.violation.message)
        return entry
