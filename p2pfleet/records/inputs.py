"""Records as people hand them over: as files, in a folder, by a pattern, piped, or in a report."""

import binascii
import io
import os
import re
import sys
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.records import SUFFIX, reading
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import MAGIC, MAX_RECORD, audit, split_entries
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.tournament.log import LOG_MAGIC

STDIN = "-"

_A_LOG = "This is a tournament's log, not a record. `p2pfleet standings` checks its folder."
_A_BOTS_LOG = (
    "This is a bot's log, not a record. To get one, run the command at the top of the .txt log, "
    "with `--records DIR` added."
)
_IN_A_BOTS_LOG = b'{"type":"place"'  # the first thing that a bot is sent
_MAX_PAGE = 4 * MAX_RECORD  # the largest report is under half of this
MOST_READ = MAX_RECORD + 1 + _MAX_PAGE  # bytes of a file. What follows them changes no verdict.
_PAGES = (".html", ".htm")
_IN_PAGE = re.compile(rb"""href=["']data:application/octet-stream;base64,([\w+/=\s]+)""")
# A report is known by the mark before its title. Up to 0.3.0 it had none, and this form of title.
_REPORT = re.compile(
    rb'<meta name="generator" content="p2pfleet report">'
    rb"|<title>[^<]* vs [^<]*: (?:fair|cheated|incomplete|invalid)</title>"
)
_DOCTYPE = b"<!doctype html>"
_HEAD = 1024  # bytes, which hold a page's title
_SIGNATURE = 64  # bytes; nothing shorter is an entry


class Wrapping(StrEnum):
    PAGE = "page"
    WHITE_SPACE = "white-space"


@dataclass(frozen=True, slots=True)
class File:
    """A file in memory, on its way to or from a front end."""

    name: str  # with slashes, if it was found in a folder
    data: bytes


@dataclass(frozen=True, slots=True)
class GivenRecord:
    file: str
    record: bytes
    wrapping: Wrapping | None = None  # what was taken off it

    @property
    def is_log(self) -> bool:
        """Whether this is a tournament's log, which begins as a record does."""
        return self.record.startswith(LOG_MAGIC)

    def audit(self, advance: Callable[[int], None] | None = None) -> Audit:
        audited = audit(self.record, advance)
        if self.is_log:
            return replace(audited, damage=_A_LOG, newer=False)
        if not self.record.startswith(MAGIC) and _IN_A_BOTS_LOG in self.record:
            return replace(audited, damage=_A_BOTS_LOG)
        if self.wrapping is Wrapping.PAGE and not audited.entries and not audited.newer:
            return replace(audited, damage="This report is damaged, or cut short.")
        return audited


Source = Path | GivenRecord
"""A file that is yet to be read, or a record that is in memory."""


def read(source: Source) -> GivenRecord:
    if isinstance(source, GivenRecord):
        return source
    with reading(source) as file:
        return _unwrapped(str(source), file)[0]


def read_bytes(name: str, data: bytes) -> list[GivenRecord]:
    """Return what is to be judged of a file that is in memory. A report may hold several copies."""
    return _unwrapped(name, io.BytesIO(data))


def held_in(source: Source) -> list[GivenRecord]:
    """Return every record, sound or not, that a file holds, whatever it is called."""
    if isinstance(source, GivenRecord):
        found = read_bytes(source.file, source.record)
    else:
        with reading(source) as file:
            found = _unwrapped(str(source), file)
    return [given for given in found if given.record.startswith(MAGIC)]


def longer_copies(record: bytes, folders: Iterable[Path]) -> Iterator[Path]:
    """Yield the record files right in those folders that begin with all of this record."""
    for folder in dict.fromkeys(folders):
        for path in folder.glob(f"*{SUFFIX}"):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size >= len(record):
                    with path.open("rb") as file:
                        start = file.read(min(len(record), _HEAD))  # enough to rule most out
                        if record.startswith(start):
                            start += file.read(len(record) - len(start))
                    if start == record:
                        yield path


def sources_at(text: str) -> list[Source | Failure] | None:
    """Return all that a path, a pattern or a dash names, or None if the text is none of these.

    A folder that cannot be read does not hide the others. Windows' shells expand neither `~` nor
    `*`, so that is done here.
    """
    if text == STDIN:
        if not sys.stdin or sys.stdin.isatty():
            raise Misuse("A dash means standard input, and nothing is piped in.", "Give a path.")
        return [*_unwrapped(STDIN, sys.stdin.buffer)]
    expanded = os.path.expanduser(text)  # noqa: PTH111 - Path's raises for an unknown user
    paths = [Path(name) for name in (text, expanded) if os.path.lexists(name)][:1]
    if not paths and not re.search(r"[*?[]", text):
        return None
    found: list[Source | Failure] = []
    for path in paths or _matching(expanded):
        is_folder = os.path.isdir(path)  # noqa: PTH112 - Path's can raise
        found += records_in(path) if is_folder else _in_page(path) or [path]
    if found:
        return list(dict.fromkeys(found))
    if paths:
        raise Failure(f"There is no record in {paths[0]}.", f"Records end in {SUFFIX}.")
    raise Failure(f"No file matches {text[:200]}.", "Check the path.")


def records_in(folder: Path) -> list[Source | Failure]:
    """Return a folder's records and reports, at any depth, but for the hidden ones macOS adds."""
    found: list[Source | Failure] = []

    def unreadable(error: OSError) -> None:
        found.append(Failure(f"Cannot read {error.filename}: {error.strerror}."))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file():
                found += [path] if path.suffix.lower() == SUFFIX else _in_page(path)
    return found


def _matching(pattern: str) -> list[Path]:
    """Return the paths that a pattern matches. As in a shell, `**` follows no link."""
    parts = Path(pattern).parts
    fixed = next(at for at, part in enumerate(parts) if re.search(r"[*?[]", part))
    base, rest = Path(*parts[:fixed]), parts[fixed:]
    rest = tuple(part if part == "**" else re.sub(r"\*+", "*", part) for part in rest)
    hidden_too = any(part.startswith(".") for part in rest)
    return sorted(
        path
        for path in base.glob(str(Path(*rest)))
        if hidden_too or not any(part.startswith(".") for part in path.relative_to(base).parts)
    )


def _in_page(path: Path) -> list[GivenRecord]:
    """Return the records in a report, or nothing if the file is no report."""
    if path.suffix.lower() in _PAGES:
        with suppress(Failure), reading(path) as file:
            return [given for given in _unwrapped(str(path), file) if given.wrapping]
    return []


def _unwrapped(name: str, file: BinaryIO) -> list[GivenRecord]:
    """Read a file's records, and take off what a page, a mail or an editor put around them.

    A report has several records if they part, and the first is the one that it shows.
    """
    data = file.read(MAX_RECORD + 1)
    if data.startswith(MAGIC):
        record = _without_white_space(data)
        return [GivenRecord(name, record, Wrapping.WHITE_SPACE if record != data else None)]
    head, page = data[:_HEAD], data + file.read(_MAX_PAGE)
    records = []
    for link in _IN_PAGE.findall(page) if b"<html" in head.lower() else ():
        with suppress(binascii.Error):
            records.append(b64decode(link)[: MAX_RECORD + 1])
    if records and b"</html>" in page.lower():
        return [GivenRecord(name, record, Wrapping.PAGE) for record in records]
    if records or _REPORT.search(head) or _ends_before_its_title(name, head):
        return [GivenRecord(name, b"", Wrapping.PAGE)]  # another record may have been cut off
    return [GivenRecord(name, head)]  # enough to be refused


def _ends_before_its_title(name: str, head: bytes) -> bool:
    start = head[: len(_DOCTYPE)]
    cut = len(head) < _HEAD and b"</title>" not in head and b"</html>" not in head
    return cut and name.lower().endswith(_PAGES) and _DOCTYPE.startswith(start)


def _without_white_space(data: bytes) -> bytes:
    """Return a record without any white space after its last entry.

    A signature can end in bytes that look like white space, so this goes by whole entries.
    """
    solid, end = len(data.rstrip()), len(MAGIC) + 1
    if solid < len(data) <= MAX_RECORD:
        with suppress(Unsound):
            for entry in split_entries(data):
                if len(entry) < _SIGNATURE:
                    break
                if (end := end + len(entry)) >= solid:
                    return data[:end]
    return data
