"""The lock that keeps a seat to one program."""

import errno
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from p2pfleet.failure import Failure
from p2pfleet.store.disk_errors import UNSUPPORTED, saving

LOCK_WAIT = 0.2  # seconds; another program may be holding the lock just to look
_HOLDER = ".holder"


class InUse(Failure):
    pass


class Lock:
    """A lock that is held from creation until `release`. Raises `InUse` after `wait` seconds."""

    def __init__(self, path: Path, wait: float) -> None:
        self._path = path
        with saving(path):
            try:
                self._lock = _acquire(path, wait)
            except Timeout as timeout:
                hint = "Close that one first."
                if timeout.lock_file.endswith(_HOLDER):
                    hint += f" If there is none, on any machine, delete {timeout.lock_file}."
                raise InUse(f"Match {path.stem} is open in another p2pfleet.", hint) from None

    def release(self, delete: bool) -> None:
        """Release the lock and, with `delete`, remove its file.

        That is safe only once the secrets that it guarded are gone.
        """
        with suppress(OSError):  # its drive has gone, and the lock with it
            self._lock.release()
            if delete:
                self._path.unlink()


def _acquire(path: Path, wait: float) -> BaseFileLock:
    """Take the system's lock or, where the file system has none, a file that names its holder.

    Such a file outlives a holder that is killed. The next program on that machine breaks it.
    """
    lock: BaseFileLock = FileLock(path, wait, 0o600, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in (*UNSUPPORTED, errno.ENOLCK):
            raise
        lock = SoftFileLock(f"{path}{_HOLDER}", wait, 0o600, thread_local=False)
        lock.acquire()
    return lock
