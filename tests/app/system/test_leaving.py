"""The program leaves when it is told to, and when nobody is left to tell it."""

import asyncio
import os
import re
import signal
import subprocess
import threading
import time
from contextlib import suppress

import pytest

from p2pfleet.cli.terminal import run
from p2pfleet.system.signals import on_signals
from tests.support.programs import COMMAND, PATIENCE, WINDOWS, Program, posix_only, wait_until


@pytest.mark.parametrize("name", ["SIGINT", "SIGBREAK" if WINDOWS else "SIGTERM"])
def test_a_signal_that_comes_to_another_thread_wakes_an_idle_loop(name):
    """That is how every Ctrl-C and Ctrl-Break comes on Windows."""

    async def idle():
        loop, left = asyncio.get_running_loop(), asyncio.Event()
        with on_signals(left.set):
            threading.Timer(0.05, signal.raise_signal, [getattr(signal, name)]).start()
            too_late = loop.time() + PATIENCE
            await asyncio.wait_for(left.wait(), PATIENCE + 1)
            return loop.time() < too_late

    assert run(idle())


@posix_only
@pytest.mark.parametrize("mode", [[], ["--plain"]], ids=["screen", "plain"])
def test_a_host_whose_terminal_ends_with_no_signal_says_goodbye_and_leaves(mode, home, tmp_path):
    import pty

    master, slave = pty.openpty()  # not its controlling terminal, so no SIGHUP comes
    copy = tmp_path / "copy.fleet"
    host = subprocess.Popen(
        [
            *COMMAND,
            "host",
            "--name",
            "Ann",
            "--open",
            "--port",
            "0",
            "--fleet",
            "random",
            "--record",
            copy,
            *mode,
        ],
        **dict.fromkeys(["stdin", "stdout", "stderr"], slave),
        env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"},
        start_new_session=True,
    )
    os.close(slave)
    os.set_blocking(master, False)
    shown = bytearray()

    def shows(pattern):
        with suppress(BlockingIOError):
            while more := os.read(master, 1 << 16):
                shown.extend(more)
        return re.search(pattern, shown.decode(errors="replace"))

    try:
        try:
            address = wait_until(lambda: shows(r"join (127\.0\.0\.1:\d+)\D"))[1]
            guest = Program("join", address, stdin=None)
            wait_until(lambda: not shows("$^") and "Place your fleet" in guest.out)
            wait_until(lambda: not shows("$^") and any(home.glob("records/*-host.fleet")))
            for _ in range(40):  # Ctrl-L, with nobody reading: the end comes in mid-drawing
                os.write(master, b"\x0c")
                time.sleep(0.05)
        finally:
            os.close(master)
        host.wait(PATIENCE)
    finally:
        host.kill()
    guest.expect(r"\bleft\b")
    assert (host.returncode, copy.exists(), (home / "crash.log").exists()) == (3, True, False)
