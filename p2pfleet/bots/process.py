"""A running bot: lines in and out, with a limit on every wait and on all that it can send.

The calls block. An event loop would cost more than a quick bot's whole turn, and the one that this
program uses cannot start processes on Windows.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from select import select
from subprocess import TimeoutExpired
from typing import NamedTuple, TypeVar

from p2pfleet.bots.error_pipe import ErrorPipe
from p2pfleet.system.awake import TICK, AwakeClock
from p2pfleet.system.process_group import Command, ProcessGroup

T = TypeVar("T")

LONGEST_LINE = 4096  # bytes
TIME_TO_END = 1.0  # seconds, once its input is closed, in which a bot may save what it learnt
_FILLER = b" " * 300_000  # more than a pipe holds, and no whole line


class Waiting(NamedTuple):
    """How to wait on a bot's pipes, and for how long when finding out why it has failed."""

    by_threads: bool = sys.platform == "win32"  # which cannot wait on a pipe for a set time
    to_read: float = 1.0  # seconds in which a bot that is not busy takes in `_FILLER`
    moment: float = 0.02  # seconds in which a thread reads what is there already


class Silent(Exception):
    """No whole line came in time."""


class Ended(Exception):
    """The bot's output is closed."""


class Endless(Exception):
    """A line is past the limit."""


class Process:
    def __init__(self, group: ProcessGroup, errors: ErrorPipe, waiting: Waiting) -> None:
        self._waiting = waiting
        self._group, self.errors, self._clock = group, errors, AwakeClock()
        head = group.head
        assert head.stdin and head.stdout  # noqa: PT018
        self._stdin, self._stdout = head.stdin, head.stdout
        self._input, self._output = head.stdin.fileno(), head.stdout.fileno()
        self._threads = ThreadPoolExecutor(2) if waiting.by_threads else None
        self._reading: Future[bytes] | None = None
        if sys.platform != "win32":
            os.set_blocking(self._input, waiting.by_threads)
        self._input_full = False
        self.unread = b""  # what it has written beyond the last whole line

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and return the next that the bot writes."""
        deadline = self._clock.now() + seconds
        try:
            self._write(line, deadline)
            while (end := self.unread.find(b"\n", 0, LONGEST_LINE)) < 0:
                if len(self.unread) >= LONGEST_LINE:
                    raise Endless
                self._read(deadline)
        except Silent:
            if self._group.head.poll() is None:
                raise
            raise Ended from None  # and left its output open in a process that it started
        line, self.unread = self.unread[:end], self.unread[end + 1 :]
        return line

    def tell(self, line: bytes, seconds: float) -> None:
        """Send a line that needs no answer.

        If the bot will not take it, its next question shows that.
        """
        with suppress(Silent):
            self._write(line, self._clock.now() + seconds)

    def is_idle(self) -> bool:
        """Whether the bot has come back to read its input. `unread` then has what it wrote before.

        This spoils its input, so it is only for finding out why a bot has failed.
        """
        idle = False
        with suppress(Silent):
            idle = self._write(_FILLER, self._clock.now() + self._waiting.to_read)
        self._read_for(self._waiting.moment)
        return idle

    def close(self) -> int | None:
        """Close the bot's input, and kill it if it does not end soon.

        Returns its exit code, if it ended by itself.
        """
        if not self._input_full:  # or closing would wait for the thread that writes
            self._stdin.close()
            with suppress(TimeoutExpired):
                self._group.head.wait(TIME_TO_END)
            self._read_for(self._waiting.moment)
        return self.kill()

    def kill(self) -> int | None:
        code = self._group.head.poll()
        self._group.kill()
        self._group.head.wait()
        self.errors.close()
        if self._threads:
            self._threads.shutdown()
        self._stdin.close()
        self._stdout.close()
        return code

    def _read_for(self, seconds: float) -> None:
        deadline = self._clock.now() + seconds
        with suppress(Silent, Ended):
            while len(self.unread) < LONGEST_LINE:
                self._read(deadline)

    def _read(self, deadline: float) -> None:
        if self._threads:
            reading = self._reading or self._threads.submit(os.read, self._output, LONGEST_LINE)
            self._reading = reading  # if it is late, the next call takes it up
            more, self._reading = self._result(reading, deadline), None
        elif self._in_time(lambda seconds: select([self._output], [], [], seconds)[0], deadline):
            more = os.read(self._output, LONGEST_LINE)
        else:
            raise Silent
        if not more:
            raise Ended
        self.unread += more

    def _write(self, data: bytes, deadline: float) -> bool:
        """Write to the bot.

        Returns False if it has closed its input, and its output will tell why.
        """
        while data and not self._input_full:
            try:
                if self._threads:
                    done = self._result(self._threads.submit(os.write, self._input, data), deadline)
                else:
                    done = os.write(self._input, data)
                data = data[done:]
            except BlockingIOError:
                self._input_full = not self._in_time(
                    lambda seconds: select([], [self._input], [], seconds)[1], deadline
                )
            except Silent:
                self._input_full = True
            except OSError:
                return False
        if data:
            raise Silent
        return True

    def _result(self, job: Future[T], deadline: float) -> T:
        if not self._in_time(lambda seconds: wait([job], seconds).done, deadline):
            raise Silent
        return job.result()

    def _in_time(self, ready: Callable[[float], object], deadline: float) -> bool:
        """Whether `ready` succeeds before the deadline.

        It waits for at most the seconds that it is given. A sleep of the machine costs a bot
        nothing.
        """
        began = self._clock.now()
        while not ready(min(left := max(deadline - self._clock.now(), 0), TICK)):
            self._clock.now()
            if self._clock.woke_at > began:
                deadline, began = deadline + TICK, self._clock.woke_at  # what a gap counts as
            elif not left:
                return False
        return True


class Children:
    """Starts bots, so that any thread can kill them all, and none is started after that."""

    def __init__(
        self, echo: Callable[[bytes], object] | None = None, waiting: Waiting | None = None
    ) -> None:
        """Start with no bots running. `echo` gets all that they write to standard error."""
        self._echo, self._waiting = echo, waiting or Waiting()
        self._lock = threading.Lock()
        self._groups: list[ProcessGroup] = []
        self._killed = False

    def start(self, command: Command) -> Process:
        with self._lock, ExitStack() as on_failure:
            if self._killed:
                raise ChildProcessError(0, "the run is over")
            errors = on_failure.enter_context(closing(ErrorPipe(self._echo)))
            group = ProcessGroup(command, errors.write_end)
            on_failure.pop_all()
            living = [other for other in self._groups if other.head.returncode is None]
            self._groups = [*living, group]
        return Process(group, errors, self._waiting)

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            for group in self._groups:
                if group.head.returncode is None:
                    group.kill()
