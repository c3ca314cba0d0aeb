"""The full screen's terminal on Linux and macOS, where Textual's own driver falls short."""

import io
import os
import signal
import sys
from typing import Any

assert sys.platform != "win32"

from textual.drivers.linux_driver import LinuxDriver  # noqa: E402
from textual.message import Message  # noqa: E402


class NotUtf8(Message):
    """Some input could not be read, and was left out."""


class _Terminal(io.FileIO):
    """Drops output once the terminal is closed.

    An error would end Textual's writing thread. Its queue would then fill, and block the program.
    """

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


class PosixDriver(LinuxDriver):
    _suspended = _start_due = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        usual = self._file
        assert usual
        terminal = io.BufferedWriter(_Terminal(usual.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(terminal, usual.encoding, usual.errors)

    def run_input_thread(self) -> None:
        while True:
            try:
                return super().run_input_thread()
            except UnicodeDecodeError:
                self.send_message(NotUtf8())

    def suspend_application_mode(self) -> None:
        self._suspended = True
        super().suspend_application_mode()

    def resume_application_mode(self) -> None:
        """Also called after SIGSTOP, by a signal handler that may have cut into a write."""
        if self._suspended:
            self._suspended = False
            super().resume_application_mode()
        elif self._app.is_running and not self._start_due:
            self._start_due = True
            self._loop.call_soon_threadsafe(self._start_again)

    def _start_again(self) -> None:
        """SIGSTOP gave no chance to suspend, so that is made up for first."""
        self._start_due = False
        if self._app.is_running and self._writer_thread:
            super().suspend_application_mode()
            super().resume_application_mode()


def stop_as_a_job() -> None:
    """As the terminal's Ctrl+Z does: with any launcher, and only under a shell that has `fg`."""
    textuals = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    try:
        os.killpg(0, signal.SIGTSTP)
    finally:
        signal.signal(signal.SIGTSTP, textuals)
