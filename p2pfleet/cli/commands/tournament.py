"""`p2pfleet tournament`."""

import os
from pathlib import Path

import click

from p2pfleet.cli.commands.host import listening_options
from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.front_ends import Mode, choose_mode, show
from p2pfleet.cli.options import (
    bind_option,
    browser_option,
    name_option,
    plain_option,
    player_option,
    rules_given,
    rules_options,
)
from p2pfleet.cli.playing import CLOCK, refuse_together
from p2pfleet.cli.terminal import plain_console
from p2pfleet.net.addresses import IP
from p2pfleet.start.plans import TOURNAMENT_CLOCK, Options, TournamentPlan
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.standings import table_of
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.tournament.log import MAX_PLAYERS, MAX_ROUNDS


@click.command("tournament", short_help="Run a tournament that everyone joins once.")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False))
@rules_options
@click.option("--clock", type=CLOCK, help=f"The time for each turn. Default: {TOURNAMENT_CLOCK}.")
@click.option(
    "--rounds",
    type=click.IntRange(1, MAX_ROUNDS),
    metavar="N",
    help="Default: up to six players meet everyone, and more play enough Swiss rounds.",
)
@click.option(
    "--players",
    type=click.IntRange(2, MAX_PLAYERS),
    metavar="N",
    help="Start as soon as this many are here. Default: when you say so.",
)
@click.option("--phones", is_flag=True, help="Let guests enter on their phones, by a QR code.")
@listening_options
@player_option
@name_option
@plain_option
@browser_option
@bind_option
def command(
    folder: str,
    rules: Rules,
    clock: int | None,
    rounds: int | None,
    players: int | None,
    phones: bool,
    port: int | None,
    code: str | None,
    is_open: bool,
    player: str | None,
    name: str | None,
    plain: bool,
    browser: bool,
    bind: IP | None,
) -> int:
    """Run a tournament and keep it in DIR, or take up the one that is there.

    Each player runs `p2pfleet join` once. This machine carries their moves and keeps the time, but
    sees no fleet and can forge no match. With --phones it also plays for each phone, and so holds
    that fleet.
    """
    refuse_together("--code", ["--open"], "An open tournament has no code")
    refuse_together("--browser", ["--plain"], "Only one can show the tournament")
    if not folder.strip():
        raise click.UsageError("Name the folder that is to keep the tournament.")
    path = Path(os.path.expanduser(folder))  # noqa: PTH111 - Path's can raise
    asked = rules if rules_given() else None
    plan = TournamentPlan(path, asked, clock, rounds, players, code, is_open, port, phones)
    options = Options(data_folder(), name, bind=bind, player=player)
    return _organise(plan, options, choose_mode(plain=plain, browser=browser))


def _organise(plan: TournamentPlan, options: Options, mode: Mode) -> int:
    navigation, console = show(mode, options, plan), plain_console()
    if navigation.failure:
        raise navigation.failure
    if (model := navigation.organiser) is None:
        return ExitCode.INCOMPLETE
    if not mode.leaves_text:
        if model.table and not model.in_lobby:
            console.say(model.table.headline, *table_of(model.table, draws=console.draws))
        if model.over:
            console.tell(model.log[-1])
    if not model.over:
        console.say(f"The tournament waits in {plan.folder}. The same command takes it up.")
    return ExitCode.FAIR if model.over else ExitCode.INCOMPLETE
