"""Keeps what has been worked out from records, so that no command audits a match twice.

A summary is kept under the hashes of the copies that it came from, wherever their files lie. The
cache only saves time: if it is missing, damaged or cannot be written, the results are the same.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec.msgpack import decode, encode

from p2pfleet.failure import Failure
from p2pfleet.records.copies import MANY, by_match, judge, match_of
from p2pfleet.records.inputs import GivenRecord, Source, Wrapping, read
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.store.disk import Disk
from p2pfleet.system.pool import on_all_cores
from p2pfleet.system.progress import Tracker, untracked
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable

_FILE = "summaries-2.cache"  # the number changes whenever what is derived does
_SAVE_EVERY = 1.0  # seconds, so that an interrupted first listing is not wasted
_LOCK_WAIT = 1.0  # seconds


@dataclass(frozen=True, slots=True)
class Unaudited:
    """A record that has been sorted to its match, and not yet audited."""

    source: Source
    digest: bytes
    match: bytes | None
    saved: float = 0  # when its file was last written, by this machine's clock

    @property
    def file(self) -> str:
        return self.source.file if isinstance(self.source, GivenRecord) else str(self.source)


@dataclass(frozen=True, slots=True)
class Copy:
    file: str
    summary: Summary
    saved: float = 0


@dataclass(frozen=True, slots=True)
class MatchCopies:
    counts: Copy  # the one that tells what the match comes to
    copies: list[Copy]


_Stamp = tuple[int, int, int]  # a file's size, and when it was last written and last changed
_File = tuple[_Stamp, bytes, bytes | None]  # with its digest and its match
_Summaries = tuple[bytes, dict[bytes, Summary]]  # the digest that counts, and each copy's summary


class Cache:
    """For one thread. Close it to save what was put.

    Whoever looks at the same records again and again gives the `last` cache that it closed, and
    what that one used is not read from the database a second time.
    """

    def __init__(self, home: Path, last: "Cache | None" = None) -> None:
        self._path = home / _FILE
        self._unsaved: dict[bytes, bytes] = {}
        # What this one has used, and what the last one did.
        self._files: dict[Path, _File] = {}
        self._summaries: dict[bytes, _Summaries] = {}
        self._last_files = last._files if last else {}
        self._last_summaries = last._summaries if last else {}
        self._saved_at = time.monotonic()
        self._database = self._open() if os.path.lexists(self._path) else None

    def get(self, key: bytes, kind: Any) -> Any:
        """A value of that type, or None."""
        with suppress(sqlite3.Error, msgspec.MsgspecError, TypeError, UnicodeError):
            if key in self._unsaved:
                return decode(self._unsaved[key], type=kind)
            query = "SELECT value, checksum FROM facts WHERE key = ?"
            if self._database and (row := self._database.execute(query, [key]).fetchone()):
                return decode(row[0], type=kind) if row[1] == _checksum(key, row[0]) else None
        return None

    def put(self, key: bytes, value: object) -> None:
        self._unsaved[key] = encode(value)
        if time.monotonic() > self._saved_at + _SAVE_EVERY:
            self._save()

    def close(self) -> None:
        self._save()
        if self._database:
            self._database.close()

    def identify(self, source: Source) -> Unaudited:
        """Reads a file only if it has changed. Raises `Failure` if it cannot."""
        if isinstance(source, GivenRecord):
            return Unaudited(source, _digest(source), match_of(source.record))
        try:
            stat = source.stat()
        except OSError as error:
            raise Failure(f"Cannot read {source}: {error.strerror}.", "Check the path.") from error
        key = b"file " + os.fsencode(source.absolute())
        stamp = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        known: _File | None = self._last_files.get(source) or self.get(key, _File)
        if known is None or known[0] != stamp:
            given = read(source)
            if not source.is_file():  # a pipe, which cannot be read again
                return self.identify(given)
            self.put(key, known := (stamp, _digest(given), match_of(given.record)))
        self._files[source] = known
        return Unaudited(source, known[1], known[2], stat.st_mtime)

    def known(self, group: Sequence[Unaudited]) -> MatchCopies | None:
        """What these copies of one match come to, if that has been worked out."""
        key = _key(one.digest for one in group)
        in_memory = self._summaries.get(key) or self._last_summaries.get(key)
        if (found := in_memory or self.get(key, _Summaries)) is None:
            return None
        self._summaries[key] = found
        return _match_copies(group, found, [one.digest for one in group])

    def work_out(
        self, groups: Sequence[Sequence[Unaudited]], track: Tracker = untracked
    ) -> Iterator[MatchCopies]:
        """Audit these matches, on all cores if they are many."""
        sources = ([one.source for one in group] for group in groups)
        long = sum(bool(group[0].match) for group in groups) > MANY
        results = track(
            on_all_cores(_summarise, sources, long=long), len(groups), "Checking new records"
        )
        for group, (digests, found) in zip(groups, results, strict=True):
            if not any(summary.unreadable for summary in found[1].values()):
                self.put(_key(digests), found)
            yield _match_copies(group, found, digests)

    def matches(
        self, records: Iterable[Unaudited], track: Tracker = untracked
    ) -> list[MatchCopies]:
        known, unknown = self.partition(records)
        return [*known, *self.work_out(unknown, track)]

    def partition(
        self, records: Iterable[Unaudited]
    ) -> tuple[list[MatchCopies], list[list[Unaudited]]]:
        """The matches that are known, and the copies of each that is not, the latest first."""
        known, unknown = [], []
        for group in by_match(records, lambda one: one.match):
            if found := self.known(group):
                known.append(found)
            else:
                unknown.append(group)
        return known, sorted(unknown, key=lambda group: -max(one.saved for one in group))

    def remember(self, record: bytes, summary: Summary, *, lasting: bool = True) -> None:
        """Take a live referee's word for a record, so that it needs no audit."""
        digest = _digest(GivenRecord("", record))
        self._summaries[_key([digest])] = found = digest, {digest: summary}
        if lasting:
            self.put(_key([digest]), found)

    def _open(self) -> sqlite3.Connection | None:
        with suppress(sqlite3.Error):
            database = sqlite3.connect(self._path, _LOCK_WAIT)
            try:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("PRAGMA cache_size = 16")  # pages: a row is read only once
                database.execute(
                    "CREATE TABLE IF NOT EXISTS facts (key PRIMARY KEY, value, checksum)"
                )
            except sqlite3.Error as error:
                database.close()
                self._drop_if_damaged(error)
            else:
                return database
        return None

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        if self._unsaved and not self._database:
            with suppress(Failure):  # made here, so that only its owner can read it
                Disk().write_once(self._path, b"")
                self._database = self._open()
        if self._unsaved and self._database:
            try:
                with self._database as database:
                    rows = ((k, value, _checksum(k, value)) for k, value in self._unsaved.items())
                    database.executemany("REPLACE INTO facts VALUES (?, ?, ?)", rows)
            except sqlite3.Error as error:
                self._drop_if_damaged(error)
        self._unsaved.clear()

    def _drop_if_damaged(self, error: sqlite3.Error) -> None:
        if not isinstance(error, sqlite3.OperationalError):  # which is a lock, or a full disk
            Disk().remove(self._path)


def unreadable(file: str, failure: Failure) -> Copy:
    return Copy(file, Summary(Verdict.INVALID, printable(failure.sentence), unreadable=True))


def _digest(given: GivenRecord) -> bytes:
    """A page that has lost its record is told apart from an empty file."""
    lost = given.wrapping is Wrapping.PAGE and not match_of(given.record)
    return sha256(given.record).digest() + (b"page" if lost else b"")


def _checksum(key: bytes, value: bytes) -> int:
    """SQLite does not notice a changed byte."""
    return crc32(key + value)


def _key(digests: Iterable[bytes]) -> bytes:
    return b"match " + sha256(b" ".join(sorted(set(digests)))).digest()


def _summarise(sources: list[Source]) -> tuple[list[bytes], _Summaries]:
    """It may run in another process. The digests are of what it read, which may have changed."""
    try:
        copies = list(map(read, sources))
    except Failure as failure:
        return [b""] * len(sources), (b"", {b"": unreadable("", failure).summary})
    judged, digests = judge(copies), list(map(_digest, copies))
    summaries = dict(zip(digests, map(summarise, judged.audits), strict=True))
    return digests, (digests[judged.counts], summaries)


def _match_copies(
    group: Sequence[Unaudited], found: _Summaries, digests: Sequence[bytes]
) -> MatchCopies:
    counts, summaries = found
    copies = [
        Copy(one.file, summaries[digest], one.saved)
        for one, digest in zip(group, digests, strict=True)
    ]
    return MatchCopies(copies[digests.index(counts)], copies)
