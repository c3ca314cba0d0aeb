"""What a session asks of its driver. Carry each list out in order, and stop if a store fails.

That order is what keeps a seat honest through a crash: nothing is sent or shown before it is
stored.
"""

from dataclasses import dataclass
from enum import Enum, auto

from msgspec.structs import replace

from p2pfleet_protocol.encoding import Bytes32, Fields
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules


class Secrets(Fields, frozen=True):
    """What a seat needs besides its record to resume. The match's secret derives from `seed`."""

    seat: Seat
    pairing: Bytes32  # shared with the opponent, and so a way to find them again
    secret: Bytes32 | None = None  # from a release that had no seed, and may have committed with it
    offer: bytes | None = None  # the host's, until a record exists to hold it
    berths: tuple[Berth, ...] | None = None
    resigning: bool = False  # the seat reveals at its next turn
    dropped: bytes = b""  # the hashes, end to end, of own entries that gave way to another version
    seed: Bytes32 | None = None  # never revealed; None only as an earlier release stored it

    def reseeded(self, seed: bytes) -> "Secrets":
        """An earlier release's secret is kept only if a fleet may be committed with it."""
        return replace(self, seed=seed, secret=self.secret if self.berths else None)

    def secret_for(self, fleet: Fleet, referee: Referee) -> bytes:
        """What the seat commits to this fleet with, and reveals at the end.

        An earlier release's secret may have been revealed by another copy of the seat. So it serves
        only to open a commit that the match already holds.
        """
        scope, made = referee.scope(self.seat), referee.commitments.get(self.seat)
        if self.secret and made and scope.fleet_hash(fleet, self.secret) == made.commit.fleet:
            return self.secret
        assert self.seed
        return scope.secret(fleet, self.seed)


@dataclass(frozen=True, slots=True)
class OpenJournal:
    """The stores that follow are for a new match."""

    id: bytes  # the match id; for a host, the hash of its offer until the record is saved
    seat: Seat


@dataclass(frozen=True, slots=True)
class SaveSecrets:
    secrets: Secrets


@dataclass(frozen=True, slots=True)
class SaveRecord:
    """Create the record, or replace it whole."""

    match: bytes
    record: bytes


@dataclass(frozen=True, slots=True)
class Append:
    entry: bytes


@dataclass(frozen=True, slots=True)
class DeleteSecrets:
    """Nothing is left to resume."""


Storing = OpenJournal | SaveSecrets | SaveRecord | Append | DeleteSecrets


@dataclass(frozen=True, slots=True)
class Send:
    message: bytes  # for the other session's `receive`


@dataclass(frozen=True, slots=True)
class PlaceFleet:
    """Answer with `Session.place`."""

    rules: Rules


@dataclass(frozen=True, slots=True)
class Shoot:
    """Answer with `Session.shoot`."""

    knowledge: Knowledge
    allowance: int


Question = PlaceFleet | Shoot


@dataclass(frozen=True, slots=True)
class Began:
    """Later events are about this match."""

    resumed: bool


class Progress(Enum):
    """The match has moved on in a way that needs no more data."""

    PROVING = auto()  # the fleet is chosen; on a large grid its proof takes a second or so
    PLACED = auto()
    CHECKING = auto()  # their commitment has come, and its proof takes as long
    OPPONENT_READY = auto()  # when they say so, and again when their commitment has passed
    TOSSED = auto()
    FIRED = auto()
    RESIGNING = auto()
    TIME_UP = auto()  # the clock has run out, and the program decides for the player
    OVERDUE = auto()  # the opponent is so late that waiting may stop
    DECIDED = auto()  # a fleet is sunk or a seat has resigned; the reveals are to come
    FINISHED = auto()


@dataclass(frozen=True, slots=True)
class Answered:
    turn: Turn


@dataclass(frozen=True, slots=True)
class Chatted:
    by: Seat
    text: str


@dataclass(frozen=True, slots=True)
class RematchWishes:
    ours: bool
    theirs: bool


class Incident(Enum):
    """Something out of the ordinary, which a player should be told."""

    GAVE_WAY = auto()  # to a move from another copy of this seat
    GAVE_WAY_AFTER_REVEAL = auto()  # the same, but the fleet is out, so the seat will resign
    PARTED = auto()  # the opponent holds another version of a move, and the seat cannot give way
    OFFER_DECLINED = auto()
    NAME_REFUSED = auto()  # a guest accepted under a name that this seat does not admit


class Cause(Enum):
    BAD_OFFER = auto()
    NEWER_OFFER = auto()
    GUEST_GONE = auto()  # before accepting an offer that was resumed from disk
    OTHER_FLEET = auto()  # the saved fleet does not open this seat's own commitment


@dataclass(frozen=True, slots=True)
class Stopped:
    """The session cannot go on, and has said goodbye."""

    cause: Cause
    detail: str = ""


Event = Began | Progress | Answered | Chatted | RematchWishes | Incident | Stopped
Effect = Storing | Send | Event | Question


def progress(referee: Referee, was: Phase) -> list[Progress | Answered]:
    """`was` is the phase before the referee took its last entry."""
    if referee.phase is Phase.OVER:
        return [Progress.FINISHED]
    if referee.battle is None or was is Phase.REVEAL:
        return []
    if was is Phase.TOSS:
        return [Progress.TOSSED]
    if referee.phase is Phase.ANSWER:
        return [Progress.FIRED]
    answered = [] if referee.resigned else [Answered(referee.battle.turns[-1])]
    return [*answered, Progress.DECIDED] if referee.victor else [*answered]
