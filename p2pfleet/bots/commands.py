"""The command that starts a bot, split as this system's own shell would split it."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command


def parse_command(text: str) -> Command:
    """Raises `Misuse` unless the text names a program that exists."""
    if sys.platform == "win32":
        words = re.fullmatch(r'\s*(?:"([^"]*)"|(\S*))(.*)', text, re.DOTALL)
        assert words
        return f'"{_find(words[1] or words[2] or "")}"{words[3]}'
    try:
        program, *arguments = map(os.path.expanduser, shlex.split(text) or [""])
    except ValueError as error:
        raise Misuse(f"Cannot read the command {text}: {str(error).lower()}.") from error
    return [_find(program), *arguments]


def _find(program: str) -> str:
    if not program:
        raise Misuse("A bot's command is empty.", 'Give one such as "python bot.py".')
    if path := shutil.which(program):
        return path
    if os.path.isfile(program):  # noqa: PTH113 - Path's can raise
        raise Misuse(
            f"{program} is a file, but not a program that can be started by that name.",
            f'Say what runs it, as in "python {program}"'
            + (
                "."
                if os.name == "nt"
                else f", or make it executable and write {Path(program).absolute()}."
            ),
        )
    raise Misuse(
        f"There is no program called {program}.",
        "Check the command. A path with spaces needs quotes of its own.",
    )
