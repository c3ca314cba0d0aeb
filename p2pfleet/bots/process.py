"""A running bot: lines in and out, with a limit on every wait and on all that it can send.

The calls block. An event loop would cost more than a quick bot's whole turn, and the one that this
program uses cannot start processes on Windows.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from select import select
from subprocess import TimeoutExpired

from p2pfleet.system.process_group import Command, ProcessGroup

LONGEST_LINE = 4096  # bytes
_ERRORS_KEPT = 2000  # bytes, from the end of its standard error
_TIME_TO_END = 1.0  # seconds, once its input is closed, in which a bot may save what it learnt


class Silent(Exception):
    """No whole line came in time."""


class Ended(Exception):
    """The bot's output is closed."""


class Endless(Exception):
    """A line is past the limit."""


class Process:
    def __init__(self, group: ProcessGroup, echo: Callable[[bytes], object] | None) -> None:
        self._group = group
        head = group.head
        assert head.stdin and head.stdout and head.stderr  # noqa: PT018
        self._stdin, self._stdout, self._stderr = head.stdin, head.stdout, head.stderr
        self._input, self._output = head.stdin.fileno(), head.stdout.fileno()
        if sys.platform != "win32":
            os.set_blocking(self._input, False)
        self.unread = b""  # what it has written beyond the last whole line
        self.errors = b""
        self._drain = threading.Thread(target=self._keep_errors, args=[echo], daemon=True)
        self._drain.start()

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and return the next that the bot writes."""
        deadline = time.monotonic() + seconds
        if sys.platform == "win32":
            with self._killing_after(seconds):
                return self._exchange(line, deadline)
        try:
            return self._exchange(line, deadline)
        except Silent:
            raise self._why_late() from None

    def _why_late(self) -> Silent | Ended:
        """A bot may have ended, and left its output open in a process that it started."""
        return Silent() if self._group.head.poll() is None else Ended()

    def tell(self, line: bytes, seconds: float) -> None:
        """If the bot will not take the line, its next question shows that."""
        limit = self._killing_after(seconds) if sys.platform == "win32" else nullcontext()
        with suppress(Silent, Ended), limit:
            self._write(line, time.monotonic() + seconds)

    @contextmanager
    def _killing_after(self, seconds: float) -> Iterator[None]:
        """Windows cannot wait on a pipe for a set time, but the bot's death ends any wait."""
        late: list[Exception] = []

        def give_up() -> None:
            late.append(self._why_late())
            self._group.kill()

        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if late:
                raise late[0]

    def _exchange(self, data: bytes, deadline: float) -> bytes:
        self._write(data, deadline)
        while (end := self.unread.find(b"\n", 0, LONGEST_LINE)) < 0:
            if len(self.unread) >= LONGEST_LINE:
                raise Endless
            _wait([self._output], [], deadline)
            if not (more := os.read(self._output, LONGEST_LINE)):
                raise Ended
            self.unread += more
        line, self.unread = self.unread[:end], self.unread[end + 1 :]
        return line

    def _write(self, data: bytes, deadline: float) -> None:
        while data:
            try:
                data = data[os.write(self._input, data) :]
            except BlockingIOError:
                _wait([], [self._input], deadline)
            except OSError:
                return  # it has stopped reading; its output will tell why

    def close(self) -> int | None:
        """End its input, and soon kill it. Gives its exit code, if it ended by itself."""
        self._stdin.close()
        with suppress(TimeoutExpired):
            self._group.head.wait(_TIME_TO_END)
        return self.kill()

    def kill(self) -> int | None:
        code = self._group.head.poll()
        self._group.kill()
        self._group.head.wait()
        self._drain.join(_TIME_TO_END)  # only a program that left the family can hold it up
        self._stdin.close()
        self._stdout.close()
        return code

    def _keep_errors(self, echo: Callable[[bytes], object] | None) -> None:
        with self._stderr:
            while more := self._stderr.read(65536):
                self.errors = (self.errors + more)[-_ERRORS_KEPT:]
                if echo:
                    with suppress(OSError):
                        echo(more)


def _wait(to_read: list[int], to_write: list[int], deadline: float) -> None:
    if sys.platform != "win32":
        ready = select(to_read, to_write, [], max(deadline - time.monotonic(), 0))
        if not ready[0] and not ready[1]:
            raise Silent


class Children:
    """Starts bots, so that any thread can kill them all, and none is started after that."""

    def __init__(self, echo: Callable[[bytes], object] | None = None) -> None:
        """`echo` is given all that they write to standard error."""
        self._echo = echo
        self._lock = threading.Lock()
        self._groups: list[ProcessGroup] = []
        self._killed = False

    def start(self, command: Command) -> Process:
        with self._lock:
            if self._killed:
                raise ChildProcessError(0, "the run is over")
            group = ProcessGroup(command)
            living = [other for other in self._groups if other.head.returncode is None]
            self._groups = [*living, group]
        return Process(group, self._echo)

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            for group in self._groups:
                if group.head.returncode is None:
                    group.kill()
