"""Handles Ctrl-C, termination signals and a closed terminal."""

import asyncio
import os
import signal
import socket
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_EXIT_DEADLINE = 10  # seconds
_POLL_INTERVAL = 0.5  # seconds between looks at the terminal


@contextmanager
def on_signals(leave: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C, Ctrl-Break, `kill` and the end of the terminal all mean: say goodbye and leave."""
    loop, done = asyncio.get_running_loop(), threading.Event()

    def handle(number: int, _frame: object) -> None:
        if sys.platform != "win32" and number == signal.SIGHUP:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the shell and the kernel each send one
            _do_without_terminal()
        loop.call_soon_threadsafe(leave)

    def watch_terminal() -> None:
        """SIGHUP goes to the terminal's first program, and `make` for one does not pass it on."""
        while not done.wait(_POLL_INTERVAL):
            if not os.isatty(1):
                _do_without_terminal()
                with suppress(RuntimeError):  # the loop has just ended
                    loop.call_soon_threadsafe(leave)
                return

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    else:
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
            numbers.append(signal.SIGHUP)
        if os.isatty(1):
            threading.Thread(target=watch_terminal, daemon=True).start()
    before = [signal.signal(number, handle) for number in numbers]
    try:
        yield
    finally:
        done.set()
        for number, old in zip(numbers, before, strict=True):
            if signal.getsignal(number) is handle:
                signal.signal(number, old)


@contextmanager
def woken_by_signals(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """Python handles a signal only when the main thread wakes, and on Windows no signal wakes a
    selector. Nor does one that another thread receives, anywhere.
    """
    writer, reader = socket.socketpair()
    with writer, reader:
        writer.setblocking(False)
        loop.add_reader(reader, reader.recv, 64)
        before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            loop.remove_reader(reader)


def _do_without_terminal() -> None:
    """Output that went to the terminal now goes nowhere, rather than failing."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        if stat.S_ISCHR(os.fstat(descriptor).st_mode):
            os.dup2(nowhere, descriptor)
    if sys.platform != "win32":
        signal.alarm(_EXIT_DEADLINE)  # nobody is left to end the program, should leaving hang
