"""The real command, in real processes."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from tests.support.forking import Forked
from tests.support.records import json_of

COMMAND = [sys.executable, "-m", "p2pfleet"]
# Seconds before a test gives up. None depends on being quick, but an emulator needs longer.
PATIENCE = int(os.environ.get("P2PFLEET_TEST_PATIENCE", 60))
WINDOWS = sys.platform == "win32"

posix_only = pytest.mark.skipif(WINDOWS, reason="Windows has no such thing")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such a thing")


def command_with(name, value):
    """The command, with one of its limits on time raised so that a busy machine cannot pass it."""
    module, _, constant = name.rpartition(".")
    script = f"import {module} as m; m.{constant} = max(m.{constant}, {value})"
    return [sys.executable, "-c", f"{script}; import p2pfleet.__main__"]


# For a guest that must hear every host before it chooses.
LISTENING_LONGER = command_with("p2pfleet.start.finding.SETTLE", 5)


def require(available, reason):
    """Skip for want of a tool, except under `.ci/run`, which installs them all."""
    if not available:
        (pytest.fail if os.environ.get("P2PFLEET_TEST_EVERYTHING") else pytest.skip)(reason)


def require_program(name):
    require(path := shutil.which(name), f"{name} is not installed")
    return path


def wait_until(condition, explain=lambda: ""):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, f"gave up waiting\n{explain()}"
        time.sleep(min(0.02 + waited / 5, 0.2))  # some conditions start a program to look
    return result


class Program:
    """A run of the command. With `stdin=None` its input stays open, for `type`.

    Its lines end in \\n on any system. Give `env={}` for one that must start from nothing.
    """

    forks = False  # conftest sets it, so that the benchmarks never do

    running = []  # noqa: RUF012 - conftest ends whatever a test leaves

    def __init__(self, *arguments, stdin="", home=None, prefix=(), env=None, command=COMMAND):
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
        environment |= {"P2PFLEET_HOME": str(home)} if home else {}
        self._encoding = environment["PYTHONIOENCODING"]
        is_python = command[:2] in ([sys.executable, "-m"], [sys.executable, "-c"])
        if self.forks and is_python and not prefix and env is None:
            self.process = Forked([*command[1:], *map(str, arguments)], environment)
        else:
            self.process = subprocess.Popen(
                [*prefix, *command, *map(str, arguments)],
                env=environment,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0,  # to interrupt
                **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
            )
        Program.running.append(self)
        self.out = self.err = ""
        self._readers = [
            threading.Thread(target=self._read, args=[n], daemon=True) for n in ("out", "err")
        ]
        for reader in self._readers:
            reader.start()
        if stdin is not None:
            self.type(stdin)
            self.process.stdin.close()

    def _read(self, name):
        with getattr(self.process, f"std{name}") as stream:
            for line in stream:
                text = line.decode(self._encoding).replace("\r\n", "\n")
                setattr(self, name, getattr(self, name) + text)

    def type(self, text):
        self.process.stdin.write(text if isinstance(text, bytes) else text.encode())
        self.process.stdin.flush()

    def expect(self, pattern):
        return wait_until(lambda: re.search(pattern, self.out), lambda: self.out + self.err)

    def finish(self):
        wait_until(lambda: self.process.poll() is not None, lambda: self.out[-2000:] + self.err)
        for reader in self._readers:
            reader.join()
        assert "Traceback" not in self.err, self.err
        return self.process.returncode

    def interrupt(self):
        """Ctrl-C. Windows can aim only Ctrl-Break at one program."""
        try:
            self.process.send_signal(signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGINT)
        except OSError:
            require(not WINDOWS, "Ctrl-Break goes through a console, and there is none")
            raise

    def kill(self):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):  # what it never read
            self.process.stdin.close()

    @property
    def join_arguments(self):
        """What a host tells its guest to type, after `p2pfleet`."""
        return self.expect(r"run: p2pfleet (.*)\n")[1].replace("'", "").replace('"', "").split()

    @property
    def record(self):
        return self.expect(r"Record: (.*)\n")[1]


def run(*arguments, **options):
    program = Program(*arguments, **options)
    program.code = program.finish()
    return program


def verified(*records, **options):
    program = run("verify", "--json", *records, **options)
    return [json.loads(line) for line in program.out.splitlines()]


def assert_fair_and_agreeing(*programs):
    assert [program.finish() for program in programs] == [0] * len(programs)
    found = json_of("verify", *(program.record for program in programs))
    assert [(one["verdict"], one["agrees"]) for one in found] == [("fair", True)] * len(programs)
    return found[0]


def every_square(rows=10, columns=10):
    return [f"{row}{column + 1}" for row in "ABCDEFGHIJ"[:rows] for column in range(columns)]
