"""Reads the small files that people may edit, such as the settings, within a limit."""

from pathlib import Path

from p2pfleet.store.disk_errors import retrying
from p2pfleet.system.text import encoding_of

MAX_BYTES = 1_000_000  # bytes: far more than the program ever writes to such a file


class TooLarge(ValueError):
    """A file is longer than `MAX_BYTES`."""


def read_small(path: Path) -> bytes:
    """Return a file's bytes. Raises `TooLarge` without reading past the limit, or `OSError`."""
    with retrying(lambda: path.open("rb")) as file:  # on Windows, not while it is being replaced
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLarge
    return data


def read_text(path: Path) -> str:
    """Return a small file's text. Raises `OSError`, `TooLarge` or `UnicodeError`."""
    data = read_small(path)
    return data.decode(encoding_of(data))
