"""The lock that keeps a seat to one program."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from p2pfleet.failure import Failure
from p2pfleet.store.disk import saving


class InUse(Failure):
    pass


class Lock:
    """Held from creation until `release`. Raises `InUse` after `wait` seconds."""

    def __init__(self, path: Path, wait: float) -> None:
        self._path = path
        self._lock = FileLock(path, timeout=wait, mode=0o600, thread_local=False)
        with saving(path.parent):
            try:
                self._lock.acquire()
            except Timeout:
                raise InUse(
                    f"Match {path.stem} is open in another p2pfleet.", "Close that one first."
                ) from None

    def release(self, delete: bool) -> None:
        """Deleting a lock file is safe only once the secrets that it guarded are gone."""
        self._lock.release()
        if delete:
            with suppress(OSError):
                self._path.unlink()
