"""Every write that a match depends on. Each is on the disk, synced, when it returns."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from p2pfleet.failure import Failure


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a sentence."""
    try:
        yield
    except OSError as error:
        raise Failure(
            f"Cannot save to {path}: {error.strerror or error}.",
            "Nothing unsaved was sent. Free some space or make the folder writable; "
            "`p2pfleet resume` then continues any match that had begun.",
        ) from error


class Disk:
    """New files are readable by their owner only, and appear whole or not at all."""

    def write(self, path: Path, data: bytes) -> None:
        with self._draft(path, data) as draft:
            draft.replace(path)

    def write_once(self, path: Path, data: bytes) -> None:
        """Keep the file that is there, even if another process has only just made it."""
        with self._draft(path, data) as draft, suppress(FileExistsError):
            path.hardlink_to(draft)

    def append(self, path: Path, data: bytes) -> None:
        with saving(path), path.open("r+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            try:
                while data:
                    data = data[file.write(data) :]
                _sync(file.fileno())
            except OSError:
                file.truncate(size)  # leave a record that still verifies
                raise

    def cut(self, path: Path, size: int) -> None:
        with saving(path), path.open("r+b") as file:
            file.truncate(size)
            _sync(file.fileno())

    def rename(self, old: Path, new: Path) -> None:
        with saving(new):
            old.replace(new)
            _sync_folder(new.parent)

    def remove(self, path: Path) -> None:
        with saving(path):
            path.unlink(missing_ok=True)

    def make_folder(self, folder: Path) -> None:
        with saving(folder):
            if not folder.is_dir():
                self.make_folder(folder.parent)
                folder.mkdir(mode=0o700, exist_ok=True)
                _sync_folder(folder.parent)

    @contextmanager
    def _draft(self, path: Path, data: bytes) -> Iterator[Path]:
        self.make_folder(path.parent)
        with saving(path):
            descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(data)
                    file.flush()
                    _sync(descriptor)
                yield Path(name)
                _sync_folder(path.parent)
            finally:
                Path(name).unlink(missing_ok=True)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # there, fsync stops at the drive's cache
    else:
        os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is synced. Windows cannot open a folder."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)
