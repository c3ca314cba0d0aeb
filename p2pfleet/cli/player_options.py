"""The options of every command that plays a match."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from p2pfleet.cli.fleet_option import fleet_or_file
from p2pfleet.cli.params import SECONDS, OutputFile, Typed, Word, all_of, parse_seconds
from p2pfleet.cli.sitting import sit
from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import Options, Plan
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError, Unreadable
from p2pfleet_protocol.game.timing import MAX_CLOCK, MIN_CLOCK
from p2pfleet_protocol.game.typed import parse_fleet, parse_name

PLAYING = {"allow_extra_args": True}  # a command's settings, so that `player_options` refuses them
LEVEL = Word([level.value for level in Level])

first_option = click.option(
    "--first",
    type=Word(["toss", "host", "guest"]),
    default="toss",
    callback=lambda _context, _parameter, word: None if word == "toss" else Seat(word),
    help="Who starts. Default: toss.",
)


def _parse_clock(text: str) -> int:
    seconds = parse_seconds(text)
    if not (seconds.is_integer() and MIN_CLOCK <= seconds <= MAX_CLOCK):
        raise Unreadable(
            f"A clock gives a turn {MIN_CLOCK} to {MAX_CLOCK} whole seconds, not {seconds:g}."
        )
    return int(seconds)


def _parse_command(text: str) -> str:
    if not text.strip():
        raise Unreadable('Give the command that starts the bot, as in "python bot.py".')
    return text


clock_option = click.option(
    "--clock",
    type=Typed("seconds", _parse_clock),
    help=f"The time for each turn: {MIN_CLOCK} to {MAX_CLOCK}. Default: no limit.",
)


def refuse_together(option: str, others: list[str], reason: str) -> None:
    """Refuse `option` beside any of `others`. A default does not count as given."""
    context = click.get_current_context()
    given = {
        parameter.opts[0]
        for parameter in context.command.params
        if context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    }
    for other in others:
        if {option, other} <= given:
            raise click.UsageError(f"{reason}: give {option} or {other}, not both.")


def player_options(function: Callable[..., Plan | int]) -> Callable[..., Any]:
    """Adds the options, and carries out the plan that `function` returns."""

    @all_of(
        click.option("--name", type=Typed("name", parse_name), help="Default: your login name."),
        click.option(
            "--fleet",
            type=Typed("text|file", fleet_or_file),
            help='"A1 across, C1 down, …", a file that holds that, or "random". Skips placing.',
        ),
        click.option("--plain", is_flag=True, help="Lines of text in place of the full screen."),
        click.option("--auto", type=LEVEL, help="The computer plays one match for you."),
        click.option(
            "--bot",
            type=Typed("command", _parse_command),
            help="That program plays one match for you. It is not sandboxed.",
        ),
        click.option(
            "--move-time",
            type=SECONDS,
            help="With --bot: the time for each answer. Default: 2, or the match's clock.",
        ),
        click.option("--record", type=OutputFile(), help="Also write the record to this file."),
        click.option("--timeout", type=SECONDS, help="Give up after waiting this long."),
    )
    @wraps(function)
    def playing(
        name: str | None,
        fleet: str | None,
        plain: bool,
        auto: str | None,
        bot: str | None,
        move_time: float | None,
        record: Path | None,
        timeout: float | None,
        **others: Any,
    ) -> int:
        if click.get_current_context().args:  # not repeated: they may be a fleet or a code
            raise click.UsageError(
                "There are more words than this command takes. "
                "Put quotes around a fleet, name, code or command that has spaces."
            )
        refuse_together("--bot", ["--auto"], "Only one program can play for you")
        if move_time and not bot:
            raise click.UsageError("--move-time is for --bot. A person's time is set by --clock.")
        level, bind = Level(auto) if auto else None, others.pop("bind", None)
        if fleet is not None and "rules" in others:
            try:
                parse_fleet(others["rules"], fleet)
            except GameError as error:
                raise click.BadParameter(str(error), param_hint="'--fleet'") from error
        plan = function(**others)
        if isinstance(plan, int):
            return plan
        options = Options(data_folder(), name, fleet, level, timeout, bind, bot, move_time)
        return sit(plan, options, plain, record)

    return playing
