"""`p2pfleet cheat`."""

from pathlib import Path

import click

from p2pfleet.cheat.ways import Way
from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.front_ends import choose_mode, show
from p2pfleet.cli.options import OutputFile, Word, browser_option, plain_option
from p2pfleet.cli.playing import refuse_together, write_copy
from p2pfleet.cli.terminal import on_terminal
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import data_folder


@click.command("cheat")
@click.argument("way", type=Word([way.value for way in Way]), required=False)
@click.option("--record", type=OutputFile("record"), help="Write the last attempt's record there.")
@plain_option
@browser_option
def command(way: str | None, record: Path | None, plain: bool, browser: bool) -> int:
    """Try to cheat the computer, and see how you are caught.

    Lie about a hit, move a ship, overlap two ships, or swap your fleet at the end. With a way named
    and no terminal, it makes that move itself. Nothing enters your history.
    """
    from p2pfleet.cheat.attempt import Attempt
    from p2pfleet.model.pages.cheat import WaysPage
    from p2pfleet.ui.plain.cheat import demonstrate

    refuse_together("--browser", ["--plain"], "The game is shown in one way")
    chosen, records = Way(way) if way else None, list[bytes]()
    if chosen and not (browser or on_terminal()):
        click.echo("\n".join(demonstrate(attempt := Attempt(chosen))))
        records.append(attempt.record)
    else:
        mode = choose_mode(plain=plain, browser=browser)
        show(mode, Options(data_folder()), lambda pages: WaysPage(pages, chosen, records.append))
    if record and records:
        return write_copy(record, records[-1], lambda: None)
    if record:
        click.echo(f"No attempt came to a verdict, so {record} was not written.", err=True)
        return ExitCode.INCOMPLETE
    return 0
