"""Every datagram. Each class is a wire format: its tag, then its fields in order.

`Hello` and `Refusal` keep their form in every version, so that any two can tell that they differ.
"""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta

from p2pfleet_protocol.encoding import Fields, Malformed, Natural, decode

VERSION = 2
# A tournament's hub takes only callers that also know the second format of its log. It goes by this
# version, so that an older program tells its user to upgrade.
HUB_VERSION = 3
KNOWN_VERSIONS = VERSION, HUB_VERSION
MAX_DATAGRAM = 1100  # passes through VPNs that drop larger ones
TICKET_SIZE, COOKIE_SIZE, PADDING_SIZE, GAME_ID_SIZE = 8, 16, 32, 8
ANY_GAME = bytes(GAME_ID_SIZE)  # asked for by someone who has only an address

Address = tuple[str, int]
Datagram = tuple[bytes, Address]

Ticket = Annotated[bytes, Meta(min_length=TICKET_SIZE, max_length=TICKET_SIZE)]
"""Random, chosen by the caller. Replies repeat it, so only someone on the path can forge one."""
_Cookie = Annotated[bytes, Meta(min_length=COOKIE_SIZE, max_length=COOKIE_SIZE)]
_GameId = Annotated[bytes, Meta(min_length=GAME_ID_SIZE, max_length=GAME_ID_SIZE)]
_Spake = Annotated[bytes, Meta(min_length=33, max_length=33)]
_Noise = Annotated[bytes, Meta(min_length=48, max_length=48)]


class Step(IntEnum):
    """What can be asked of a host, by its tag."""

    HELLO = 0
    PAIR = 2
    KNOCK = 4
    WATCH = 8


class Reason(IntEnum):
    VERSION = 0
    FULL = 1
    WRONG_CODE = 2
    UNKNOWN = 3  # the host has no such exchange or pairing
    OTHER_GAME = 4
    WAIT = 5  # other guests' exchanges come first; to a watcher, the match has not begun
    NO_WATCHERS = 6


class Hello(Fields, tag=0, frozen=True):
    ticket: Ticket
    version: Natural
    padding: Annotated[bytes, Meta(min_length=PADDING_SIZE)]  # so that no reply is larger

    @classmethod
    def to(cls, game: bytes, ticket: bytes, *, watching: bool) -> "Hello":
        """Make a hello. Its newer fields go in the padding, which version 1 does not read."""
        said = game + bytes([watching, HUB_VERSION])
        return cls(ticket, VERSION, said.ljust(PADDING_SIZE, b"\0"))

    @property
    def game(self) -> bytes:
        return self.padding[:GAME_ID_SIZE]

    @property
    def watching(self) -> bool:
        return self.padding[GAME_ID_SIZE] == 1

    @property
    def hub_version(self) -> int:
        """The latest version of a hub that the caller can join. Older callers leave it at 0."""
        return self.padding[GAME_ID_SIZE + 1]


class Cookie(Fields, tag=1, frozen=True):
    ticket: Ticket
    cookie: _Cookie
    open: bool
    game: _GameId = ANY_GAME  # told to a watcher, and to the guests of a hub


class Pair(Fields, tag=2, frozen=True):
    ticket: Ticket
    cookie: _Cookie
    spake: _Spake
    game: _GameId = ANY_GAME


class Paired(Fields, tag=3, frozen=True):
    ticket: Ticket
    spake: _Spake


class Knock(Fields, tag=4, frozen=True):
    ticket: Ticket
    noise: _Noise


class Welcome(Fields, tag=5, frozen=True):
    ticket: Ticket
    noise: _Noise


class Transport(Fields, tag=6, frozen=True):
    ticket: Ticket
    counter: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    sealed: bytes


class Refusal(Fields, tag=7, frozen=True):
    ticket: Ticket
    step: Step
    reason: Reason
    version: Natural = VERSION


class Watch(Fields, tag=8, frozen=True):
    ticket: Ticket
    cookie: _Cookie
    noise: _Noise


Request = Hello | Pair | Knock | Watch
Packet = Request | Cookie | Paired | Welcome | Transport | Refusal
STEPS = {Hello: Step.HELLO, Pair: Step.PAIR, Knock: Step.KNOCK, Watch: Step.WATCH}


_TRANSPORT_START = b"\x94\x06\xc4\x08"  # an array of four, its tag, and the ticket's header


def transport_ticket(datagram: bytes) -> bytes | None:
    """Return the ticket of what looks like a `Transport`, at far less cost than reading it."""
    if not datagram.startswith(_TRANSPORT_START):
        return None
    return datagram[len(_TRANSPORT_START) : len(_TRANSPORT_START) + TICKET_SIZE]


def read_packet(datagram: bytes) -> Packet | None:
    """Return the packet in a datagram, or None if it is junk."""
    if len(datagram) > MAX_DATAGRAM:
        return None
    try:
        packet: Packet = decode(datagram, Packet)
    except Malformed:
        return None
    return packet
