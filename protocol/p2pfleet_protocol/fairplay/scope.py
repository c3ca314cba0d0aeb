"""What ties each commitment and proof to its place, so that a copied one never holds."""

import hmac
from dataclasses import dataclass

from p2pfleet_protocol.encoding import digest, labelled
from p2pfleet_protocol.fairplay.bodies import Toss
from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.proofs.answer import mark_of


def derive(secret: bytes, label: str, *fields: object) -> bytes:
    """A seat draws one secret for a match. Every salt and key comes from it."""
    return hmac.digest(secret, labelled(label, *fields), "sha256")


def toss_of(secret: bytes) -> Toss:
    return Toss(derive(secret, "coin-share"), derive(secret, "coin-salt"))


def marks_of(answer: Answer) -> tuple[int, ...]:
    return tuple(map(mark_of, answer.results or ()))


@dataclass(frozen=True, slots=True)
class Scope:
    """One seat in one match."""

    rules: Rules
    match: bytes
    seat: Seat

    def fleet_hash(self, fleet: Fleet, secret: bytes) -> bytes:
        salt = derive(secret, "fleet-salt")
        return digest("fleet", self.match, self.seat.value, fleet.berths, salt)

    def coin_hash(self, toss: Toss) -> bytes:
        return digest("coin", self.match, self.seat.value, toss.share, toss.salt)

    def context(self, fleet_hash: bytes) -> bytes:
        """Where the proof of the fleet starts."""
        return digest("fleet-proof", self.match, self.seat.value, fleet_hash)


@dataclass(frozen=True, slots=True)
class Asked:
    """A shot that waits for its answer."""

    entry: bytes  # the shot's hash, which fixes the whole match so far
    turn: int
    salvo: Salvo
    known: Knowledge  # to the shooter, before this turn

    def context(self, answer: Answer) -> bytes:
        """Where the proof of an answer starts.

        Without `entry`, two branches of one match could draw the same blind for different numbers,
        and the difference would show how much is left of a ship.
        """
        return digest("answer-proof", self.entry, answer.hits, answer.sunk, marks_of(answer))
