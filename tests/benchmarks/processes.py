"""Measuring real processes. These read Linux's /proc."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

from tests.support.programs import COMMAND, PATIENCE

_REPORT_PEAK = (
    "import atexit, runpy, sys;"
    "atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read()));"
    "runpy.run_module('p2pfleet', run_name='__main__')"
)


def _peak(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def peak_mib(*arguments, code):
    command = [sys.executable, "-c", _REPORT_PEAK, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == code
    return _peak(done.stderr)


def cpu_seconds(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def cpu_seconds_in_all(pid):
    """Like `cpu_seconds`, to 10 ms, but with the threads and child processes that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


class OnTerminal:
    """A program on a pseudo-terminal."""

    def __init__(self, *arguments, command=COMMAND, size=(80, 24), home=None):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.started = self._heard = time.perf_counter()
        self.longest_silence = 0  # in seconds
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            **dict.fromkeys(["stdin", "stdout", "stderr"], slave),
            env=os.environ
            | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
            | ({"P2PFLEET_HOME": str(home)} if home else {}),
        )
        os.close(slave)
        self.output = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def read(self, seconds):
        if ready := select.select([self._master], [], [], seconds)[0]:
            self.output += os.read(self._master, 1 << 16).decode(errors="replace")
            self.longest_silence = max(self.longest_silence, time.perf_counter() - self._heard)
            self._heard = time.perf_counter()
        return ready

    def finish(self):
        """Read until the program closes its terminal, and return its exit code."""
        with suppress(OSError):
            while self.read(PATIENCE):
                pass
        return self.process.wait(PATIENCE)

    def expect(self, pattern):
        """Looks only at what came after the last match."""
        while not (match := re.search(pattern, self.output)):
            assert self.read(PATIENCE), self.output[-2000:]
        self.output = self.output[match.end() :]
        return match

    def settle(self, quiet=0.05):
        while self.read(quiet):
            pass

    def type(self, keys):
        os.write(self._master, keys.encode())

    @property
    def peak_mib(self):
        return _peak(Path(f"/proc/{self.process.pid}/status").read_text())
