"""The record of a match: a header, then the entries as signed. Any bytes get a verdict."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import msgpack

from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import MAX_ENTRY, Unsound, read_entry
from p2pfleet_protocol.fairplay.formats import CURRENT, FORMATS, offered_version
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.verdict import Audit

MAGIC = b"p2pfleet"
HEADER = MAGIC + bytes([CURRENT.version])
MAX_RECORD = CURRENT.max_record

_ENTRY_START = re.compile(rb"\x94(?:\xa4host|\xa5guest)\xc4\x20")


def record_of(entries: Iterable[bytes]) -> bytes:
    """Return the record of these entries. Its header names the format that the offer does."""
    raws = list(entries)
    version = _version_offered_in(raws[0]) if raws else None
    return b"".join([MAGIC, bytes([version or CURRENT.version]), *raws])


def record_in(audited: Audit) -> bytes:
    """Return the record that was judged, as far as it is sound."""
    return record_of(entry.raw for entry in audited.entries)


def _version_offered_in(raw: bytes) -> int | None:
    try:
        return offered_version(read_entry(raw).body)
    except Unsound:
        return None


def split_entries(record: bytes) -> Iterator[bytes]:
    """Yield each entry's bytes, unjudged. Raises `Unsound` where the framing breaks."""
    return split_values(record[len(HEADER) : MAX_RECORD])


def split_values(body: bytes) -> Iterator[bytes]:
    """Yield each of the msgpack values that lie end to end in at most `MAX_RECORD` bytes."""
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_RECORD)
    unpacker.feed(body)
    while (start := unpacker.tell()) < len(body):
        try:
            unpacker.skip()  # builds nothing, whatever sizes the bytes declare
        except msgpack.OutOfData as error:
            raise Unsound("is cut short") from error
        except ValueError as error:
            raise Unsound("is not in the form of an entry") from error
        yield body[start : unpacker.tell()]


def _version(record: bytes) -> int:
    """Return the format that a record's header names, or 0 for what is not a record."""
    return record[len(MAGIC)] if record.startswith(MAGIC) and len(record) > len(MAGIC) else 0


def header_fault(record: bytes) -> str | None:
    """Say why these bytes cannot be read as a record at all. Returns None if they can."""
    if not (version := _version(record)):
        return "This is not a p2pfleet record."
    if version > CURRENT.version:
        return (
            f"This record is newer than this release of p2pfleet: it has format {version}, "
            f"and this release reads up to format {CURRENT.version}. Upgrade p2pfleet to read it."
        )
    if len(record) > (limit := FORMATS[version].max_record):
        return f"This file is larger than any record can be ({limit // 2**20} MiB)."
    if len(record) == len(HEADER):
        return "This record holds no entries."
    return None


def audit(record: bytes, advance: Callable[[int], None] | None = None) -> Audit:
    """Judge a record. Whoever reads a file need read only `MAX_RECORD + 1` bytes of it.

    `advance` is given the size of each entry once it is judged. The work grows with that size.
    """
    referee, version = Referee(), _version(record)
    if fault := header_fault(record):
        return Audit(referee, fault, newer=version > CURRENT.version)
    try:
        for raw in split_entries(record):
            if not referee.chain and _version_offered_in(raw) not in (None, version):
                raise Unsound("is an offer in another format than the header names")
            referee.take(raw)
            if advance:
                advance(len(raw))
            if referee.violation:
                break  # what comes after a conviction cannot undo it
    except Unsound as error:
        return Audit(referee, f"This record is damaged: entry {len(referee.chain) + 1} {error}.")
    return Audit(referee)


def claimed_match(record: bytes) -> bytes | None:
    """Return the id that `audit` will find, if any. It is quick, since it checks no signature."""
    try:
        opening = list(islice(split_entries(record), OPENING))
        return read_entry(opening[-1]).hash if len(opening) == OPENING else None
    except Unsound:
        return None


def sound_length(referee: Referee) -> int:
    """Return how many bytes of a record the referee has taken."""
    return len(HEADER) + sum(len(entry.raw) for entry in referee.chain.entries)


def is_torn(tail: bytes) -> bool:
    """Whether what follows the last sound entry is one interrupted write: short, or partly zeros.

    Anything else is damage to entries that may have been sent, and a seat that dropped those could
    play their turns again.
    """
    later = (start.start() for start in _ENTRY_START.finditer(tail, 1))
    if len(tail) > MAX_ENTRY or any(_starts_whole(tail[at:]) for at in later):
        return False
    if tail.startswith(b"\0") or tail.endswith(b"\0\0") or bytes(16) in tail:
        return True
    try:
        next(split_entries(HEADER + tail), None)
    except Unsound as error:
        return isinstance(error.__cause__, msgpack.OutOfData)
    return False


def _starts_whole(data: bytes) -> bool:
    try:
        return bool(read_entry(next(split_entries(HEADER + data))))
    except Unsound:
        return False
