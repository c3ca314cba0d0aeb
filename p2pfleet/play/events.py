"""What a front end is given: the state that one seat may see, and the events that change it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Battle, Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.clock import Reading
from p2pfleet_protocol.session.effects import Answered as Answered
from p2pfleet_protocol.session.effects import Chatted as Chatted
from p2pfleet_protocol.session.effects import Progress as Progress
from p2pfleet_protocol.session.effects import RematchWishes as RematchWishes
from p2pfleet_protocol.tournament.countdown import Countdown
from p2pfleet_protocol.tournament.evidence import Discrepancy
from p2pfleet_protocol.tournament.log import Fact
from p2pfleet_protocol.tournament.state import Competitor, Tournament


class OpponentKind(Enum):
    NETWORK = auto()
    COMPUTER = auto()
    FRIEND = auto()  # at the same keyboard
    PHONE = auto()  # both seats are on this machine, and the guest plays theirs from a phone


@dataclass(slots=True)
class SeatState:
    """All that one seat may see of a match. The runner keeps it current; views only read it."""

    seat: Seat
    audit: Audit  # what the record says so far
    kind: OpponentKind = OpponentKind.NETWORK
    score: dict[Seat, int] = field(default_factory=lambda: dict.fromkeys(Seat, 0))
    record: Path | None = None
    fleet: Fleet | None = None
    opponent_ready: bool = False
    resigning: bool = False
    organiser: str | None = None  # who carries the match, in a tournament
    clock: Callable[[], Reading | None] = lambda: None  # None once nothing is awaited

    @property
    def remote(self) -> bool:
        return self.kind is OpponentKind.NETWORK

    @property
    def against_computer(self) -> bool:
        return self.kind is OpponentKind.COMPUTER

    @property
    def shared(self) -> bool:
        """Whether both players see this view, so that it may show no fleet and say no "you"."""
        return self.kind is OpponentKind.FRIEND

    @property
    def rules(self) -> Rules:
        return self.audit.rules

    @property
    def opponent(self) -> str:
        return self.audit.name(self.seat.other)

    @property
    def peer(self) -> str:
        """The name of whoever is at the other end of the link: the opponent, or an organiser."""
        return f"{self.organiser} (the organiser)" if self.organiser else self.opponent

    @property
    def battle(self) -> Battle:
        """The battle so far. Before the toss, it is one with no turns."""
        return self.audit.battle or Battle(self.rules, self.seat)

    def knowledge(self, shooter: Seat) -> Knowledge:
        return self.battle.knowledge[shooter]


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
    """Later events are about this state. It comes again if the seat gives way to its own copy."""

    state: SeatState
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


@dataclass(frozen=True, slots=True)
class Handover:
    """Two share the keyboard, and the next question to the player is for this seat."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class BetweenMatches:
    """The player is in a tournament, and is not playing. It comes again with each change."""

    tournament: Tournament
    player: Competitor
    news: tuple[Fact, ...]  # since the last time
    status: LinkStatus  # of the link to the organiser
    idle: bool = False  # the player is not paired until they send `Wish.BACK`
    countdown: Countdown | None = None  # its times are on `Machine.now`
    discrepancies: tuple[Discrepancy, ...] = ()  # all so far; new ones are added at the end


@dataclass(frozen=True, slots=True)
class OrganiserMissing:
    """A player has resumed their place, and its tournament does not answer. It may be over.

    The search goes on, until the player sends `Wish.LEAVE` or `Wish.DISCARD_PLACE`.
    """

    organiser: str


@dataclass(frozen=True, slots=True)
class PhoneStatus:
    """Whether the friend's phone has the page of its seat open."""

    friend: str
    present: bool
    address: str | None  # for the phone to scan, until one has
    new_code: Callable[[], None]  # takes the seat from the page that has it
    lacks_result: bool = False  # the sitting has ended, and waits only for the page to get it


Event = (
    BetweenMatches
    | Handover
    | Hosting
    | Notice
    | OrganiserMissing
    | PhoneStatus
    | Seated
    | Progress
    | Answered
    | LinkStatus
    | Chatted
    | RematchWishes
)


class View(Protocol):
    def show(self, event: Event) -> None: ...
