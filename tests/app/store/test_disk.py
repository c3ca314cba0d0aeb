"""Disks that are busy, limited, full or missing."""

import errno
import os
import string
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.folder import Store
from tests.support.disks import on_sync
from tests.support.programs import WINDOWS, posix_only

windows_only = pytest.mark.skipif(not WINDOWS, reason="only Windows minds who has a file open")

# Each leaves b"ab" in the file, which held b"abc", or b"a" for `append`.
WRITES = {
    "write": lambda path: Disk().write(path, b"ab"),
    "rename": lambda path: Disk().rename(path.with_name("other"), path),
    "append": lambda path: Disk().append(path, b"b"),
    "cut": lambda path: Disk().cut(path, 2),
}


def failing(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.fixture
def path(home):
    home.mkdir()
    (home / "other").write_bytes(b"ab")
    (home / "file").write_bytes(b"abc")
    return home / "file"


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def scanner(monkeypatch, pauses):
    """Holds every file for so many seconds, as Windows would tell it."""

    def hold(seconds):
        monkeypatch.setattr("p2pfleet.store.disk_errors.sys", SimpleNamespace(platform="win32"))
        for name in ("open", "replace", "unlink"):
            real = getattr(Path, name)

            def held(*arguments, real=real, **options):
                call = failing(errno.EACCES) if sum(pauses) < seconds else real
                return call(*arguments, **options)

            monkeypatch.setattr(Path, name, held)

    return hold


@pytest.mark.parametrize("write", WRITES)
def test_a_write_waits_for_a_program_that_has_the_file_open(path, scanner, write):
    path.write_bytes(b"a" if write == "append" else b"abc")
    scanner(1.9)
    WRITES[write](path)
    assert path.read_bytes() == b"ab"


@pytest.mark.parametrize("write", WRITES)
def test_a_file_that_stays_open_is_named_as_the_cause(path, scanner, pauses, write):
    scanner(2.1)
    with pytest.raises(Failure, match="Another program has it open") as caught:
        WRITES[write](path)
    assert "space" not in str(caught.value)
    pauses.append(1)
    assert path.read_bytes() == b"abc"


@pytest.mark.parametrize(("seconds", "stays"), [(1.9, False), (2.1, True)])
def test_a_delete_waits_and_never_fails(path, scanner, seconds, stays):
    scanner(seconds)
    Disk().remove(path)
    assert path.exists() == stays


@windows_only
@pytest.mark.parametrize("change", [WRITES["write"], WRITES["rename"], Disk().remove])
def test_windows_itself_is_waited_for(path, monkeypatch, change):
    with path.open("rb") as reader:
        monkeypatch.setattr(time, "sleep", lambda _: reader.close())
        change(path)
        assert reader.closed
    assert not path.exists() or path.read_bytes() == b"ab"


def test_racing_programs_come_to_one_identity_with_no_hard_links(home, monkeypatch):
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    with ThreadPoolExecutor(4) as pool:
        keys = set(pool.map(lambda _: Store(home).identity().private_bytes_raw(), range(4)))
    assert keys == {(home / "identity.key").read_bytes()}


@pytest.mark.parametrize("number", [errno.EINVAL, errno.ENOTSUP, errno.ENOSYS])
def test_a_disk_that_cannot_sync_is_still_written(path, monkeypatch, number):
    monkeypatch.setattr(os, "fsync", failing(number))
    Disk().write(path, b"a")
    Disk().append(path, b"b")
    assert path.read_bytes() == b"ab"


@posix_only
@pytest.mark.parametrize("number", [errno.ENOTSUP, errno.ENOTTY, errno.EINVAL])
def test_a_mac_with_no_full_sync_does_an_ordinary_one(path, monkeypatch, number):
    monkeypatch.setattr("p2pfleet.store.disk.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(
        sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=failing(number))
    )
    monkeypatch.setattr(os, "fsync", (synced := []).append)
    Disk().append(path, b"d")
    assert len(synced) == 1


@pytest.mark.parametrize("write", ["write", "append"])
@pytest.mark.parametrize(
    ("number", "advice"),
    [
        (errno.ENOSPC, "Free some space"),
        (errno.EDQUOT, "Free some space"),
        (errno.EROFS, "Its drive is read-only"),
        (errno.EACCES, "writable"),
        (errno.ESTALE, "Its drive is not there"),
        (errno.EIO, "Check its drive"),
    ],
)
def test_a_failed_write_names_its_cause_and_changes_nothing(
    path, monkeypatch, write, number, advice
):
    on_sync(monkeypatch, failing(number))
    with pytest.raises(Failure, match=advice):
        WRITES[write](path)
    assert path.read_bytes() == b"abc"
    assert sorted(one.name for one in path.parent.iterdir()) == ["file", "other"]


def test_a_file_in_the_place_of_a_folder_is_named(path):
    for make in (Store(path).identity, Store(path / "a").check_writable):
        with pytest.raises(Failure) as caught:
            make()
        assert caught.value.hint.startswith(f"{path} is a file")
    with pytest.raises(Failure, match="is a file"):
        Disk().make_folder(path)


def test_a_record_that_was_deleted_is_said_to_be(path):
    path.unlink()
    with pytest.raises(Failure, match="moved or deleted"):
        Disk().append(path, b"a")


@posix_only
def test_a_drive_that_is_not_mounted_is_named(tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(tmp_path / "stick")
    with pytest.raises(Failure, match="Its drive is not there"):
        Store(tmp_path / "link" / "fleet").identity()
    monkeypatch.setattr(os, "mkdir", failing(errno.EACCES))  # as in /Volumes or /media
    with pytest.raises(Failure) as caught:
        Store(tmp_path / "stick" / "fleet").identity()
    assert f"There is no folder {tmp_path / 'stick'}. Connect its drive" in caught.value.hint


@pytest.mark.skipif(not WINDOWS, reason="only Windows has drive letters")
def test_a_missing_drive_letter_is_named():
    letter = next(one for one in string.ascii_uppercase[8:] if not os.path.lexists(f"{one}:/"))
    with pytest.raises(Failure, match="Its drive is not there"):
        Store(Path(f"{letter}:/fleet")).identity()
