"""What the referee's state amounts to: the verdict, the winner and each seat's standing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from p2pfleet_protocol.fairplay.bodies import Accept, Offer
from p2pfleet_protocol.fairplay.commitments import Opening
from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.violations import Violation
from p2pfleet_protocol.game.battle import Battle, Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo

_NO_RULES = Rules(0, 0, (), touching=False, shots=0, extra_shot=False, answers=Answers.NAMED)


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

    referee: Referee  # for `fairplay` and `session`; everything else reads the properties
    damage: str | None = None  # why the record cannot be read to its end
    newer: bool = False  # the damage is only that a later release wrote it
    # The rest comes from `compare`, and is about the other records of the match.
    agrees: bool | None = None  # None if there are none
    agrees_until: int | None = None  # if they agree but one is damaged: its last sound entry
    parts_at: int | None = None  # the first entry on which they differ
    elsewhere: tuple[Violation, ...] = ()  # if they part: the convictions in any of them
    winners: frozenset[Seat] | None = None  # if they part: who wins in any of them

    @property
    def entries(self) -> Sequence[Entry]:
        """The entries that are signed and chained, a convicting one included."""
        return self.referee.chain.entries

    @property
    def match(self) -> bytes | None:
        """The match id, once there is an accept."""
        return self.referee.chain.match

    @property
    def offer(self) -> Offer:
        """The host's offer. Ask only if there is an entry."""
        return self.referee.offer

    @property
    def rules(self) -> Rules:
        """The match's rules. With no entry they are a grid of no squares, and no ships."""
        return self.referee.rules if self.entries else _NO_RULES

    @property
    def format(self) -> int | None:
        """The record's format, or None if there is no entry."""
        return self.offer.version if self.entries else None

    @property
    def proves_all(self) -> bool:
        """Whether each fleet and answer is proved as it arrives."""
        return self.referee.chain.format.proves_all

    @property
    def clock(self) -> int | None:
        """The seconds for a turn, if the offer sets any."""
        return self.offer.clock if self.entries else None

    @property
    def watchers(self) -> bool:
        """Whether the offer lets others watch."""
        return bool(self.entries) and self.offer.watchers

    @property
    def players(self) -> Mapping[Seat, Offer | Accept]:
        """The offer and the accept, which hold each player's `name` and `key`."""
        return self.referee.chain.players

    @property
    def phase(self) -> Phase:
        return self.referee.phase

    @property
    def over(self) -> bool:
        """Whether no entry can follow, because both have revealed or one is convicted."""
        return self.referee.phase is Phase.OVER

    @property
    def battle(self) -> Battle | None:
        """The battle, or None before the toss."""
        return self.referee.battle

    @property
    def salvo(self) -> Salvo:
        """The shots that are fired and not yet answered."""
        return self.referee.salvo

    @property
    def victor(self) -> Seat | None:
        """The seat that won by play or resignation. Only a `winner` has also revealed."""
        return self.referee.victor

    @property
    def resigned(self) -> Seat | None:
        return self.referee.resigned

    @property
    def violation(self) -> Violation | None:
        """The conviction that this record brings by itself."""
        return self.referee.violation

    def name(self, seat: Seat) -> str:
        return self.referee.name(seat)

    def key(self, seat: Seat) -> bytes | None:
        """The seat's Ed25519 public key, once its offer or accept is in."""
        return self.players[seat].key if seat in self.players else None

    def name_and_seat(self, seat: Seat) -> str:
        """Name a player with their seat, for blame. A name can be made to look like the other's."""
        return self.referee.name_and_seat(seat)

    def committed(self, seat: Seat) -> bool:
        return self.referee.committed(seat)

    def commitment(self, seat: Seat) -> bytes | None:
        """The salted hash of the seat's fleet, once the referee has accepted its commit."""
        return self.referee.commitments[seat].commit.fleet if self.committed(seat) else None

    def opening(self, seat: Seat) -> Opening | None:
        """The fleet and salt that the seat revealed, even if they do not give its commitment."""
        return self.referee.commitments[seat].opening if self.committed(seat) else None

    def revealed(self, seat: Seat) -> Fleet | None:
        """The seat's fleet, if it is revealed, legal and the one committed to."""
        return self.referee.revealed(seat)

    def cleared(self, seat: Seat) -> bool:
        """Whether the seat has revealed and all that it said was true."""
        return self.referee.cleared(seat)

    @property
    def violations(self) -> tuple[Violation, ...]:
        """The convictions: at most one for each seat, and this record's own first."""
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
        return Verdict.FAIR if self.over else Verdict.INCOMPLETE

    @property
    def winner(self) -> Seat | None:
        """The match's winner. Where records part, they must win in one, and the other in none."""
        if self.violations:
            winners = frozenset(violation.by.other for violation in self.violations)
        elif self.winners is None or self.damage:
            return self.own_winner
        else:
            winners = self.winners
        return next(iter(winners)) if len(winners) == 1 else None

    @property
    def own_winner(self) -> Seat | None:
        """The winner by this record alone."""
        if self.violation:
            return self.violation.by.other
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

    def hits(self, seat: Seat) -> int:
        """How many hits the seat has made."""
        return self.battle.knowledge[seat].hits if self.battle else 0

    def proved(self, turn: Turn) -> bool:
        """Whether all of a turn's answer is proved."""
        commitments = self.referee.commitments[turn.by.other]
        return commitments.cleared or commitments.proves(turn.answer)

    def unproved(self, seat: Seat) -> int:
        """Count the seat's answers that only its reveal can prove. Only format 1 has any."""
        return sum(not self.proved(turn) for turn in self.answers(seat))
