"""`p2pfleet cheat`."""

from pathlib import Path

import click

from p2pfleet.cheat.ways import Way
from p2pfleet.cli.options import OutputFile, Word


@click.command("cheat")
@click.argument("way", type=Word([way.value for way in Way]))
@click.option("--record", type=OutputFile("record"), help="Also write the match's record there.")
def command(way: str, record: Path | None) -> None:
    """Try to cheat the computer, and see how it catches you."""
    from p2pfleet.cheat.attempt import Attempt
    from p2pfleet.records.outputs import save_output
    from p2pfleet.ui.plain.cheat import demonstrate

    attempt = Attempt(Way(way))
    for line in demonstrate(attempt):
        click.echo(line)
    if record:
        save_output(record, attempt.record, "Give --record another file.")
        click.echo(f"Record: {record}")
