"""Where records are kept, what they are called, and reading one."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from p2pfleet.failure import Failure
from p2pfleet.store.disk_errors import retrying
from p2pfleet.store.settings import RECORDS
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import HEADER, MAX_RECORD, audit, split_entries
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat

T = TypeVar("T")

SUFFIX = ".fleet"
ID_DIGITS, LISTED_DIGITS = 16, 8  # of a match id: in file names, and in lists
_OPENING_BYTES = 8192  # more than the longest offer and accept


def short_id(match: bytes | None, digits: int = ID_DIGITS) -> str:
    """The start of a match id, as files and people name a match. An offer has none."""
    return (match or b"").hex()[:digits]


def stem_of(match: bytes, seat: Seat) -> str:
    return f"{short_id(match)}-{seat}"


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with retrying(lambda: path.open("rb")) as file:
            yield file
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error


def read_record(path: Path) -> bytes:
    """At most one byte more than a record can hold, so that a huge file costs nothing."""
    with reading(path) as file:
        return file.read(MAX_RECORD + 1)


def stored_records(home: Path) -> list[Path]:
    """Not hidden files: on some disks macOS puts a `._NAME` beside each NAME."""
    return sorted((home / RECORDS).glob(f"[!.]*{SUFFIX}"))


def named_by(ids: Mapping[T, str], text: str) -> list[T]:
    """Those whose id starts with `text`. Raises `Failure` if that could be several matches."""
    if not (typed := re.fullmatch(r"([0-9a-f]+)…?(-host|-guest)?", text.strip().lower())):
        return []
    start = typed[1][:ID_DIGITS]
    found = [one for one in ids if ids[one].startswith(start)]
    if len(meant := sorted({ids[one][:ID_DIGITS] for one in found})) > 1:
        raise Failure(
            f"{len(meant)} matches start with {start}.",
            f"Give more of the id: {', '.join(meant[:5])}{', …' if len(meant) > 5 else '.'}",
        )
    return found


def audit_opening(path: Path) -> Audit | None:
    """Who plays, and under what rules. Quick, since the offer and the accept hold no proof."""
    with suppress(Failure, Unsound):
        if path.is_file():
            with reading(path) as file:
                start = file.read(_OPENING_BYTES)
            entries = islice(split_entries(start), OPENING)
            return audit(start[: len(HEADER) + sum(map(len, entries))])
    return None
