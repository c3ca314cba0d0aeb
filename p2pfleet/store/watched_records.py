"""A folder in which a watcher keeps each record as it grows."""

from itertools import count
from pathlib import Path

from p2pfleet.store.disk import Disk
from p2pfleet.store.records import SUFFIX, read_record, short_id
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit


class WatchedRecords:
    """Nothing in it is ever lost: a record that parts from the one there gets a file beside it."""

    def __init__(self, folder: Path, disk: Disk) -> None:
        self.folder = folder
        self._disk = disk
        disk.make_folder(folder)

    def keep(self, audit: Audit) -> Path:
        assert audit.match
        record, stem = record_in(audit), short_id(audit.match)
        for copy in count(1):
            path = self.folder / f"{stem}{f'-{copy}' if copy > 1 else ''}{SUFFIX}"
            there = read_record(path) if path.exists() else b""
            if there.startswith(record):  # an earlier run saw at least as much
                break
            if record.startswith(there):
                self._disk.write(path, record)
                break
        return path
