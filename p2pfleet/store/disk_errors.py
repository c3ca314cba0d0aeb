"""What a disk's refusal means: that it is worth asking again, or something to tell the player."""

# ruff: noqa: PTH110, PTH112 - on such a disk, Path's own questions raise

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from p2pfleet.failure import Failure

T = TypeVar("T")

# How file systems say that they have no such call. They do not agree.
UNSUPPORTED = {errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY}

_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.15, 0.2, *[0.25] * 6)  # two seconds in all
_DRIVE_GONE = {errno.ENODEV, errno.ENXIO, errno.ESTALE, errno.ENOTCONN, errno.EHOSTDOWN}
_OTHER_HOME = "or set P2PFLEET_HOME to another folder"
RESUME_HINT = "Nothing unsaved was sent, and `p2pfleet resume` continues any match that had begun."


def retrying(action: Callable[[], T]) -> T:
    """Wait out a virus scanner, an indexer or a backup, which opens each new file for a moment."""
    for pause in _PAUSES:
        try:
            return action()
        except OSError as error:
            if not _may_be_held(error):
                raise
        time.sleep(pause)
    return action()


@contextmanager
def saving(path: Path, elsewhere: str = _OTHER_HOME, then: str = RESUME_HINT) -> Iterator[None]:
    """Turn a disk's refusal into a sentence. The advice offers `elsewhere`, and ends in `then`."""
    try:
        yield
    except OSError as error:
        raise Failure(
            f"Cannot save to {path}: {str(error.strerror or error).rstrip('.')}.",
            f"{_advice(error, path, elsewhere)} {then}",
        ) from error


def _may_be_held(error: OSError) -> bool:
    """Windows reports a file that is open elsewhere just as it does one that is forbidden."""
    windows = sys.platform == "win32"
    return error.errno == errno.EBUSY or (windows and isinstance(error, PermissionError))


def _advice(error: OSError, path: Path, elsewhere: str) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Free some space."
    if error.errno == errno.EFBIG:
        return f"Raise the limit on the size of files, {elsewhere}."
    # The deepest part of the path that is there. A file in a folder's place may be the path itself.
    parts = [path, *path.parents] if isinstance(error, FileExistsError) else path.parents
    there = next((part for part in parts if os.path.lexists(part)), None)
    if there is None or error.errno in _DRIVE_GONE or not os.path.exists(there):
        return f"Its drive is not there. Connect it, {elsewhere}."
    if not os.path.isdir(there):
        return f"{there} is a file, where a folder should be. Move it away, {elsewhere}."
    if os.path.isdir(path):
        return "A folder is in the file's place. Move it away."
    if there != path.parent:
        missing = there / path.relative_to(there).parts[0]
        return f"There is no folder {missing}. Connect its drive or make it, {elsewhere}."
    if error.errno == errno.ENOENT:
        return "It was moved or deleted. Put it back."
    if _may_be_held(error):
        return (
            "Another program has it open, such as a virus scanner or a backup, or it is "
            "read-only. Close that program, or make it writable."
        )
    if error.errno == errno.EROFS:
        return f"Its drive is read-only. Make it writable, {elsewhere}."
    if isinstance(error, PermissionError):
        return f"Make it and its folder writable, {elsewhere}."
    return f"Check its drive, {elsewhere}."
