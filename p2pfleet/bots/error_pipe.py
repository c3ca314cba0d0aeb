"""A bot's standard error. A thread reads it all the time, so that the bot never waits on it."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_KEPT = 20_000  # bytes, from the end
_TIME_TO_CLOSE = 1.0  # seconds
_MARK = b"\0"  # if a bot writes this byte too, `_catch_up` may merely return early


class ErrorPipe:
    def __init__(self, echo: Callable[[bytes], object] | None) -> None:
        """`echo` is given all that the bot writes, in the thread."""
        read_end, write_end = os.pipe()
        self.write_end = os.fdopen(write_end, "wb", 0)
        self._echo = echo
        self._tail = b""
        self._written = 0
        self._mark_read = threading.Event()
        self._reader = threading.Thread(target=self._read, args=[read_end], daemon=True)
        self._reader.start()

    def written(self) -> int:
        """How many bytes the bot has written by now, kept or not."""
        self._catch_up()
        return self._written

    def tail(self, after: int = 0) -> bytes:
        """The end of what it has written by now, without the first so many bytes."""
        new = self.written() - after
        return self._tail[-new:] if new else b""

    def close(self) -> None:
        """Once the bot has ended. Only a program that left its group can hold this up."""
        if not self.write_end.closed:
            self._catch_up()
            self.write_end.close()
            self._reader.join(_TIME_TO_CLOSE)

    def _catch_up(self) -> None:
        """A mark of our own comes out of the pipe after all that the bot put in before it.

        An echo can stall with its terminal, so it is not waited for: the tail may then lag.
        """
        if self._echo or self.write_end.closed:
            return
        self._mark_read.clear()
        while not self.write_end.write(_MARK):  # it is full, and Node.js has made it non-blocking
            time.sleep(0.001)
        self._mark_read.wait()

    def _read(self, read_end: int) -> None:
        with os.fdopen(read_end, "rb", 0) as pipe:
            while more := pipe.read(65536):
                text = more.replace(_MARK, b"")
                self._tail = (self._tail + text)[-_KEPT:]
                self._written += len(text)
                if _MARK in more:
                    self._mark_read.set()
                if self._echo and text:
                    with suppress(OSError):
                        self._echo(text)
