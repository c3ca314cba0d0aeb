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

_FILE = "summaries-2.cache"  # the number changes whenever old rows could be misread
_SAVE_EVERY = 1.0  # seconds, so that an interrupted first listing is not wasted
_LOCK_WAIT = 1.0  # seconds


@dataclass(frozen=True, slots=True)
class Unaudited:
    """A record whose match is known, but which has not been audited yet."""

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
    counts: Copy  # the copy by which the match is judged
    copies: list[Copy]


_Stamp = tuple[int, int, int]  # a file's size, and when it was last written and last changed
_File = tuple[_Stamp, bytes, bytes | None]  # with its digest and its match
_Summaries = tuple[bytes, dict[bytes, Summary]]  # the digest that counts, and each copy's summary


class Cache:
    """A database of results in the data folder. Use it from one thread, and close it to save."""

    def __init__(self, home: Path) -> None:
        self._path = home / _FILE
        self._unsaved: dict[bytes, bytes] = {}
        self._in_play: dict[bytes, _Summaries] = {}  # not saved: the next move outdates them
        self._saved_at = time.monotonic()
        self._database: sqlite3.Connection | None = None
        if os.path.lexists(self._path):
            self._database = self._open()

    def get(self, key: bytes, kind: Any) -> Any:
        """Return the value stored under `key`, or None if there is no sound one of that type."""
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
        """Find a record's hash and match, reading its file only if it changed. Raises `Failure`."""
        if isinstance(source, GivenRecord):
            return Unaudited(source, _digest(source), match_of(source.record))
        try:
            stat = source.stat()
        except OSError as error:
            raise Failure(f"Cannot read {source}: {error.strerror}.", "Check the path.") from error
        key = b"file " + os.fsencode(source.absolute())
        stamp = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        known: _File | None = self.get(key, _File)
        if known is None or known[0] != stamp:
            given = read(source)
            if not source.is_file():  # a pipe, which cannot be read again
                return self.identify(given)
            self.put(key, known := (stamp, _digest(given), match_of(given.record)))
        return Unaudited(source, known[1], known[2], stat.st_mtime)

    def known(self, group: Sequence[Unaudited]) -> MatchCopies | None:
        """Return the cached summaries of these copies of one match, or None if there are none."""
        key = _key(one.digest for one in group)
        if (found := self._in_play.get(key) or self.get(key, _Summaries)) is None:
            return None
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
        """Split records into cached matches, and the copies of each other match, latest first."""
        known, unknown = [], []
        for group in by_match(records, lambda one: one.match):
            if found := self.known(group):
                known.append(found)
            else:
                unknown.append(group)
        return known, sorted(unknown, key=lambda group: -max(one.saved for one in group))

    def remember(self, record: bytes, summary: Summary, *, lasting: bool = True) -> None:
        """Store a summary that a live referee made, so that its record needs no audit.

        Unless it is `lasting`, it is forgotten when this cache is closed.
        """
        digest = _digest(GivenRecord("", record))
        key, found = _key([digest]), (digest, {digest: summary})
        if lasting:
            self.put(key, found)
        else:
            self._in_play[key] = found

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
            if self._database:  # Windows cannot delete a file that is open
                self._database.close()
            self._database = None
            Disk().remove(self._path)


def unreadable(file: str, failure: Failure) -> Copy:
    return Copy(file, Summary(Verdict.INVALID, printable(failure.sentence), unreadable=True))


def _digest(given: GivenRecord) -> bytes:
    """Hash a record. A report that has lost its record gets another hash than an empty file."""
    lost = given.wrapping is Wrapping.PAGE and not match_of(given.record)
    return sha256(given.record).digest() + (b"page" if lost else b"")


def _checksum(key: bytes, value: bytes) -> int:
    """Return a checksum of a row, since SQLite does not notice a changed byte."""
    return crc32(key + value)


def _key(digests: Iterable[bytes]) -> bytes:
    return b"match " + sha256(b" ".join(sorted(set(digests)))).digest()


def _summarise(sources: list[Source]) -> tuple[list[bytes], _Summaries]:
    """Audit the copies of one match, and return their hashes and summaries.

    It may run in another process. It hashes what it read, since a file may have changed meanwhile.
    """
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
