"""What two seats say over their stream, and how they bring each other up to date.

Only the bytes inside `Signed` reach the record. The rest is safe to repeat on a new connection.
"""

from enum import StrEnum

from p2pfleet_protocol.encoding import Bytes32, Fields, Natural
from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.entries import Entry

MAX_CHAT = 200


class Sync(Fields, tag="sync", frozen=True):
    """The first message on every connection: how far the sender's chain goes."""

    count: Natural
    head: Bytes32


class Signed(Fields, tag="entry", frozen=True):
    entry: bytes


class Ready(Fields, tag="ready", frozen=True):
    """The guest's fleet is placed, though its commit must wait for the host's."""

    match: Bytes32


class Stored(Fields, tag="stored", frozen=True):
    """The sender has the whole of a finished match on disk."""

    head: Bytes32


class Rematch(Fields, tag="rematch", frozen=True):
    match: Bytes32


class Chat(Fields, tag="chat", frozen=True):
    id: Natural  # random, so that a line repeated after a reconnection is shown once
    text: str


class Parting(StrEnum):
    LEFT = "left"
    DECLINED = "declined"  # the guest will not play the offer


class Goodbye(Fields, tag="goodbye", frozen=True):
    reason: Parting


Message = Sync | Signed | Ready | Stored | Rematch | Chat | Goodbye


def lacking(chain: Chain, peer: Sync) -> list[Entry]:
    """The entries to send to a peer that stands where `peer` says."""
    if (number := chain.number(peer.head)) is not None:
        return chain.entries[number:]
    if len(chain) < OPENING:
        return list(chain.entries)  # it may still stand at the end of the match before
    if peer.count > len(chain) or peer.count < OPENING:
        return []  # it is ahead, or offers a rematch, and will send the rest
    return chain.entries[OPENING:]  # the chains have forked: its referee will find who did it
