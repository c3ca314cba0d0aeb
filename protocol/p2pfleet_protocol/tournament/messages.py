"""What a player and the organiser say over their stream."""

from enum import StrEnum

from p2pfleet_protocol.encoding import Bytes32, Fields, Natural, labelled
from p2pfleet_protocol.fairplay.entries import Signature


class Enter(Fields, tag="enter", frozen=True):
    """A player's first message on every connection."""

    name: str
    key: Bytes32
    signature: Signature  # over `entry_form`
    person: bool  # not a program, and so wants a break between rounds
    head: Bytes32  # of the log as far as the player has it


def entry_form(link_secret: bytes, name: str) -> bytes:
    """Names the link, so that the signature is of no use on any other."""
    return labelled("enter", link_secret, name)


class Leave(Fields, tag="leave", frozen=True):
    """The player's program is closing, so the next round need not wait for it."""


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


FromPlayer = Enter | Relayed | Leave
FromOrganiser = Logged | Admitted | NotAdmitted | Relayed | PairingClosed
