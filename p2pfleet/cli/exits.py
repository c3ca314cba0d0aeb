"""Exit codes, and how an error is told."""

from enum import IntEnum

import click

from p2pfleet.failure import Failure, Misuse
from p2pfleet_protocol.game.names import printable


class ExitCode(IntEnum):
    """Four of them are named as the verdicts are."""

    FAIR = 0
    FAILED = 1
    MISUSE = 2
    INCOMPLETE = 3
    INVALID = 4
    CHEATED = 5


def complain(failure: Failure) -> ExitCode:
    for line in filter(None, [failure.sentence, failure.hint]):
        click.echo(printable(" ".join(line.splitlines())), err=True)
    return ExitCode.MISUSE if isinstance(failure, Misuse) else ExitCode.FAILED
