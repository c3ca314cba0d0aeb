"""An honest player's side of a match: it signs what the seat owes, and nothing else."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION, Accept, Body, Offer, RulesFields, Shot
from p2pfleet_protocol.fairplay.commitments import HiddenFleet
from p2pfleet_protocol.fairplay.entries import Entry, sign_entry
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


class OwnMistake(RuntimeError):
    """The referee would convict this seat's own entry. That is a bug, and nothing is sent."""


class Signer:
    """Each entry returned has passed the referee. The caller stores it, and only then sends it."""

    def __init__(self, seat: Seat, key: Ed25519PrivateKey, referee: Referee) -> None:
        self.seat = seat
        self.referee = referee
        self.hidden: HiddenFleet | None = None  # once the fleet is placed
        self._key = key
        self._public_key = key.public_key().public_bytes_raw()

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
        """Every new match is in the current format."""
        fields, key = RulesFields.of(rules), self._public_key
        terms = first, previous, clock, watchers
        return self.sign(Offer(FORMAT_VERSION, fields, name, key, nonce, time, pairing, *terms))

    def accept(self, name: str, nonce: bytes) -> Entry:
        return self.sign(Accept(name, self._public_key, nonce))

    def place(self, fleet: Fleet, secret: bytes) -> None:
        """Prove the fleet, which can take a second. It changes nothing in the referee."""
        check_fleet(self.referee.rules, fleet)
        self.hidden = self.referee.chain.format.hidden(self.referee.scope(self.seat), fleet, secret)

    def can_open_its_commitment(self) -> bool:
        """False if the seat has committed, but not to the fleet and secret that it now holds."""
        made = self.referee.commitments.get(self.seat)
        return made is None or (self.hidden is not None and self.hidden.commit == made.commit)

    def shoot(self, salvo: Salvo) -> Entry:
        """Raises `IllegalSalvo`, with nothing signed, for squares that may not be fired at."""
        battle = self.referee.battle
        assert battle
        battle.knowledge[self.seat].check_salvo(salvo, battle.allowance_of(self.seat))
        return self.sign(Shot(salvo))

    def resign(self) -> Entry:
        """Reveal in place of the shot or answer that is owed."""
        assert self.hidden
        return self.sign(self.hidden.reveal)

    def routine(self) -> Body | None:
        """What the seat owes now, if it takes no decision: a commit, toss, answer or reveal."""
        if self.hidden is None or self.referee.owed is not self.seat:
            return None
        match self.referee.phase:
            case Phase.COMMIT:
                return self.hidden.commit
            case Phase.TOSS:
                return self.hidden.toss
            case Phase.ANSWER:
                return self.hidden.answer(self.referee.asked(self.referee.chain.head))
            case Phase.REVEAL:
                return self.hidden.reveal
            case _:
                return None

    def sign(self, body: Body) -> Entry:
        chain = self.referee.chain
        raw = sign_entry(self._key, self.seat, chain.head, chain.format.write(body))
        entry = self.referee.take(raw, trusted=self._is_whom_the_record_names())
        if self.referee.violation:
            raise OwnMistake(self.referee.violation.message)
        return entry

    def _is_whom_the_record_names(self) -> bool:
        """With the key and the fleet that it began with, a seat's signatures and proofs hold."""
        player = self.referee.chain.players.get(self.seat)
        same_key = player is not None and player.key == self._public_key
        return same_key and self.can_open_its_commitment()
