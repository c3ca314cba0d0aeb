"""The real command in a real terminal, through tmux."""

import os
import secrets
import shlex
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.programs import COMMAND, WINDOWS, require_program, wait_until


class Terminal:
    def __init__(self, tmux, name, command, size, env):
        self._tmux, self._name = tmux, name
        settings = [f"{key}={value}" for key, value in env.items()]
        line = shlex.join(["env", *settings, *map(str, command)])
        script = f"trap : INT; {line}; echo exit code $?; sleep 600"
        self._run("new-session", "-d", "-s", name, "-x", size[0], "-y", size[1], "sh", "-c", script)

    def _run(self, *arguments):
        command = [*self._tmux, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    @property
    def text(self):
        return self._run("capture-pane", "-p", "-J", "-t", self._name)

    def press(self, *keys):
        self._run("send-keys", "-t", self._name, *keys)

    def scribble(self, text):
        """As another program might."""
        device = self._run("display-message", "-p", "-t", self._name, "#{pane_tty}").strip()
        Path(device).write_text(text)

    def close(self):
        self._run("kill-session", "-t", self._name)

    def expect(self, *choices):
        """Wait for any of these words, and return the first that is there."""
        return wait_until(
            lambda: next((c for c in choices if c in self.text), None), lambda: self.text
        )


@contextmanager
def terminals():
    """Yields a function that opens one. They run on a tmux server of their own."""
    if WINDOWS:
        pytest.skip("Windows has no tmux")
    tmux = [
        require_program("tmux"),
        "-u",
        "-f",
        os.devnull,
        "-L",
        f"p2pfleet-test-{secrets.token_hex(4)}",
    ]
    opened = []

    def start(*arguments, size=(80, 24), command=COMMAND, **env):
        opened.append(Terminal(tmux, f"t{len(opened)}", [*command, *arguments], size, env))
        return opened[-1]

    try:
        yield start
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)
