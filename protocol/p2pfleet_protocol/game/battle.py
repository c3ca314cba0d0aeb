"""The order of play: whose turn it is, how many shots they have, and who has won."""

from dataclasses import dataclass
from enum import StrEnum

from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import PER_SHIP, Rules
from p2pfleet_protocol.game.squares import Salvo


class Seat(StrEnum):
    HOST = "host"
    GUEST = "guest"

    @property
    def other(self) -> "Seat":
        return Seat.GUEST if self is Seat.HOST else Seat.HOST


@dataclass(frozen=True, slots=True)
class Turn:
    number: int  # from 1, counting both seats
    by: Seat
    salvo: Salvo
    answer: Answer


class Battle:
    """All that is public about the shooting. It takes answers at their word."""

    def __init__(self, rules: Rules, first: Seat) -> None:
        self.rules = rules
        self.first = first
        self.shooter = first
        self.turns: list[Turn] = []
        self.knowledge = {seat: Knowledge(rules) for seat in Seat}  # by the seat that shoots
        self.winner: Seat | None = None

    @property
    def allowance(self) -> int:
        return self.allowance_of(self.shooter)

    def allowance_of(self, seat: Seat) -> int:
        """How many squares the seat's next salvo has, as things stand."""
        shots = self.rules.shots
        if shots == PER_SHIP:
            shots = len(self.rules.ships) - len(self.knowledge[seat.other].sunk)
        return min(shots, self.rules.area - len(self.knowledge[seat].shot))

    def record(self, salvo: Salvo, answer: Answer) -> None:
        """Play out the shooter's turn."""
        self.turns.append(Turn(len(self.turns) + 1, self.shooter, salvo, answer))
        knowledge = self.knowledge[self.shooter]
        knowledge.record(salvo, answer)
        if len(knowledge.sunk) == len(self.rules.ships):
            self.winner = self.shooter
        elif not (self.rules.extra_shot and answer.hits):
            self.shooter = self.shooter.other

    def after(self, turns: int) -> "Battle":
        """A copy of the battle as it stood after that many turns."""
        earlier = Battle(self.rules, self.first)
        for turn in self.turns[:turns]:
            earlier.record(turn.salvo, turn.answer)
        return earlier
