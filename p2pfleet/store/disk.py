"""Every write that a match depends on. Each is on the disk, synced, when it returns."""

import errno
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from p2pfleet.store.disk_errors import RESUME_HINT, UNSUPPORTED, retrying, saving

_LOCK_WAIT = 30  # seconds; the holder has only one small file to write


class Disk:
    """New files are readable by their owner only, and appear whole or not at all."""

    def write(self, path: Path, data: bytes, then: str = RESUME_HINT) -> None:
        """Write a whole file. If that fails, `then` ends the advice by saying how to go on."""
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
        with saving(path, then=then):
            _make_folder(path.parent)
            replace_whole(path, data, draft, 0o600)

    def write_once(
        self, path: Path, data: bytes, write: Callable[[Path, bytes], None] | None = None
    ) -> None:
        """Write a file only if there is none, even one that another process has only just made.

        A hard link would need no lock, but FAT and Android have none.
        """
        from p2pfleet.store.locks import Lock  # slow to load, and the menu does without it

        with saving(path):
            _make_folder(path.parent)
        lock = Lock(path.with_name(f".{path.name}-lock"), _LOCK_WAIT)
        try:
            if not os.path.lexists(path):
                (write or self.write)(path, data)
        finally:
            lock.release(delete=os.path.lexists(path))

    def append(self, path: Path, data: bytes) -> None:
        with saving(path):
            self.extend(path, path.stat().st_size, data, sync=True)

    def extend(self, path: Path, size: int, data: bytes, *, sync: bool) -> None:
        """Write after the first `size` bytes. Raises `OSError`, and then the file is as it was."""
        with retrying(lambda: path.open("r+b", buffering=0)) as file:
            file.seek(size)
            try:
                while data:
                    data = data[file.write(data) :]
                if sync:
                    _sync(file.fileno())
            except OSError:
                file.truncate(size)  # leave a record that still verifies
                raise

    def cut(self, path: Path, size: int) -> None:
        with saving(path), retrying(lambda: path.open("r+b")) as file:
            retrying(lambda: file.truncate(size))
            _sync(file.fileno())

    def rename(self, old: Path, new: Path) -> None:
        with saving(new):
            retrying(lambda: old.replace(new))
            _sync_folder(new.parent)

    def remove(self, path: Path) -> None:
        """Delete a file if that is possible. No match depends on a file being gone."""
        _remove(path)

    def make_folder(self, folder: Path) -> None:
        with saving(folder):
            _make_folder(folder)


def replace_whole(path: Path, data: bytes, draft: Path, mode: int) -> None:
    """Replace a file in one step, by writing the new file `draft` and renaming it.

    If it raises `OSError`, the file at `path` is as it was.
    """
    try:
        # Not `tempfile`, which on Windows tries for ever in a folder it may not write to.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            _sync(file.fileno())
        retrying(lambda: draft.replace(path))
    except BaseException:
        _remove(draft)
        raise
    _sync_folder(path.parent)


def _remove(path: Path) -> None:
    with suppress(OSError):
        retrying(path.unlink)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        if folder.parent != folder:  # a missing drive is its own parent
            _make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(folder.parent)


def _sync(descriptor: int) -> None:
    """Force a file's data onto the disk, as far as the file system can.

    Network and FUSE file systems lack one of the calls, or both.
    """
    if sys.platform == "darwin":
        import fcntl

        with _if_supported():
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # there, fsync stops at the drive's cache
            return
    with _if_supported():
        os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    """Force a folder's entries onto the disk, so that a new file's name survives a power cut.

    It does nothing on Windows, which cannot open a folder.
    """
    if sys.platform != "win32":
        with _if_supported(errno.EACCES, errno.EBADF):  # nor can some shared drives
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                _sync(descriptor)
            finally:
                os.close(descriptor)


@contextmanager
def _if_supported(*other_refusals: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (*UNSUPPORTED, *other_refusals):
            raise
