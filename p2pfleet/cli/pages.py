"""Writing an HTML page where the user asked for it."""

from collections.abc import Callable
from pathlib import Path

import click

from p2pfleet.cli.params import F, OutputFile
from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.record import MAGIC


def page_option(help: str, *, required: bool = False) -> Callable[[F], F]:
    return click.option("-o", "--output", type=OutputFile(), required=required, help=help)


def write_page(path: Path, page: str, *, quietly: bool = False) -> None:
    """`quietly` keeps standard output for JSON."""
    if path.is_file() and read_record(path).startswith(MAGIC):
        raise Misuse(f"{path} is a record, and would be lost.", "Give -o a name ending in .html.")
    new = not path.exists()
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        if new and path.exists():
            path.unlink()
        raise Failure(f"Cannot write {path}: {error.strerror}.", "Give -o another file.") from error
    click.echo(f"Wrote {path}", err=quietly)
