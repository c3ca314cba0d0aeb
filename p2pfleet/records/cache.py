"""Summaries of a data folder's records, kept between runs. The cache only saves time."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.records.summary import Summary
from p2pfleet.store.folder import Store

_FILE = "history-2.cache"  # the number changes whenever what is derived does
_SAVE_EVERY = 100  # summaries, so that an interrupted first listing is not wasted

_Stamp = tuple[int, int, int]  # a file's size, and when it was last written and last changed
_Saved = dict[str, tuple[_Stamp, Summary]]


class Cache:
    """The records as they stood when this was made. Two writers can lose only each other's time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stamps: dict[str, _Stamp] = {}
        for path in store.record_files():
            with suppress(OSError):
                stat = path.stat() if path.exists() else path.lstat()
                self._stamps[path.name] = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        self._known = {
            file: summary
            for file, (stamp, summary) in self._load().items()
            if self._stamps.get(file) == stamp and not summary.unread
        }

    def get(self, file: str) -> Summary | None:
        return self._known.get(file)

    def summaries(self) -> list[Summary]:
        return list(self._known.values())

    def stale(self) -> list[Path]:
        """The records that have no summary, the latest first."""
        files = sorted(self._stamps.keys() - self._known.keys(), key=self._saved, reverse=True)
        return [self._store.records / file for file in files]

    def add(self, summaries: Iterable[Summary]) -> None:
        count = 0
        try:
            for count, summary in enumerate(summaries, 1):
                if summary.file in self._stamps:
                    self._known[summary.file] = self.dated(summary)
                if count % _SAVE_EVERY == 0:
                    self._save()
        finally:
            if count % _SAVE_EVERY:
                self._save()

    def dated(self, summary: Summary) -> Summary:
        saved = self._saved(summary.file)
        return replace(summary, saved=saved, time=summary.time if summary.match else int(saved))

    def _saved(self, file: str) -> float:
        return self._stamps[file][1] / 1e9

    def _load(self) -> _Saved:
        try:
            return msgspec.msgpack.decode((self._store.home / _FILE).read_bytes(), type=_Saved)
        except (OSError, ValueError, msgspec.MsgspecError):
            return {}

    def _save(self) -> None:
        saved = {file: (self._stamps[file], summary) for file, summary in self._known.items()}
        with suppress(Failure, UnicodeError):  # without a cache the next listing is only slower
            self._store.disk.write(self._store.home / _FILE, msgspec.msgpack.encode(saved))
