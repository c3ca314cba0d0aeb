"""What a person has asked for, as plain values. Light, so that a menu can load at once."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path

from p2pfleet.computer.levels import Level
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules


@dataclass(frozen=True, slots=True)
class HostPlan:
    rules: Rules
    first: Seat | None
    code: str | None  # None: open to anyone
    port: int | None = None
    clock: int | None = None  # seconds for a turn
    watchers: bool = False


@dataclass(frozen=True, slots=True)
class JoinPlan:
    addresses: tuple[tuple[str, int], ...] = ()  # of one host; none: look for games
    code: str | None = None
    name: str | None = None  # of a game, if there is one; if not, `addresses` has it as a machine
    game: bytes | None = None  # the id of a game that was found: no other may answer

    @property
    def chosen(self) -> bool:
        """Whether the plan says which game to join, so that nothing is left to look for."""
        return bool(self.addresses) and self.name is None


@dataclass(frozen=True, slots=True)
class PlayPlan:
    rules: Rules
    first: Seat | None
    level: Level
    clock: int | None = None


@dataclass(frozen=True, slots=True)
class FriendPlan:
    """Two people at this machine. The friend is the guest."""

    rules: Rules
    first: Seat | None
    friend: str
    clock: int | None = None
    hinted: frozenset[Seat] = frozenset()  # who gets hints, as a handicap
    phone: bool = False  # the friend plays on their phone, and not at the keyboard


HINTED = {
    "nobody": frozenset[Seat](),
    "host": frozenset({Seat.HOST}),
    "guest": frozenset({Seat.GUEST}),
    "both": frozenset(Seat),
}


@dataclass(frozen=True, slots=True)
class ResumePlan:
    match: str | None = None
    address: tuple[str, int] | None = None


TOURNAMENT_CLOCK = 30  # seconds, unless the organiser says otherwise


@dataclass(frozen=True, slots=True)
class TournamentPlan:
    """What is None is as the folder's tournament has it, or the default for a new one."""

    folder: Path
    rules: Rules | None = None
    clock: int | None = None
    rounds: int | None = None
    players: int | None = None  # it starts by itself when so many are here
    code: str | None = None
    open: bool = False
    port: int | None = None
    phones: bool = False  # they may enter; once they could, they always can


Plan = HostPlan | JoinPlan | PlayPlan | FriendPlan | ResumePlan


@dataclass(frozen=True, slots=True)
class Options:
    """The player options of the command line, and where things are."""

    home: Path
    name: str | None = None  # None: the player's own
    fleet: str | None = None
    auto: Level | None = None
    timeout: float | None = None
    bind: IPv4Address | IPv6Address | None = None
    bot: str | None = None  # a command
    move_time: float | None = None  # seconds for each of the bot's answers
    player: str | None = None  # whose key and history; None: the data folder's first player

    @property
    def unattended(self) -> bool:
        """Whether a program plays in the person's place."""
        return bool(self.auto or self.bot)
