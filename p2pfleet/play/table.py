"""All that one seat may see of a match."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Battle, Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.clock import Reading


@dataclass(slots=True)
class Table:
    """The runner keeps it current; views only read it."""

    seat: Seat
    audit: Audit  # what the record says so far
    against_computer: bool = False
    friend: bool = False  # two people share this keyboard, and so this view
    score: dict[Seat, int] = field(default_factory=lambda: dict.fromkeys(Seat, 0))
    record: Path | None = None
    fleet: Fleet | None = None
    opponent_ready: bool = False
    resigning: bool = False
    clock: Callable[[], Reading | None] = lambda: None  # None once nothing is awaited

    @property
    def rules(self) -> Rules:
        return self.audit.rules

    @property
    def opponent(self) -> str:
        return self.audit.name(self.seat.other)

    @property
    def battle(self) -> Battle:
        """Before the toss, one with no turns."""
        return self.audit.battle or Battle(self.rules, self.seat)

    def knowledge(self, shooter: Seat) -> Knowledge:
        return self.battle.knowledge[shooter]
