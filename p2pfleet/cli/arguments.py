"""The command line as a whole, before any option is read."""

import re
import sys
from itertools import islice

import click

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63\uff0d"
_OPTION = re.compile(rf"[-{_DASHES}]{{1,2}}([a-zA-Z][-{_DASHES}a-zA-Z]*)(?:(?:=|\s+)(.*))?", re.S)


def hide_arguments(title: str) -> None:
    """Every user of this machine can read its process list, and so a fleet or a code in it.

    Windows has no call for this. It shows a command line only to its user and to administrators.
    """
    if sys.platform != "win32":
        from setproctitle import setproctitle

        setproctitle(title)


def as_typed(arguments: list[str], command: click.Command) -> list[str]:
    """Undo what a chat program does to an option: `--` as a dash, a space that does not break.

    An option's value stays as it is, and so does everything after `--`.
    """
    with_value = {
        name
        for option in command.params
        if isinstance(option, click.Option) and not option.is_flag
        for name in option.opts
    }
    typed, rest = [], iter(arguments)
    for argument in rest:
        if not argument.isascii() and (option := _OPTION.fullmatch(argument)):
            name, value = re.sub(f"[{_DASHES}]", "-", option[1]), option[2]
            if len(name) > 1:
                argument = f"--{name}" if value is None else f"--{name}={value}"
            else:
                argument = f"-{name}{value or ''}"
        typed.append(argument)
        if argument == "--":
            typed += rest
        elif argument.lower() in with_value:
            typed += islice(rest, 1)
    return typed
