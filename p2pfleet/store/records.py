"""Where records are kept, what they are called, and reading one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from p2pfleet.failure import Failure
from p2pfleet.store.disk_errors import patiently
from p2pfleet_protocol.fairplay.record import MAX_RECORD
from p2pfleet_protocol.game.battle import Seat

FOLDER, SUFFIX = "records", ".fleet"
ID_DIGITS = 16  # of a match id, in file names


def stem_of(match: bytes, seat: Seat) -> str:
    return f"{match.hex()[:ID_DIGITS]}-{seat}"


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with patiently(lambda: path.open("rb")) as file:
            yield file
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error


def read_record(path: Path) -> bytes:
    """At most one byte more than a record can hold, so that a huge file costs nothing."""
    with reading(path) as file:
        return file.read(MAX_RECORD + 1)


def named_by(paths: list[Path], text: str) -> list[Path]:
    """The files whose match id starts with `text`, which may end in -host or -guest."""
    match = re.fullmatch(r"([0-9a-f]+)…?(-host|-guest)?", text.strip().lower())
    if not match:
        return []
    start, seat = match[1][:ID_DIGITS], match[2] or ""
    found = [path for path in paths if path.stem.startswith(start) and path.stem.endswith(seat)]
    if len(ids := sorted({path.stem[:ID_DIGITS] for path in found})) > 1:
        raise Failure(
            f"{len(ids)} matches start with {start}.",
            f"Give more of the id: {', '.join(ids[:5])}{', …' if len(ids) > 5 else '.'}",
        )
    return found


def stored_records(home: Path) -> list[Path]:
    """Not hidden files: on some disks macOS puts a `._NAME` beside each NAME."""
    return sorted((home / FOLDER).glob(f"[!.]*{SUFFIX}"))
