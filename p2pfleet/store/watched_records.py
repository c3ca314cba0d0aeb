"""A folder in which a watcher keeps each record as it grows."""

from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.records import SUFFIX, read_record, short_id
from p2pfleet.store.user_files import numbered, prepare_folder, write_file
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit


class WatchedRecords:
    """Nothing in it is ever lost: a record that parts from the one there gets a file beside it.

    Raises `Failure` if the folder cannot be written, at first and in `keep`.
    """

    def __init__(self, folder: Path, disk: Disk) -> None:
        self.folder = folder
        self._disk = disk
        prepare_folder(folder)

    def keep(self, audit: Audit) -> Path:
        """Writes only what the file lacks. No move waits on it, so it is synced only at the end."""
        assert audit.match
        record, stem = record_in(audit), short_id(audit.match)
        try:
            for path in numbered(self.folder / (stem + SUFFIX)):
                there = read_record(path) if path.exists() else b""
                if there.startswith(record):  # an earlier run saw at least as much
                    break
                if not there:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    write_file(path, record)
                    break
                if record.startswith(there):
                    self._disk.extend(path, len(there), record[len(there) :], sync=audit.over)
                    break
        except OSError as error:
            raise Failure(f"Cannot write in {self.folder}: {error.strerror}.") from error
        return path
