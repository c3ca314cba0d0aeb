"""The entries of one match, in order: who signed each, and what it follows.

What this module refuses is noise, which blames nobody. What it admits is attributable, and the
referee judges it.
"""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.bodies import Accept, Offer
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Entry, Unsound, read_entry
from p2pfleet_protocol.fairplay.keys import public_key
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.game.rules import check_rules

OPENING = 2
"""The offer and the accept. They bring the keys, and until both are in there is no match."""


class Chain:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.players: dict[Seat, Offer | Accept] = {}
        self._keys: dict[Seat, Ed25519PublicKey] = {}
        self._numbers = {NO_ENTRY: 0}

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def head(self) -> bytes:
        return self.entries[-1].hash if self.entries else NO_ENTRY

    @property
    def match(self) -> bytes | None:
        """The match id: the hash of the accept."""
        return self.entries[OPENING - 1].hash if len(self) >= OPENING else None

    def number(self, entry_hash: bytes) -> int | None:
        """Where an entry stands, from 1."""
        return self._numbers.get(entry_hash)

    def admit(self, raw: bytes) -> tuple[Entry, Entry | None]:
        """Append an entry, or raise `Unsound`. Also returns the entry whose place it claims."""
        entry = read_entry(raw)
        follows = self._numbers.get(entry.previous)
        if entry.hash in self._numbers:
            raise Unsound("repeats an earlier entry")
        if follows is None or follows < min(len(self), OPENING):
            raise Unsound("does not follow the entry before it")
        if len(self) < OPENING:
            self._introduce(entry)
        elif not entry.is_signed_by(self._keys[entry.seat]):
            raise Unsound("has a bad signature")
        rival = self.entries[follows] if follows < len(self) else None
        self.entries.append(entry)
        self._numbers[entry.hash] = len(self)
        return entry, rival

    def _introduce(self, entry: Entry) -> None:
        seat, expected = (Seat.GUEST, Accept) if self.entries else (Seat.HOST, Offer)
        what = expected.__name__.lower()
        try:
            player: Offer | Accept = decode(entry.body, expected)
            check_name(player.name)
            if isinstance(player, Offer):
                check_rules(player.rules.value())
        except Malformed as error:
            raise Unsound(f"is not an {what}") from error
        except GameError as error:
            raise Unsound(f"is not a legal {what}. {error}".removesuffix(".")) from error
        if entry.seat is not seat:
            raise Unsound(f"is an {what} from the wrong seat")
        if (key := public_key(player.key)) is None:
            raise Unsound("has a key that anyone can sign for")
        if not entry.is_signed_by(key):
            raise Unsound("has a bad signature")
        self.players[seat], self._keys[seat] = player, key
