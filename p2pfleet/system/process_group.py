"""Starting a program so that it can be killed together with all that it starts."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO, Any, NamedTuple


class Command(NamedTuple):
    words: list[str] | str  # a Windows program is given one line, and splits that itself
    folder: Path | None = None  # to run in, if not this process's own


def _start(command: Command, errors: IO[bytes], **options: Any) -> "Popen[bytes]":
    return Popen(
        command.words, 0, stdin=PIPE, stdout=PIPE, stderr=errors, cwd=command.folder, **options
    )


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes
    from subprocess import CREATE_NEW_PROCESS_GROUP

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _ALL_ACCESS, _SUSPENDED = 9, 0x2000, 0x1FFFFF, 0x4

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as 64-bit Windows lays it out."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("others", ctypes.c_int64 * 15),
        )

    class ProcessGroup:
        """A job object. Windows kills its members when it is closed, even by our own death."""

        def __init__(self, command: Command, errors: IO[bytes]) -> None:
            # Suspended until it is in the job, or a launcher could start its program outside it.
            self.head = _start(command, errors, creationflags=CREATE_NEW_PROCESS_GROUP | _SUSPENDED)
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
            process = wintypes.HANDLE(_kernel.OpenProcess(_ALL_ACCESS, False, self.head.pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
            _kernel.CloseHandle(process)

        def kill(self) -> None:
            job, self._job = self._job, wintypes.HANDLE()
            if job:
                _kernel.CloseHandle(job)
            with suppress(OSError):
                self.head.kill()

else:
    from subprocess import DEVNULL

    class ProcessGroup:
        """A session of its own, which also keeps the terminal's Ctrl-C from it."""

        def __init__(self, command: Command, errors: IO[bytes]) -> None:
            self.head = _start(command, errors, start_new_session=True)
            # Its input ends when this process does, even by a signal that cannot be caught.
            self._guard = Popen(
                f"read line; kill -s KILL -- -{self.head.pid}",
                shell=True,
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                start_new_session=True,
            )

        def kill(self) -> None:
            if self._guard.returncode is not None:
                return  # done before, and the group's number may by now be another's
            with suppress(ProcessLookupError, PermissionError):  # macOS says the second of zombies
                os.killpg(self.head.pid, signal.SIGKILL)
            with self._guard:
                self._guard.kill()
