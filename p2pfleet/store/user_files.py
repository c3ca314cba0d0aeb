"""Writing outside the data folder: whole or not at all, and with the permissions of any other file.

A file's troubles come as `OSError`, since only the command knows what to advise. `records.outputs`
adds the rule for what may be replaced.
"""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import replace_whole

_ORDINARY = 0o666  # less the user's umask


def write_file(path: Path, data: bytes) -> None:
    """A link is followed, and stays a link. A pipe or a device can only be written to."""
    if (descriptor := standard_stream(path)) is not None:
        sys.stdout.flush()
        with open(descriptor, "wb", closefd=False) as stream:  # opening it anew would empty it
            stream.write(data)
    elif is_stream(path):
        path.write_bytes(data)
    else:
        path = _replaceable(path)
        kept = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
        replace_whole(path, data, _draft_in(path.parent), _ORDINARY if kept is None else kept)
        if kept is not None:
            with suppress(OSError):  # the umask took some away; FAT has none to give
                path.chmod(kept)


def numbered(path: Path) -> Iterator[Path]:
    """NAME.x, NAME-2.x, NAME-3.x and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def write_new_file(path: Path, data: bytes) -> Path:
    """Replaces nothing: if that name is taken, a number is added to it."""
    for free in numbered(path):
        with suppress(FileExistsError):
            free.touch(_ORDINARY, exist_ok=False)
            break
    try:
        write_file(free, data)
    except BaseException:
        free.unlink()
        raise
    return free


def check_file(path: Path) -> None:
    """Raise now what `write_file` is sure to raise."""
    if not is_stream(path):
        _probe(_replaceable(path).parent)


def prepare_folder(folder: Path) -> None:
    """Make it if need be. Raises `Failure` now if nothing can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _probe(folder)
    except OSError as error:
        sentence = f"Cannot write in {folder}: {error.strerror}."
        raise Failure(sentence, "Give another folder.") from error


def _probe(folder: Path) -> None:
    """Only writing shows a full disk, or what Windows and network drives allow."""
    probe = _draft_in(folder)
    try:
        probe.write_bytes(b"p2pfleet")
    finally:
        with suppress(OSError):
            probe.unlink()


def is_stream(path: Path) -> bool:
    """Whether it is written to, and not replaced."""
    return standard_stream(path) is not None or (path.exists() and not path.is_file())


def standard_stream(path: Path) -> int | None:
    """The descriptor, if the path is another name for this program's output or error stream."""
    for descriptor in (1, 2):
        with suppress(OSError):
            named = path.stat()
            if named.st_ino and os.path.samestat(named, os.fstat(descriptor)):
                return descriptor
    return None


def _replaceable(path: Path) -> Path:
    """The file itself. Renaming would go over one that is read-only, so that is refused here."""
    with suppress(FileNotFoundError):
        path.stat()  # fails for links that lead round in a circle
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return Path(os.path.realpath(path))


def _draft_in(folder: Path) -> Path:
    return folder / f".p2pfleet-{secrets.token_hex(4)}"
