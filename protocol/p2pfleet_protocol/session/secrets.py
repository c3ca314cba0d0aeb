"""What a seat keeps to itself during a match. With the record, it is all that resuming needs."""

from p2pfleet_protocol.encoding import Bytes32, Fields
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Berth


class Secrets(Fields, frozen=True):
    seat: Seat
    pairing: Bytes32  # shared with the opponent, and so a way to find them again
    secret: Bytes32  # from which the match's salts derive
    offer: bytes | None = None  # the host's, until a record exists to hold it
    berths: tuple[Berth, ...] | None = None
    resigning: bool = False  # the seat reveals at its next turn
    dropped: bytes = b""  # the hashes, end to end, of own entries that gave way to another version
