"""The ways to cheat, and the finding that the referee makes of one."""

from dataclasses import dataclass
from enum import StrEnum

from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Salvo, Square


class Kind(StrEnum):
    MALFORMED = "malformed"
    OUT_OF_TURN = "out-of-turn"
    WRONG_ENTRY = "wrong-entry"
    TWO_VERSIONS = "two-versions"  # format 1 only
    FALSE_COIN = "false-coin"
    SHOT_OFF_GRID = "shot-off-grid"
    SHOT_REPEATED = "shot-repeated"
    SHOT_COUNT = "shot-count"
    BAD_PROOF = "bad-proof"
    FALSE_ANSWER = "false-answer"
    FALSE_SINKING = "false-sinking"
    IMPOSSIBLE_ANSWER = "impossible-answer"  # format 1 only
    MOVED_FLEET = "moved-fleet"
    ILLEGAL_FLEET = "illegal-fleet"
    FALSE_COMMITMENT = "false-commitment"


class Offence(Exception):
    """Raised by a check inside the referee, which adds who did it and in which entry.

    `deed` completes a sentence that begins with the offender's name.
    """

    def __init__(
        self, kind: Kind, deed: str, turn: int | None = None, squares: tuple[Square, ...] = ()
    ) -> None:
        super().__init__(deed)
        self.kind = kind
        self.deed = deed
        self.turn = turn
        self.squares = squares


@dataclass(frozen=True, slots=True)
class Violation:
    by: Seat
    kind: Kind
    entry: int  # from 1: the entry that convicts, which for an unproved lie is the reveal
    finding: str  # who did what, in a sentence that leaves the turn to `turn`
    turn: int | None  # the turn of the lie or illegal shot
    squares: tuple[Square, ...]  # where on the offender's grid the lie was told
    # That turn as it was signed, even if it convicted at once and so is not in the battle.
    shooter: Seat | None = None
    salvo: Salvo = ()  # an illegal one may be empty, repeat a square or leave the grid
    claim: Answer | None = None  # None for an illegal shot, or an answer that means nothing

    @property
    def message(self) -> str:
        """The finding, after the number of its turn if it has one."""
        return with_turn(self.turn, self.finding)


def with_turn(turn: int | None, finding: str) -> str:
    return f"Turn {turn}: {finding}" if turn else finding
