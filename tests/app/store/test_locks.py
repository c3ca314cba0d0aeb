"""A seat is kept to one program, also where the file system has no locks."""

import errno
import os
import sys

import pytest

from p2pfleet.store.locks import InUse, Lock
from tests.support.programs import Program, posix_only

HOLD = """
import os, pathlib, sys
from p2pfleet.store.locks import Lock
if number := int(sys.argv[2]):
    import fcntl
    def flock(*_):
        raise OSError(number, os.strerror(number))
    fcntl.flock = flock
lock = Lock(pathlib.Path(sys.argv[1]), 0)
print("held", flush=True)
sys.stdin.read()
"""


def refuse_flock(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", flock)


@posix_only
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EINVAL])
def test_a_lock_holds_with_no_flock_and_leaves_nothing(tmp_path, monkeypatch, recwarn, number):
    refuse_flock(monkeypatch, number)
    first = Lock(path := tmp_path / "00-host.lock", 0)
    with pytest.raises(InUse, match=r"If there is none.*00-host\.lock\.holder"):
        Lock(path, 0)
    first.release(delete=False)
    Lock(path, 0).release(delete=True)
    assert (list(tmp_path.iterdir()), recwarn.list) == ([], [])


@pytest.mark.parametrize("number", [0, pytest.param(errno.ENOLCK, marks=posix_only)])
def test_a_lock_ends_with_a_holder_that_is_killed(tmp_path, monkeypatch, number):
    if number:
        refuse_flock(monkeypatch, number)
    path = tmp_path / "00-host.lock"
    holder = Program(path, number, stdin=None, command=[sys.executable, "-c", HOLD])
    holder.expect("held")
    with pytest.raises(InUse, match="00-host is open in another"):
        Lock(path, 0)
    holder.kill()
    Lock(path, 0 if number else 10).release(delete=True)  # Windows takes its time to unlock
