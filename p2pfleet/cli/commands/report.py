"""`p2pfleet report`."""

from pathlib import Path

import click

from p2pfleet.cli.options import page_option, write_page
from p2pfleet.cli.record_arguments import RECORD_HELP, one_match, record_arguments
from p2pfleet.cli.terminal import showing_progress
from p2pfleet.records.inputs import File
from p2pfleet.records.outputs import match_stem, save_here
from p2pfleet.store.settings import data_folder


@click.command("report", epilog=RECORD_HELP)
@record_arguments("[RECORD]")
@page_option(
    "The HTML file to write. Default: a new one in this folder, named after the players.",
    content="report",
)
def command(names: tuple[str, ...], player: str | None, output: Path | None) -> None:
    """Write one self-contained web page about a match. Default: the last."""
    from p2pfleet.records.coach import review_match
    from p2pfleet.report.match_page import match_page

    with showing_progress("Preparing the report") as track:
        records, audit = one_match(names, player)
        page = match_page(audit, review_match(audit, data_folder(), track), records)
    if output:
        write_page(output, page, [Path(name).parent for name in names])
    else:
        file = File(f"{match_stem(audit)}.html", page.encode())
        click.echo(f"Wrote {save_here(file, data_folder())}")
