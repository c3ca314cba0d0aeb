"""What the referee's state amounts to: the verdict, the winner and each seat's standing."""

from dataclasses import dataclass
from enum import StrEnum

from protocol.fairplay.defence import proved_on_arrival
from protocol.fairplay.referee import Phase, Referee
from protocol.fairplay.violations import Violation
from protocol.game.battle import Seat, Turn


class Verdict(StrEnum):
    FAIR = "fair"
    CHEATED = "cheated"
    INCOMPLETE = "incomplete"
    INVALID = "invalid"


class Status(StrEnum):
    HONEST = "honest"
    CHEATED = "cheated"
    UNREVEALED = "unrevealed"


@dataclass(frozen=True, slots=True)
class Audit:
    """The finding on one record. It reads the referee, so it is as current as that is."""

    referee: Referee
    damage: str | None = None  # why the record cannot be read to its end
    elsewhere: tuple[Violation, ...] = ()  # convictions that another record of the match brings
    agrees: bool | None = None  # with the other records of the match, if any were given

    @property
    def violations(self) -> tuple[Violation, ...]:
        """At most one for each seat, this record's own first."""
        own = self.referee.violation
        first: dict[Seat, Violation] = {}
        for violation in (own, *self.elsewhere) if own else self.elsewhere:
            first.setdefault(violation.by, violation)
        return tuple(first.values())

    @property
    def verdict(self) -> Verdict:
        if self.violations:
            return Verdict.CHEATED
        if self.damage:
            return Verdict.INVALID
        return Verdict.FAIR if self.referee.phase is Phase.OVER else Verdict.INCOMPLETE

    @property
    def winner(self) -> Seat | None:
        if violations := self.violations:
            return violations[0].by.other if len(violations) == 1 else None
        victor = self.referee.victor
        return victor if victor and self.referee.cleared(victor) and not self.damage else None

    @property
    def waiting_for(self) -> Seat | None:
        return self.referee.owed if self.verdict is Verdict.INCOMPLETE else None

    @property
    def turns(self) -> list[Turn]:
        return self.referee.battle.turns if self.referee.battle else []

    def status(self, seat: Seat) -> Status:
        if any(violation.by is seat for violation in self.violations):
            return Status.CHEATED
        return Status.HONEST if self.referee.cleared(seat) else Status.UNREVEALED

    def answers(self, seat: Seat) -> list[Turn]:
        """The turns that this seat answered."""
        return [turn for turn in self.turns if turn.by is not seat]

    def unproved(self, seat: Seat) -> int:
        """How many of the seat's answers only its reveal can prove."""
        if self.referee.cleared(seat):
            return 0
        return sum(not proved_on_arrival(self.referee.rules, t.answer) for t in self.answers(seat))
