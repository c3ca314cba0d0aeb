"""Reading record files, and finding the one that a person means."""

import os
import re
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet_protocol.fairplay.record import MAX_RECORD
from p2pfleet_protocol.game.battle import Seat

FOLDER, SUFFIX = "records", ".fleet"
ID_DIGITS = 16  # of a match id, in file names


def stem_of(match: bytes, seat: Seat) -> str:
    return f"{match.hex()[:ID_DIGITS]}-{seat}"


def seat_of(path: Path) -> Seat | None:
    """The seat whose copy a stored file is, by its name."""
    return next((seat for seat in Seat if path.stem.endswith(f"-{seat}")), None)


def read_record(path: Path) -> bytes:
    """At most one byte more than a record can hold, so that a huge file costs nothing."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_RECORD + 1)
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error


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
    return sorted((home / FOLDER).glob(f"*{SUFFIX}"))


def find_record(home: Path, text: str) -> Path:
    """A path, the start of a match id, or `last`."""
    if os.path.lexists(text):
        return Path(text)
    stored = stored_records(home)
    if text.strip().lower() == "last":
        if not stored:
            raise Failure("No match has been played yet.", "Try `p2pfleet play`.")
        return max(stored, key=lambda path: path.stat().st_mtime_ns)
    if copies := named_by(stored, text):
        return max(copies, key=lambda path: path.stat().st_size)
    raise Failure(
        f"There is no file or match called {text[:200]}.",
        "Give a path, the start of a match id from `p2pfleet history`, or `last`.",
    )
