"""Starts the command by forking a process that has already imported it. Linux only.

Most of a short command's time goes on imports, and the tests start hundreds of them. A forked one
is still a real process, with its own arguments, environment, pipes, signals and exit code.
"""

import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

_MOST_BYTES = 200_000  # of a command's arguments and environment
_NOT_LOADED = ("p2pfleet.ui.screen", "p2pfleet.ui.browser")


@cache
def _server():
    """Start the process that forks. It ends when this one does, since its socket then closes."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(theirs.fileno())],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            pass_fds=[theirs.fileno()],
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        )
    return ours, process


class Forked:
    """A run of Python with -m or -c. It has as much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, environment):
        channel, server = _server()
        stdin, stdout, stderr, news = (os.pipe() for _ in range(4))
        theirs = [stdin[0], stdout[1], stderr[1], news[1]]
        request = json.dumps([arguments, environment, str(Path.cwd())])
        socket.send_fds(channel, [request.encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        self.stdin = os.fdopen(stdin[1], "wb")
        self.stdout, self.stderr = os.fdopen(stdout[0], "rb"), os.fdopen(stderr[0], "rb")
        self._news = os.fdopen(news[0], "rb", buffering=0)  # its id, and later its exit code
        self.pid, self.returncode = int(self._news.readline() or 0), None
        assert self.pid, server.stderr.read().decode()

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._news], [], [], timeout)[0]:
            with self._news:
                self.returncode = int(self._news.readline())
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired("p2pfleet", timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _import_the_program():
    root = Path(import_module("p2pfleet").__file__).parent
    for file in sorted(root.rglob("[!_]*.py")):
        name = ".".join(file.relative_to(root.parent).with_suffix("").parts)
        if not name.startswith(_NOT_LOADED):
            import_module(name)
    import_module("tests.support.shortcuts").leave_out_syncs()
    gc.freeze()  # or each fork would copy every page that the collector looks at


def _serve(channel):
    """Fork for each request. It returns only in a process that is to be the command."""
    while True:
        request, descriptors, *_ = socket.recv_fds(channel, _MOST_BYTES, 4)
        if not request:
            sys.exit()
        if os.fork() == 0:
            channel.close()
            _fork_and_report(*descriptors)
            return json.loads(request)
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:  # clear away those that have ended
                pass


def _fork_and_report(stdin, stdout, stderr, news):
    """The child returns, on those streams. The parent stays to report its id and its exit code."""
    pid = os.fork()
    for standard, descriptor in enumerate([stdin, stdout, stderr]):
        if pid == 0:
            os.dup2(descriptor, standard)
        os.close(descriptor)
    if pid:
        with suppress(BrokenPipeError):
            os.write(news, b"%d\n" % pid)
            os.write(news, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    os.close(news)


if __name__ == "__main__":
    _import_the_program()
    arguments, environment, folder = _serve(socket.socket(fileno=int(sys.argv[1])))
    option, program, *sys.argv[1:] = arguments
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    if option == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program, {"__name__": "__main__"})
