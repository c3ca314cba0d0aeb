"""`p2pfleet standings`."""

import json
from pathlib import Path

import click

from p2pfleet.cli.options import complete_record, json_option, page_option
from p2pfleet.cli.record_arguments import RECORD_HELP, all_records
from p2pfleet.cli.terminal import progress, words_only
from p2pfleet.records.copies import audit_copies, by_match
from p2pfleet.records.inputs import GivenRecord
from p2pfleet.records.standings import LeftOut, Meeting, Standings, meetings
from p2pfleet.report.saving import write_page
from p2pfleet.system.pool import on_all_cores
from p2pfleet.ui.plain.standings import standings_lines


@click.command("standings", epilog=RECORD_HELP)
@click.argument(
    "names", metavar="RECORD...", nargs=-1, required=True, shell_complete=complete_record
)
@json_option
@page_option("Also write the standings as a web page.")
def command(names: tuple[str, ...], as_json: bool, output: Path | None) -> int:
    """Make a league table from the records of several players.

    Copies of a match count once. A conviction is a loss, and an unfinished match scores nothing.
    """
    records, code = all_records(names)
    if not records:
        return code
    groups = [[records[at] for at in positions] for positions in by_match(records)]
    found = progress(
        on_all_cores(_meetings, groups, long=len(groups) > 8), len(groups), "Verifying", least=5
    )
    tournament = Standings(one for group in found for one in group)
    if as_json:
        click.echo(json.dumps(tournament.json()))
    else:
        click.echo("\n".join(standings_lines(tournament, draws=not words_only())))
    if output:
        from p2pfleet.report.pages import standings_page

        write_page(output, standings_page(tournament))
        click.echo(f"Wrote {output}", err=as_json)
    return code


def _meetings(copies: list[GivenRecord]) -> list[Meeting | LeftOut]:
    return meetings([given.file for given in copies], audit_copies(copies))
