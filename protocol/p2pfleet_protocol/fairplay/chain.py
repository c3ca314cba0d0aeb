"""The entries of one match, in order: who signed each, and what it follows.

What this module refuses is noise, which blames nobody. What it admits is attributable, and the
referee judges it.
"""

from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.bodies import Accept, Offer
from p2pfleet_protocol.fairplay.entries import (
    NO_ENTRY,
    Entry,
    Newer,
    Unsound,
    public_key,
    read_entry,
)
from p2pfleet_protocol.fairplay.formats import CURRENT, FORMATS, offered_version
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.game.rules import check_rules

OPENING = 2
"""The offer and the accept. They bring the keys, and until both are in there is no match."""


class Chain:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.format = CURRENT  # until the offer names one
        self.match: bytes | None = None  # its id: the hash of the accept
        self.players: dict[Seat, Offer | Accept] = {}
        self._keys: dict[Seat, Ed25519PublicKey] = {}
        self._numbers = {NO_ENTRY: 0}

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def head(self) -> bytes:
        return self.entries[-1].hash if self.entries else NO_ENTRY

    def number(self, entry_hash: bytes) -> int | None:
        """Return where an entry stands, counting from 1."""
        return self._numbers.get(entry_hash)

    def admit(self, raw: bytes, *, trusted: bool = False) -> tuple[Entry, Entry | None]:
        """Append an entry, or raise `Unsound`. Also returns the entry whose place it claims."""
        entry = read_entry(raw)
        claimed = self._place_of(entry)
        if len(self) < OPENING:
            self._introduce(entry)
        elif not trusted:
            self._check_signed(entry)
        if claimed and claimed.seat is entry.seat and not self.format.second_version_convicts:
            # A cheat gains nothing by one, and an honest seat signs one from any old backup.
            raise Unsound(f"is a second version of entry {self.number(claimed.hash)}")
        self.entries.append(entry)
        self._numbers[entry.hash] = len(self)
        if len(self) == OPENING:
            self.match = entry.hash
        return entry, claimed

    def upcoming(self, raw: bytes) -> Entry | None:
        """Return the entry if it is well signed and would come next. Changes nothing."""
        with suppress(Unsound):
            if self._place_of(entry := read_entry(raw)) is None and self.match:
                self._check_signed(entry)
                return entry
        return None

    def rival(self, raw: bytes) -> tuple[Entry, Entry] | None:
        """Return a well-signed second version with the first, or else None. Changes nothing."""
        try:
            entry = read_entry(raw)
            claimed = self._place_of(entry)
            if claimed is None or claimed.seat is not entry.seat:
                return None
            self._check_signed(entry)
        except Unsound:
            return None
        return entry, claimed

    def _place_of(self, entry: Entry) -> Entry | None:
        """Return the entry that stands where this one would, or None if this one comes next."""
        follows = self._numbers.get(entry.previous)
        if len(entry.raw) > self.format.max_entry:
            raise Unsound("is larger than any entry can be")
        if entry.hash in self._numbers:
            raise Unsound("repeats an earlier entry")
        if follows is None or follows < min(len(self), OPENING):
            raise Unsound("does not follow the entry before it")
        return self.entries[follows] if follows < len(self) else None

    def _check_signed(self, entry: Entry) -> None:
        if not entry.is_signed_by(self._keys[entry.seat]):
            raise Unsound("has a bad signature")

    def _introduce(self, entry: Entry) -> None:
        seat, what = (Seat.GUEST, "accept") if self.entries else (Seat.HOST, "offer")
        try:
            player: Offer | Accept = (
                decode(entry.body, Accept) if self.entries else _read_offer(entry)
            )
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
            raise Unsound("has a key that is not valid, or that anyone can sign for")
        if not entry.is_signed_by(key):
            raise Unsound("has a bad signature")
        self.players[seat], self._keys[seat] = player, key
        if isinstance(player, Offer):
            self.format = FORMATS[player.version]


def _read_offer(entry: Entry) -> Offer:
    version = offered_version(entry.body)
    if version is None:
        raise Malformed("no version")
    if version not in FORMATS:
        raise Newer(f"is an offer in format {version}, which needs a later release")
    offer = FORMATS[version].read(entry.body)
    assert isinstance(offer, Offer)
    return offer
