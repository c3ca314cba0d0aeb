"""The record of a match: a header, then the entries as signed. Any bytes get a verdict."""

from collections.abc import Iterable, Iterator
from itertools import islice

import msgpack

from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import MAX_ENTRY, Unsound, read_entry
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.verdict import Audit

MAGIC = b"p2pfleet"
HEADER = MAGIC + bytes([FORMAT_VERSION])
MAX_RECORD = 2**20  # the longest legal match, every square of 26x26 shot singly, is under 0.9 MB

_ARRAY_OF_FOUR = 0x94  # how an entry begins


def record_of(entries: Iterable[bytes]) -> bytes:
    return HEADER + b"".join(entries)


def split_entries(record: bytes) -> Iterator[bytes]:
    """Each entry's bytes, unjudged. Raises `Unsound` where the framing breaks."""
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_RECORD)
    body = record[len(HEADER) : MAX_RECORD]
    unpacker.feed(body)
    while (start := unpacker.tell()) < len(body):
        try:
            unpacker.skip()  # builds nothing, whatever sizes the bytes declare
        except msgpack.OutOfData as error:
            raise Unsound("is cut short") from error
        except ValueError as error:
            raise Unsound("is not in the form of an entry") from error
        yield body[start : unpacker.tell()]


def header_fault(record: bytes) -> str | None:
    """Why these bytes are not a record at all, if so."""
    if not record.startswith(MAGIC) or len(record) == len(MAGIC):
        return "This is not a p2pfleet record."
    if not record.startswith(HEADER):
        return (
            f"This record has format version {record[len(MAGIC)]}, "
            f"and this release of p2pfleet reads version {FORMAT_VERSION}."
        )
    if len(record) > MAX_RECORD:
        return f"This file is larger than any record can be ({MAX_RECORD // 2**20} MiB)."
    if record == HEADER:
        return "This record holds no entries."
    return None


def audit(record: bytes) -> Audit:
    """Judge a record. Whoever reads a file need read only `MAX_RECORD + 1` bytes of it."""
    referee = Referee()
    if fault := header_fault(record):
        return Audit(referee, fault)
    try:
        for raw in split_entries(record):
            referee.take(raw)
            if referee.violation:
                break  # what comes after a conviction cannot undo it
    except Unsound as error:
        return Audit(referee, f"This record is damaged: entry {len(referee.chain) + 1} {error}.")
    return Audit(referee)


def claimed_match(record: bytes) -> bytes | None:
    """The id that `audit` will find, if it finds one. Quick, since it checks no signature."""
    try:
        opening = list(islice(split_entries(record), OPENING))
        return read_entry(opening[-1]).hash if len(opening) == OPENING else None
    except Unsound:
        return None


def sound_length(referee: Referee) -> int:
    """How many bytes of a record the referee has taken."""
    return len(HEADER) + sum(len(entry.raw) for entry in referee.chain.entries)


def is_torn(tail: bytes) -> bool:
    """Whether what follows the last sound entry is one interrupted write: short, or partly zeros.

    Anything else is damage to entries that may have been sent. Dropping those would let an honest
    player sign a second version of one.
    """
    if len(tail) > MAX_ENTRY or any(_starts_whole(tail[at:]) for at in range(1, len(tail))):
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
        return data[0] == _ARRAY_OF_FOUR and bool(read_entry(next(split_entries(HEADER + data))))
    except Unsound:
        return False
