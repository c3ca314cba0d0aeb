"""The options of every command that plays a match."""

from collections.abc import Callable
from functools import wraps
from math import isfinite
from pathlib import Path
from typing import Any

import click

from p2pfleet.cli.params import OutputFile, Typed, Word, all_of
from p2pfleet.cli.sitting import sit
from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import Options, Plan
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError, Unreadable
from p2pfleet_protocol.game.typed import parse_fleet, parse_name, quoted, tidy

LEVEL = Word([level.value for level in Level])

first_option = click.option(
    "--first",
    type=Word(["toss", "host", "guest"]),
    default="toss",
    callback=lambda _context, _parameter, word: None if word == "toss" else Seat(word),
    help="Who starts. Default: toss.",
)


def _parse_seconds(text: str) -> float:
    try:
        seconds = float(tidy(text).lower().removesuffix("s"))
    except ValueError:
        seconds = 0
    if seconds <= 0 or not isfinite(seconds):
        raise Unreadable(f"{quoted(text)} is not a number of seconds above zero.")
    return seconds


SECONDS = Typed("seconds", _parse_seconds)


def player_options(function: Callable[..., Plan | int]) -> Callable[..., Any]:
    """Adds the options, and carries out the plan that `function` returns."""

    @all_of(
        click.option("--name", type=Typed("name", parse_name), help="Default: your login name."),
        click.option("--fleet", help='"A1 across, C1 down, …" or "random". Skips placing.'),
        click.option("--plain", is_flag=True, help="Lines of text in place of the full screen."),
        click.option("--auto", type=LEVEL, help="The computer plays one match for you."),
        click.option("--record", type=OutputFile(), help="Also write the record to this file."),
        click.option("--timeout", type=SECONDS, help="Give up after this much silence."),
    )
    @wraps(function)
    def playing(
        name: str | None,
        fleet: str | None,
        plain: bool,
        auto: str | None,
        record: Path | None,
        timeout: float | None,
        **others: Any,
    ) -> int:
        level, bind = Level(auto) if auto else None, others.pop("bind", None)
        if fleet is not None and "rules" in others:
            try:
                parse_fleet(others["rules"], fleet)
            except GameError as error:
                raise click.BadParameter(str(error), param_hint="'--fleet'") from error
        plan = function(**others)
        if isinstance(plan, int):
            return plan
        return sit(plan, Options(data_folder(), name, fleet, level, timeout, bind), plain, record)

    return playing
