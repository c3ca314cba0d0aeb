"""What happens around a match, and the view that is told of it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from p2pfleet.play.table import Table
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Hosting:
    rules: Rules
    code: str | None
    commands: tuple[str, ...]  # to type on the other machine: one for each address of this one


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True, slots=True)
class Seated:
    """A match has begun or been resumed. Later events are about this table."""

    table: Table
    resumed: bool


class Progress(Enum):
    """The table has changed in a way that needs no more data."""

    PROVING = auto()  # the fleet is chosen; on a large grid its proof takes a second or so
    PLACED = auto()
    CHECKING = auto()  # their commitment has come, and its proof takes as long
    OPPONENT_READY = auto()
    TOSSED = auto()
    FIRED = auto()
    RESIGNING = auto()
    TIME_UP = auto()  # the clock has run out, and the program decides for the player
    OVERDUE = auto()  # from now on `Wish.STOP_WAITING` works
    DECIDED = auto()  # a fleet is sunk or a seat has resigned; the reveals are to come
    FINISHED = auto()


@dataclass(frozen=True, slots=True)
class Answered:
    turn: Turn


class Contact(Enum):
    WAITING = auto()  # not connected yet
    CONNECTED = auto()
    UNHEARD = auto()  # their packets arrive, but ours do not reach them
    SILENT = auto()
    TURNED_AWAY = auto()  # something answers at their address, but it is not this match
    LEFT = auto()


@dataclass(frozen=True, slots=True)
class LinkStatus:
    contact: Contact
    seconds: int = 0  # how long the trouble has lasted
    milliseconds: int | None = None  # the round trip


@dataclass(frozen=True, slots=True)
class Chatted:
    by: Seat
    text: str


@dataclass(frozen=True, slots=True)
class RematchWishes:
    ours: bool
    theirs: bool


@dataclass(frozen=True, slots=True)
class Handover:
    """Two share the keyboard, and the next question to the player is for this seat."""

    seat: Seat


Event = (
    Handover
    | Hosting
    | Notice
    | Seated
    | Progress
    | Answered
    | LinkStatus
    | Chatted
    | RematchWishes
)


class View(Protocol):
    def show(self, event: Event) -> None: ...
