"""`p2pfleet standings`."""

import json
from contextlib import closing
from pathlib import Path

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.options import json_option, page_option, write_page
from p2pfleet.cli.record_arguments import RECORD_HELP, RecordArguments, record_arguments
from p2pfleet.cli.terminal import showing_progress, words_only
from p2pfleet.records.cache import Cache
from p2pfleet.records.standings import Standings
from p2pfleet.records.tournament_check import Copy, DamagedLog, check_copies, copies_named
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.standings import standings_lines, tournament_lines


@click.command("standings", epilog=RECORD_HELP)
@record_arguments("RECORD...")
@json_option
@page_option("Also write the standings as a web page.")
def command(names: tuple[str, ...], player: str | None, as_json: bool, output: Path | None) -> int:
    """Make a league table from the records of several players.

    Copies of a match count once. A conviction is a loss, and an unfinished match scores nothing.
    A tournament's folder gives that tournament's own table. Name a player's data folder after it,
    or another copy, to see whether their logs agree.
    """
    if copies := copies_named(names):
        return _of_tournament(copies, as_json, output)
    named = RecordArguments(names, player)
    with closing(Cache(data_folder())) as cache, showing_progress("Reading the records") as track:
        if not (records := [one for item in named.opened(cache.identify) for one in item]):
            return named.code
        standings = Standings(cache.matches(records, track))
    if as_json:
        click.echo(json.dumps(standings.json()))
    else:
        click.echo("\n".join(standings_lines(standings, draws=not words_only())))
    if output:
        from p2pfleet.report.pages import standings_page

        write_page(output, standings_page(standings), err=as_json)
    return named.code


def _of_tournament(copies: list[Copy], as_json: bool, output: Path | None) -> int:
    try:
        with showing_progress("Checking the tournament") as track:
            standings = check_copies(copies, data_folder(), track)
    except DamagedLog as failure:
        complain(failure)
        return ExitCode.INVALID
    lines = tournament_lines(standings, draws=not words_only())
    click.echo(json.dumps(standings.json()) if as_json else "\n".join(lines))
    if output:
        from p2pfleet.report.pages import tournament_page

        write_page(output, tournament_page(standings), [copies[0].path], err=as_json)
    return ExitCode.FAIR if standings.findings.sound else ExitCode.INVALID
