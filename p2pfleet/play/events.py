"""What happens around a match, and the view that is told of it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from p2pfleet.play.table import Table
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.effects import Answered as Answered
from p2pfleet_protocol.session.effects import Chatted as Chatted
from p2pfleet_protocol.session.effects import Progress as Progress
from p2pfleet_protocol.session.effects import RematchWishes as RematchWishes


@dataclass(frozen=True, slots=True)
class Hosting:
    rules: Rules
    code: str | None
    commands: tuple[str, ...]  # to type on the other machine: one for each address of this one
    clock: int | None = None
    watchers: bool = False


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True, slots=True)
class Seated:
    """Later events are about this table. It comes again if the seat gives way to its own copy."""

    table: Table
    resumed: bool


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
