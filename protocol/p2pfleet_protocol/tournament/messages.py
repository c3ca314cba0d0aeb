"""What a player and the organiser say over their stream."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from p2pfleet_protocol.encoding import Bytes32, Fields, Natural, labelled
from p2pfleet_protocol.fairplay.entries import Signature


class Greeting(Fields, tag="greeting", frozen=True):
    """A player's first message on every connection. Release 0.3.0 neither sends nor reads it."""

    log_format: Natural  # the latest that the player's program can read


class Attention(Fields, tag="attention", frozen=True):
    """The player has left three turns in a row to the clock, or has now come back."""

    idle: bool


class Enter(Fields, tag="enter", frozen=True):
    """The player asks to be let in on this connection."""

    name: str
    key: Bytes32
    signature: Signature  # over `entry_form`
    person: bool  # not a program, and so wants a break between rounds
    head: Bytes32  # of the log as far as the player has it


def entry_form(link_secret: bytes, name: str) -> bytes:
    """Return what `Enter` signs. It names the link, so the signature is of no use on any other."""
    return labelled("enter", link_secret, name)


class Leave(Fields, tag="leave", frozen=True):
    """The player's program is closing, so nothing need wait for it."""


class Relayed(Fields, tag="match", frozen=True):
    """A message of an ordinary session, in either direction."""

    pairing: Natural
    message: bytes


class Logged(Fields, tag="log", frozen=True):
    position: Natural  # from 0
    entry: bytes


class Admitted(Fields, tag="admitted", frozen=True):
    """The player has now been sent the whole log so far."""


class Objection(StrEnum):
    FULL = "full"
    BAD_NAME = "bad-name"
    NAME_TAKEN = "name-taken"
    KEY_TAKEN = "key-taken"
    REMOVED = "removed"
    OVER = "over"


class NotAdmitted(Fields, tag="not-admitted", frozen=True):
    objection: Objection
    holder: str = ""  # the entrant who has that name or key


class PairingClosed(Fields, tag="closed", frozen=True):
    """The pairing is decided, and the player has been sent all of its match."""

    pairing: Natural


MAX_AWAITED = 32  # the most that an array holds


class Waiting(Fields, tag="waiting", frozen=True):
    """The countdown has begun or changed. With no players, it is over."""

    players: tuple[Natural, ...] = ()
    seconds: Annotated[int, Meta(ge=0, le=3600)] = 0
    held: bool = False  # by the organiser
    running: bool = False  # it is not held, and the tournament's time does not stand still


FromPlayer = Greeting | Attention | Enter | Relayed | Leave
FromOrganiser = Logged | Admitted | NotAdmitted | Relayed | PairingClosed | Waiting
