"""Keeping what is typed off the screen. `getpass` cannot: it blocks, and reads for itself."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import msvcrt
    from ctypes import byref, windll, wintypes

    _ENABLE_ECHO_INPUT = 0x0004

    @contextmanager
    def no_echo() -> Iterator[None]:
        handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdin.fileno())), wintypes.DWORD()
        windll.kernel32.GetConsoleMode(handle, byref(mode))
        windll.kernel32.SetConsoleMode(handle, mode.value & ~_ENABLE_ECHO_INPUT)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleMode(handle, mode)

else:
    import termios

    _LOCAL_MODES = 3

    @contextmanager
    def no_echo() -> Iterator[None]:
        usual, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        quiet[_LOCAL_MODES] &= ~termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
        try:
            yield
        finally:
            with suppress(termios.error):  # the terminal may have gone
                termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)
