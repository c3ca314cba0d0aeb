"""What two seats say over their stream.

Only the bytes inside `Signed` reach the record. The rest is safe to repeat on a new connection.
"""

from contextlib import suppress
from enum import StrEnum

from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, Natural, decode, encode
from p2pfleet_protocol.fairplay.referee import Phase, Referee, SlowWork
from p2pfleet_protocol.session.effects import Send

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


def sending(message: Message) -> Send:
    return Send(encode(message))


def slow_work_for(referee: Referee, message: bytes) -> SlowWork | None:
    if referee.phase is Phase.COMMIT:
        with suppress(Malformed):
            if isinstance(read := decode(message, Message), Signed):
                return referee.slow_work(read.entry)
    return None
