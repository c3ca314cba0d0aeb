"""One seat's files for one match: its record, which only grows, and its secrets, kept apart."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.locks import Lock
from p2pfleet.store.records import SUFFIX, read_record, seat_of, stem_of
from p2pfleet.store.settings import LevelName
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, encode
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.record import audit, is_torn, record_of, sound_length
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.squares import Square

SECRETS_SUFFIX = ".secret"

_Port = Annotated[int, Meta(ge=1, le=65535)]


class Secrets(Fields, frozen=True):
    """What resuming needs besides the record. This is a stored format: see docs/storage.md."""

    version: Literal[1]
    seat: Seat
    pairing: Bytes32
    secret: Bytes32
    level: LevelName | None  # of the computer, in a match against it
    address: tuple[str, _Port] | None  # the host's own port, or where the guest last heard the host
    offer: bytes | None = None  # the host's, until a record exists to hold it
    berths: tuple[tuple[Square, ...], ...] | None = None
    resigning: bool = False  # asked for out of turn, and waiting for the turn


class NeverBegan(Failure):
    """The program stopped between saving a guest's secrets and its record. Nothing was sent."""


def read_saved(path: Path, records: Path) -> tuple[Secrets, Referee]:
    """A seat's secrets, and its match without any torn last entry."""
    hint = f"`p2pfleet resume {path.stem} --discard` gives the match up."
    damaged = Failure(f"The secrets in {path} are damaged.", hint)
    try:
        secrets: Secrets = decode(read_record(path), Secrets)
    except Malformed as error:
        raise damaged from error
    if secrets.seat is not seat_of(path) or not (secrets.level or secrets.address):
        raise damaged
    record = records / (path.stem + SUFFIX)
    if record.exists():
        data = read_record(record)
    elif secrets.offer:
        data = record_of([secrets.offer])
    else:
        raise (Failure if secrets.berths else NeverBegan)(f"The record {record} is missing.", hint)
    found = audit(data)
    whole = len(found.referee.chain) >= OPENING and is_torn(data[sound_length(found.referee) :])
    if found.damage and not whole:
        raise Failure(f"The record {record} is damaged, so going on would not be safe.", hint)
    if secrets.berths:
        try:
            check_fleet(found.referee.rules, Fleet(secrets.berths))
        except IllegalFleet as error:
            raise damaged from error
    return secrets, found.referee


class Journal:
    """Holds the seat's lock from creation until `close`."""

    def __init__(self, disk: Disk, live: Path, records: Path, stem: str, wait: float) -> None:
        self._disk, self._live, self._records = disk, live, records
        self._name(stem)
        self._wait = wait
        self._lock = self._take_lock(stem)
        self._forgotten = False

    def _name(self, stem: str) -> None:
        self.record = self._records / (stem + SUFFIX)
        self._secrets = self._live / (stem + SECRETS_SUFFIX)

    def load(self) -> tuple[Secrets, Referee]:
        secrets, referee = read_saved(self._secrets, self._records)
        if referee.chain.match:
            # Also syncs: an entry may have been written, and the process killed before its sync.
            self._disk.cut(self.record, sound_length(referee))
        return secrets, referee

    def save(self, secrets: Secrets) -> None:
        self._disk.write(self._secrets, encode(secrets))

    def begin(self, referee: Referee, seat: Seat) -> None:
        """Create the record from the offer and accept. A host's files now take the match's name."""
        assert referee.chain.match
        if (stem := stem_of(referee.chain.match, seat)) != self.record.stem:
            old_secrets, old_lock = self._secrets, self._lock
            self._lock = self._take_lock(stem)
            self._name(stem)
            try:
                self._disk.rename(old_secrets, self._secrets)
            finally:
                old_lock.release(delete=True)
        self._disk.write(self.record, record_of(entry.raw for entry in referee.chain.entries))

    def append(self, entry: bytes) -> None:
        self._disk.append(self.record, entry)

    def forget(self) -> None:
        """Delete the secrets, and any copy that an interrupted write left. The record stays."""
        for path in (self._secrets, *self._live.glob(f".{self._secrets.name}.*")):
            self._disk.remove(path)
        self._forgotten = True

    def close(self) -> None:
        self._lock.release(delete=self._forgotten)

    def _take_lock(self, stem: str) -> Lock:
        self._disk.make_folder(self._live)
        return Lock(self._live / f"{stem}.lock", self._wait)
