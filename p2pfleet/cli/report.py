"""`p2pfleet report`."""

from pathlib import Path

import click

from p2pfleet.cli.pages import write_page
from p2pfleet.cli.params import complete_record, output_option
from p2pfleet.cli.readable import readable_record
from p2pfleet.cli.terminal import progress
from p2pfleet.store.records import read_record


@click.command("report")
@click.argument("record", shell_complete=complete_record)
@output_option
def command(record: str, output: Path) -> None:
    """Write one self-contained web page about a match.

    RECORD is a path, the start of a match id, or "last".
    """
    from p2pfleet.analysis.review import review_turns
    from p2pfleet.report.match_page import match_page

    path, audit = readable_record(record)
    reviews = list(progress(review_turns(audit), len(audit.turns), "Reviewing", least=10))
    write_page(output, match_page(audit, reviews, read_record(path)))
