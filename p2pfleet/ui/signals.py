"""Being told to stop."""

import asyncio
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LAST_WORDS = 10  # seconds


@contextmanager
def on_signals(leave: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C, `kill` and a closed terminal all mean: say goodbye and leave."""
    loop = asyncio.get_running_loop()

    def handle(number: int, _frame: object) -> None:
        if sys.platform != "win32" and number == signal.SIGHUP:
            _do_without_terminal()
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the shell and the kernel each send one
            signal.alarm(_LAST_WORDS)  # nobody is left to end a program hung by a failed write
        loop.call_soon_threadsafe(leave)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    before = [signal.signal(number, handle) for number in numbers]
    try:
        yield
    finally:
        for number, old in zip(numbers, before, strict=True):
            if signal.getsignal(number) is handle:
                signal.signal(number, old)


def _do_without_terminal() -> None:
    """Output that went to the terminal now goes nowhere, rather than failing."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        if stat.S_ISCHR(os.fstat(descriptor).st_mode):
            os.dup2(nowhere, descriptor)
