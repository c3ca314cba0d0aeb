"""Where a person or the computer meets a match: a player decides, and a view shows events."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from protocol.fairplay.referee import Referee
from protocol.game.battle import Battle, Seat, Turn
from protocol.game.fleet import Fleet
from protocol.game.knowledge import Knowledge
from protocol.game.rules import Rules
from protocol.game.squares import Salvo


class Player(Protocol):
    """Asked only when a decision is due. The question is cancelled if the match moves on."""

    async def place(self, rules: Rules) -> Fleet: ...

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo: ...


class View(Protocol):
    def show(self, event: "Event") -> None: ...


@dataclass(slots=True)
class Table:
    """All that one seat may see of a match. The match keeps it current; views only read it."""

    seat: Seat
    referee: Referee
    against_computer: bool = False
    score: dict[Seat, int] = field(default_factory=lambda: dict.fromkeys(Seat, 0))
    record: Path | None = None
    fleet: Fleet | None = None
    opponent_ready: bool = False
    resigning: bool = False

    @property
    def rules(self) -> Rules:
        return self.referee.rules

    @property
    def opponent(self) -> str:
        return self.referee.name(self.seat.other)

    @property
    def battle(self) -> Battle:
        """Before the toss, one with no turns."""
        return self.referee.battle or Battle(self.rules, self.seat)

    def knowledge(self, shooter: Seat) -> Knowledge:
        return self.battle.knowledge[shooter]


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

    PLACED = auto()
    OPPONENT_READY = auto()
    TOSSED = auto()
    FIRED = auto()
    RESIGNING = auto()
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


Event = Hosting | Notice | Seated | Progress | Answered | LinkStatus | Chatted | RematchWishes


class Wish(Enum):
    RESIGN = auto()
    REMATCH = auto()
    LEAVE = auto()


@dataclass(frozen=True, slots=True)
class Say:
    text: str


class Controls:
    """What a player may do unasked, on its way to the match."""

    def __init__(self) -> None:
        self.pending: deque[Wish | Say] = deque()
        self.woken = asyncio.Event()  # set by whatever gives the runner something to do

    def send(self, intention: Wish | Say) -> None:
        self.pending.append(intention)
        self.woken.set()
