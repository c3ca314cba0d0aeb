"""Records as people hand them over: by id, in a folder, by a pattern, piped, or in a report."""

import binascii
import glob
import os
import re
import sys
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.folder import Store
from p2pfleet.store.players import last_played
from p2pfleet.store.records import SUFFIX, named_by, reading, stored_records
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import MAGIC, MAX_RECORD, split_entries

STDIN = "-"

_MAX_PAGE = 4 * MAX_RECORD  # the largest report is under half of this
_PAGE_SUFFIXES = (".html", ".htm")
_IN_PAGE = re.compile(rb"""href=["']data:application/octet-stream;base64,([\w+/=\s]+)""")
_SIGNATURE = 64  # bytes; nothing shorter is an entry


class Wrapping(StrEnum):
    PAGE = "page"
    WHITE_SPACE = "white-space"


@dataclass(frozen=True, slots=True)
class GivenRecord:
    file: str
    record: bytes
    wrapping: Wrapping | None = None  # what was taken off it


def given_records(home: Path, text: str) -> Iterator[GivenRecord | Failure]:
    """All that one argument names. A file that cannot be read does not hide the others."""
    try:
        if text == STDIN:
            yield _piped()
            return
        paths = _paths(home, text)
    except Failure as failure:
        yield failure
        return
    for path in paths:
        yield from _folder(path) if os.path.isdir(path) else [_attempt(path)]  # noqa: PTH112


def open_record(path: Path) -> GivenRecord:
    with reading(path) as file:
        return _unwrapped(str(path), file)


def _paths(home: Path, text: str) -> list[Path]:
    """Windows' shells expand neither `~` nor `*`."""
    expanded = os.path.expanduser(text)  # noqa: PTH111 - Path's raises for an unknown user
    for name in (text, expanded):
        if os.path.lexists(name):
            return [Path(name)]
    if re.search(r"[*?[]", text):
        if found := sorted(glob.glob(expanded, recursive=True)):  # noqa: PTH207 - it may be absolute
            return list(map(Path, found))
        raise Failure(f"No file matches {text[:200]}.", "Check the path.")
    return [_stored(home, text)]


def _stored(home: Path, text: str) -> Path:
    if text.strip().lower() == "last":
        if last := last_played(Store(home)):
            return last
        raise Failure("No match has been played yet.", "Try `p2pfleet play`.")
    if copies := named_by(stored_records(home), text):
        return max(copies, key=lambda path: path.lstat().st_size)
    raise Failure(
        f"There is no file or match called {text[:200]}.",
        "Give a path, the start of a match id from `p2pfleet history`, or `last`.",
    )


def _folder(folder: Path) -> list[GivenRecord | Failure]:
    """Its records and reports, at any depth. Hidden files are not ours: macOS adds its own."""
    found: list[GivenRecord | Failure] = []

    def unreadable(error: OSError) -> None:
        found.append(Failure(f"Cannot read {error.filename}: {error.strerror}."))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            suffix = path.suffix.lower()
            if suffix in (SUFFIX, *_PAGE_SUFFIXES) and path.is_file():
                given = _attempt(path)
                if suffix == SUFFIX or (isinstance(given, GivenRecord) and given.wrapping):
                    found.append(given)
    return found or [Failure(f"There is no record in {folder}.", f"Records end in {SUFFIX}.")]


def _attempt(path: Path) -> GivenRecord | Failure:
    try:
        return open_record(path)
    except Failure as failure:
        return failure


def _piped() -> GivenRecord:
    if not sys.stdin or sys.stdin.isatty():
        raise Misuse("A dash means standard input, and nothing is piped in.", "Give a path.")
    return _unwrapped(STDIN, sys.stdin.buffer)


def _unwrapped(name: str, file: BinaryIO) -> GivenRecord:
    """The audit stays strict. What mail and editors put around a record comes off before it."""
    data = file.read(MAX_RECORD + 1)
    if data.startswith(MAGIC):
        record = _without_white_space(data)
        return GivenRecord(name, record, Wrapping.WHITE_SPACE if record != data else None)
    if b"<html" in data[:1024].lower() and (link := _IN_PAGE.search(data + file.read(_MAX_PAGE))):
        with suppress(binascii.Error):
            return GivenRecord(name, b64decode(link[1])[: MAX_RECORD + 1], Wrapping.PAGE)
    return GivenRecord(name, data[:1024])  # enough to be refused


def _without_white_space(data: bytes) -> bytes:
    """A signature can end in bytes that look like white space, so this goes by whole entries."""
    solid, end = len(data.rstrip()), len(MAGIC) + 1
    if solid < len(data) <= MAX_RECORD:
        with suppress(Unsound):
            for entry in split_entries(data):
                if len(entry) < _SIGNATURE:
                    break
                if (end := end + len(entry)) >= solid:
                    return data[:end]
    return data
