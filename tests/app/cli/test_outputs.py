"""A user's file is written whole or not at all, and never over the only copy of a record."""

import errno
import os
import stat
import subprocess
import threading

import pytest

from p2pfleet.cli.playing import write_copy
from p2pfleet.records.outputs import keep_somewhere
from p2pfleet.store.disk import replace_whole
from p2pfleet_protocol.fairplay.record import audit
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.disks import on_sync
from tests.support.duel import GUEST, HOST
from tests.support.programs import COMMAND, posix_only
from tests.support.records import won_by

PLAY = ["play", "--grid", "4x4", "--ships", "2", "--auto", "easy", "--level", "easy"]
EVIDENCE = (VECTORS / "cheat-liar-wins.fleet").read_bytes()


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def fill_the_disk(monkeypatch):
    """Of all that lies in the given folder. A write shows it when it is synced."""

    def fill(folder):
        def full(_descriptor):
            raise OSError(errno.ENOSPC, "No space left on device")

        def writing(path, *others):
            with monkeypatch.context() as patch:
                if folder in path.parents:
                    on_sync(patch, full)
                replace_whole(path, *others)

        monkeypatch.setattr("p2pfleet.store.user_files.replace_whole", writing)

    return fill


def test_the_only_copy_of_a_record_is_refused_before_the_match(command, here, home):
    (path := here / "evidence.txt").write_bytes(EVIDENCE)
    ran = command(*PLAY, "--record", path)
    assert (ran.code, "only copy" in ran.err, path.read_bytes()) == (2, True, EVIDENCE)
    assert not list(home.glob("records/*"))


def test_a_script_may_use_one_name_again_but_not_that_of_the_data_folders_own(command, here, home):
    assert [command(*PLAY, "--record", "last.fleet").code for _ in range(2)] == [0, 0]
    kept = {path: path.read_bytes() for path in home.glob("records/*.fleet")}
    (here / "last.fleet").unlink()
    for path in [*kept, home / "identity.key"]:
        assert command(*PLAY, "--record", path).code == 2
    assert (len(kept), all(path.read_bytes() == data for path, data in kept.items())) == (2, True)


def test_a_report_is_replaced_only_while_its_record_is_somewhere_else(command, here):
    for name, data in (("a.fleet", EVIDENCE), ("b.fleet", won_by(HOST).record)):
        (here / name).write_bytes(data)
    assert [command("report", name, "-o", "page").code for name in ("b.fleet", "a.fleet")] == [0, 0]
    (here / "a.fleet").unlink()
    page = (here / "page").read_bytes()
    for over in (["standings", "b.fleet", "-o"], ["sheet", "-o"], ["report", "b.fleet", "-o"]):
        assert (command(*over, "page").code, (here / "page").read_bytes()) == (2, page)
    assert command(*PLAY, "--record", "page").code == 2
    marking = command("arena", "easy", "easy", "--csv", "page")
    assert (marking.code, marking.out) == (2, "")
    assert command("report", "page", "-o", "page").code == 0  # the new page holds it too


@pytest.mark.parametrize(
    ("arguments", "hint"), [(["sheet", "-o"], "Give -o another"), ([*PLAY, "--record"], "safe in")]
)
def test_on_a_full_disk_the_old_file_stands(command, here, fill_the_disk, arguments, hint):
    (path := here / "out").write_text("old")
    fill_the_disk(here)
    ran = command(*arguments, path)
    assert (ran.code, "No space" in ran.err, hint in ran.err) == (1, True, True)
    assert (list(here.iterdir()), path.read_text()) == ([path], "old")


def test_a_watchers_record_is_kept_where_there_is_room(here, home, tmp_path, fill_the_disk, capsys):
    def said(record):
        assert write_copy(home / "out.fleet", record, lambda: keep_somewhere(record)) == 1
        return capsys.readouterr().err.splitlines()[-1]

    home.mkdir()
    fill_the_disk(home)
    hint, (kept,) = said(EVIDENCE), here.iterdir()
    assert (hint, kept.read_bytes()) == (f"The record is safe in {kept}", EVIDENCE)
    fill_the_disk(tmp_path.parents[-1])
    assert said(won_by(GUEST).record) == "Nowhere else can take the record."


@posix_only
def test_a_file_has_ordinary_permissions_or_keeps_its_own_and_a_link_stays_one(command, here):
    (here / "ordinary").touch()
    (here / "link").symlink_to(target := here / ("long" * 63))
    assert command(*PLAY, "--record", "link").code == 0
    assert target.stat().st_mode == (here / "ordinary").stat().st_mode
    target.chmod(0o662)
    assert command(*PLAY, "--record", "link").code == 0
    assert ((here / "link").is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, 0o662)
    assert audit(target.read_bytes()).verdict == "fair"


@posix_only
@pytest.mark.parametrize("target", ["link", "missing/page.html"])
def test_a_link_that_leads_nowhere_is_refused_at_once(command, here, home, target):
    (here / "link").symlink_to(target)
    ran = command(*PLAY, "--record", "link")
    assert (ran.code, "Cannot write" in ran.err, home.exists()) == (2, True, False)


@posix_only
def test_a_pipe_and_standard_output_are_written_to_and_get_only_the_page(command, here):
    os.mkfifo(pipe := here / "pipe")
    read = []
    (reader := threading.Thread(target=lambda: read.append(pipe.read_bytes()), daemon=True)).start()
    assert command("sheet", "-o", pipe).code == 0
    reader.join()
    (log := here / "log").write_bytes(b"before\n")
    with log.open("ab") as output:
        subprocess.run([*COMMAND, "sheet", "-o", "/dev/stdout"], stdout=output, check=True)
    assert (pipe.is_fifo(), log.read_bytes()) == (True, b"before\n" + read[0])
    assert b"</html>" in read[0]
