"""One seat's files for one match: its record, and its secrets, kept apart."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.locks import Lock
from p2pfleet.store.records import SUFFIX, read_record, stem_of
from p2pfleet.store.secrets_file import NewerSecrets, SecretsFile, read_secrets
from p2pfleet.store.settings import SECRETS_SUFFIX
from p2pfleet_protocol.encoding import Malformed, encode
from p2pfleet_protocol.fairplay.record import audit, is_torn, record_in, record_of, sound_length
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet


class NeverBegan(Failure):
    """The program stopped between saving a guest's secrets and its record. Nothing was sent."""


@dataclass(frozen=True, slots=True)
class StoredMatch:
    file: SecretsFile
    audit: Audit  # of the record as far as it is whole
    torn: bool  # the record ends in an interrupted write


def read_stored(path: Path, records: Path) -> StoredMatch:
    """`path` is that of the secrets. Changes nothing."""
    hint = f"`p2pfleet resume {path.stem} --discard` gives the match up."
    damaged = Failure(f"The secrets in {path} are damaged.", hint)
    newer = Failure(f"Match {path.stem} was saved by a newer p2pfleet.", "Upgrade to resume it.")
    try:
        file = read_secrets(read_record(path))
    except Malformed as error:
        raise newer if isinstance(error, NewerSecrets) else damaged from error
    secrets, record = file.secrets, records / (path.stem + SUFFIX)
    if not path.stem.endswith(f"-{secrets.seat}") or not (file.opponent.local or file.address):
        raise damaged
    if record.exists():
        data = read_record(record)
    elif secrets.offer:
        data = record_of([secrets.offer])
    else:
        raise (Failure if secrets.berths else NeverBegan)(f"The record {record} is missing.", hint)
    audited = audit(data)
    if audited.newer:
        raise newer
    if audited.damage and not (audited.match and is_torn(data[sound_length(audited.referee) :])):
        raise Failure(f"The record {record} is damaged, so going on would not be safe.", hint)
    if secrets.berths:
        try:
            check_fleet(audited.rules, Fleet(secrets.berths))
        except IllegalFleet as error:
            raise damaged from error
    return StoredMatch(file, Audit(audited.referee), torn=bool(audited.damage))


class Journal:
    """Holds the seat's lock from creation until `close`."""

    def __init__(self, disk: Disk, live: Path, records: Path, stem: str, wait: float) -> None:
        self._disk, self._live, self._records = disk, live, records
        self._name(stem)
        self._wait = wait
        self._lock = self._take_lock(stem)
        self._written = bytearray()  # what the record file should hold
        self._forgotten = False

    def _name(self, stem: str) -> None:
        self.record = self._records / (stem + SUFFIX)
        self._secrets = self._live / (stem + SECRETS_SUFFIX)

    def load(self) -> StoredMatch:
        """Drops a torn last entry."""
        stored = read_stored(self._secrets, self._records)
        if stored.audit.match:
            self._written = bytearray(record_in(stored.audit))
            # Also syncs: an entry may have been written, and the process killed before its sync.
            self._disk.cut(self.record, len(self._written))
        return stored

    def complete(self, whole: Audit) -> None:
        """Take the rest of the match from another copy of its record."""
        self._written = bytearray(record := record_in(whole))
        self._disk.write(self.record, record)

    def save_secrets(self, file: SecretsFile) -> None:
        self._disk.write(self._secrets, encode(file))

    def save_record(self, match: bytes, seat: Seat, record: bytes) -> None:
        """A host's files, named by its offer so far, now take the match's name."""
        if (stem := stem_of(match, seat)) != self.record.stem:
            old_secrets, old_lock = self._secrets, self._lock
            self._lock = self._take_lock(stem)
            self._name(stem)
            try:
                self._disk.rename(old_secrets, self._secrets)
            finally:
                old_lock.release(delete=True)
        self._disk.write(self.record, record)
        self._written = bytearray(record)

    def append(self, entry: bytes) -> None:
        """If something has removed the file or put an older copy back, it is written anew."""
        if self._size() == len(self._written):
            self._disk.append(self.record, entry)
        else:
            self._disk.write(self.record, bytes(self._written) + entry)
        self._written += entry

    def forget(self) -> None:
        """Delete the secrets, and any copy that an interrupted write left. The record stays."""
        for path in (self._secrets, *self._live.glob(f".{self._secrets.name}.*")):
            self._disk.remove(path)
        self._forgotten = True

    def close(self) -> None:
        self._lock.release(delete=self._forgotten)

    def _size(self) -> int | None:
        with suppress(OSError):
            return self.record.stat().st_size
        return None

    def _take_lock(self, stem: str) -> Lock:
        self._disk.make_folder(self._live)
        return Lock(self._live / f"{stem}.lock", self._wait)
