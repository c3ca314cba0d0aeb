"""An error that nobody expected: one sentence, the way to resume, and a log that is safe to share.

An exception's text can quote any value, a fleet or a key among them. So the log gives where each
exception came from and its type, and never what it says.
"""

import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.failure import Failure

_LOG, _HARMLESS_LOG = "crash.log", "errors.log"  # the second is for errors that stopped nothing
_EXIT_TIMEOUT = 10  # seconds
_FRAMES = 200  # of a traceback, counted from the error


class CrashGuard(logging.Handler):
    """Takes every exception that Python would print. asyncio hands over its own by logging them."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self._errors: list[BaseException] = []
        self._fatal = False
        self._running = False
        self._had_terminal = os.isatty(1)

    def run(self, command: Callable[[], int]) -> int:
        """The command's exit code, unless something went wrong in any thread."""
        logging.getLogger().addHandler(self)
        threading.excepthook = lambda failed: self._thread_died(failed.exc_value)
        sys.unraisablehook = lambda failed: self._note(failed.exc_value)
        code: int = ExitCode.INCOMPLETE
        try:
            try:
                self._running = True
                code = command()
            finally:
                self._running = False
        except KeyboardInterrupt:
            pass
        except SystemExit:
            if not self._fatal:
                raise
        except BaseException as error:  # a panic in a Rust library is no `Exception`
            self._note(error)
            self._fatal = True
        return self._conclude(code)

    def emit(self, record: logging.LogRecord) -> None:
        """An error that a library logs about bad network input is not fatal. One in our code is."""
        if record.exc_info and (error := record.exc_info[1]):
            self._note(error)
            if not isinstance(error, Failure | OSError) and _came_through_our_code(error):
                self._stop()

    def _thread_died(self, error: BaseException | None) -> None:
        terminal_ended = self._had_terminal and not os.isatty(1)
        if not (isinstance(error, SystemExit) or (isinstance(error, OSError) and terminal_ended)):
            self._note(error)
            self._stop()

    def _note(self, error: BaseException | None) -> None:
        if error and len(self._errors) < 20:
            self._errors.append(error)

    def _stop(self) -> None:
        """As Ctrl-C does, so that the opponent is told and the terminal is put back."""
        if self._running and not self._fatal:
            self._fatal = True
            last_resort = threading.Timer(_EXIT_TIMEOUT, self._give_up)
            last_resort.daemon = True
            last_resort.start()
            signal.raise_signal(signal.SIGINT)

    def _give_up(self) -> None:
        """Leaving was waiting for the thread that died."""
        sys.stderr = sys.__stderr__  # the full screen holds it
        os._exit(self._conclude(ExitCode.FAILED) if self._running else ExitCode.FAILED)

    def _conclude(self, code: int) -> int:
        if not self._errors:
            return code
        if os.environ.get("P2PFLEET_TRACEBACK"):
            for error in self._errors:
                traceback.print_exception(error)
        lines = [_versions(), *(line for error in self._errors for line in _trail(error, set()))]
        path = _save(_LOG if self._fatal else _HARMLESS_LOG, log := "\n".join(lines) + "\n")
        if not self._fatal:
            return code
        if not path:
            print(log, file=sys.stderr)
        return complain(
            Failure(
                "p2pfleet stopped on an unexpected error, which is logged "
                f"{f'in {path}' if path else 'above'} with none of your secrets.",
                "`p2pfleet resume` continues any match that had begun.",
            )
        )


def _came_through_our_code(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__", "").startswith("p2pfleet") for frame, _ in frames)


def _trail(error: BaseException, seen: set[int]) -> Iterator[str]:
    """As Python would print it, causes first, without the messages."""
    if id(error) in seen:
        return
    seen.add(id(error))
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for earlier in filter(None, [error.__cause__ or error.__context__, *members]):
        yield from _trail(earlier, seen)
    yield ""
    yield from map(str.rstrip, traceback.format_tb(error.__traceback__, -_FRAMES))
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and isinstance(error.errno, int):
        kind += f": {os.strerror(error.errno)}"
    yield kind


def _versions() -> str:
    from importlib import metadata

    release = "not installed"
    with suppress(metadata.PackageNotFoundError):
        release = metadata.version("p2pfleet")
    return f"p2pfleet {release}, Python {sys.version} on {sys.platform}"


def _save(name: str, log: str) -> str | None:
    try:
        from p2pfleet.store.disk import Disk
        from p2pfleet.store.settings import data_folder

        Disk().write(path := data_folder() / name, log.encode(errors="replace"))
    except Exception:  # the disk, or one of these imports, may be the very thing that failed
        return None
    return str(path)
