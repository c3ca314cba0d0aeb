"""What every command that plays a match shares: its options, front end and final messages.

The layers below load inside these functions, so that the menu's first frame does not wait for them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.fleet_file import fleet_or_file
from p2pfleet.cli.front_ends import Mode, choose_mode, show
from p2pfleet.cli.options import (
    SECONDS,
    OutputFile,
    Typed,
    Word,
    all_of,
    browser_option,
    name_option,
    parse_seconds,
    plain_option,
    player_option,
)
from p2pfleet.cli.terminal import plain_console, run
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.profile import Profile
from p2pfleet.start.plans import Options, Plan, ResumePlan
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError, Unreadable
from p2pfleet_protocol.game.rules import MAX_CLOCK, MIN_CLOCK
from p2pfleet_protocol.game.typed import parse_fleet

if TYPE_CHECKING:
    from p2pfleet.play.events import SeatState
    from p2pfleet.play.runner import Outcome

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
        raise Unreadable("Give the bot's file, such as bot.py, or a command.")
    return text


CLOCK = Typed("seconds", _parse_clock)
clock_option = click.option(
    "--clock",
    type=CLOCK,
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
    """Give a command the player options, and carry out the plan that its `function` returns."""

    @all_of(
        player_option,
        name_option,
        click.option(
            "--fleet",
            type=Typed("text|file", fleet_or_file),
            help='"A1 across, C1 down, …", a file that holds that, or "random". Skips placing.',
        ),
        plain_option,
        browser_option,
        click.option("--auto", type=LEVEL, help="The computer plays one match for you."),
        click.option(
            "--bot",
            type=Typed("file|command", _parse_command),
            help="That program plays one match for you. It is not sandboxed.",
        ),
        click.option(
            "--move-time",
            type=SECONDS,
            help="With --bot: the time for each answer. Default: 2, or the match's clock.",
        ),
        click.option(
            "--record", type=OutputFile("record"), help="Also write the record to this file."
        ),
        click.option("--timeout", type=SECONDS, help="Give up after waiting this long."),
    )
    @wraps(function)
    def playing(
        player: str | None,
        name: str | None,
        fleet: str | None,
        plain: bool,
        browser: bool,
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
        refuse_together("--browser", ["--plain", "--auto", "--bot"], "A page is for you to play in")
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
        options = Options(data_folder(), name, fleet, level, timeout, bind, bot, move_time, player)
        mode = choose_mode(plain=plain or options.unattended, browser=browser)
        if isinstance(plan, ResumePlan) and not mode.leaves_text:
            run(Profile(options).unfinished(plan.match, all_players=True))  # fails in the terminal
        return last_words(show(mode, options, plan), mode, record)

    return playing


def last_words(navigation: Navigation, mode: Mode, copy: Path | None = None) -> int:
    """Say in the terminal how the last match ended, and return the exit code."""
    outcome, failure = navigation.outcome, navigation.failure
    if outcome:
        return conclude(replace(outcome, failure=failure), copy, told=mode.leaves_text)
    if failure:
        return complain(failure)
    return 0 if navigation.has_menu else ExitCode.INCOMPLETE


def conclude(outcome: "Outcome", copy: Path | None, told: bool) -> int:
    """Say where the record is and how to go on, and return the exit code that the record gives.

    With `told`, a final verdict is on the screen already.
    """
    from p2pfleet.records.findings import verdict_line
    from p2pfleet.store.records import read_record
    from p2pfleet_protocol.fairplay.record import audit, record_in

    code = ExitCode.INCOMPLETE
    say = plain_console().say
    if outcome.tournament or outcome.place:
        code = _conclude_tournament(outcome, copy, told)
    elif outcome.state and (path := outcome.state.record):
        # After a failure the disk may hold less than the match in memory.
        on_disk = read_record(path) if path.exists() else None
        audited = audit(on_disk) if outcome.failure and on_disk else outcome.state.audit
        code = ExitCode[audited.verdict.name]
        if outcome.timed_out and audited.waiting_for:
            say(f"Gave up waiting for {outcome.state.opponent}.")
        if audited.waiting_for or not told:
            say(
                verdict_line(audited), f"Record: {path}" if on_disk else f"{path} has been removed."
            )
        if audited.waiting_for and not _can_resume(outcome.state):
            say(f"The match cannot be resumed: files that it needs are gone from {data_folder()}.")
        elif audited.waiting_for and outcome.state.resigning and not audited.victor:
            say(f"Your resignation waits for your move. To send it: p2pfleet resume {path.stem}")
        elif audited.waiting_for:
            say(f"To go on later: p2pfleet resume {path.stem}")
        elif outcome.undelivered and _can_resume(outcome.state):
            say(
                f"{outcome.state.opponent} may lack the last entry. "
                f"To deliver it when they resume: p2pfleet resume {path.stem}"
            )
        if copy:
            record = on_disk or record_in(audited)
            code = max(code, write_copy(copy, record, lambda: path if on_disk else None))
    return complain(outcome.failure) if outcome.failure else code


def _can_resume(state: "SeatState") -> bool:
    from p2pfleet.start.unfinished import can_resume
    from p2pfleet.store.folder import Store

    return can_resume(Store(data_folder()), state)


def _conclude_tournament(outcome: "Outcome", copy: Path | None, told: bool) -> ExitCode:
    from p2pfleet.records.tournament import TournamentStandings, discrepancy_text
    from p2pfleet.store.folder import Store
    from p2pfleet.store.records import read_record
    from p2pfleet.store.tournaments import has_place
    from p2pfleet.ui.plain.standings import table_of

    console, tournament, code = plain_console(), outcome.tournament, ExitCode.INCOMPLETE
    if tournament and tournament.champion:
        standings, code = TournamentStandings(tournament), ExitCode.FAIR
        if not told:
            console.say(standings.headline, *table_of(standings, draws=console.draws))
    if not told:
        console.say(*map(discrepancy_text, outcome.discrepancies))
    if outcome.timed_out:
        console.say("Gave up waiting for the organiser.")
    if outcome.place and not has_place(Store(data_folder()), outcome.place):
        console.say(f"Your place in the tournament is gone from {data_folder()}.")
    elif outcome.place:
        console.say(f"To take up your place in the tournament: p2pfleet resume {outcome.place}")
    if copy and outcome.state and (path := outcome.state.record):
        code = max(code, write_copy(copy, read_record(path), lambda: path))
    return code


def write_copy(path: Path, record: bytes, keep: Callable[[], Path | None]) -> ExitCode:
    """Write a record to the file of `--record`. If that fails, `keep` says where else it is."""
    from p2pfleet.records.outputs import save_output

    try:
        save_output(path, record)
    except Failure as failure:
        kept = keep()
        hint = f"The record is safe in {kept}" if kept else "Nowhere else can take the record."
        return complain(Failure(failure.sentence, hint))
    plain_console().say(f"Also written to: {path}")
    return ExitCode.FAIR
