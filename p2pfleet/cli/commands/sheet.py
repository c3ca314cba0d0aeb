"""`p2pfleet sheet`."""

from pathlib import Path

import click

from p2pfleet.cli.options import page_option, rules_options, write_page
from p2pfleet_protocol.game.rules import Rules


@click.command("sheet")
@rules_options
@page_option("The HTML file to write.", required=True)
def command(rules: Rules, output: Path) -> None:
    """Write grids to print, for play on paper."""
    from p2pfleet.report.sheet_page import sheet_page

    write_page(output, sheet_page(rules))
