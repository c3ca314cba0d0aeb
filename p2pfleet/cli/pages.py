"""Writing an HTML page where the user asked for it."""

from pathlib import Path

import click

from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.record import MAGIC


def write_page(path: Path, page: str) -> None:
    if path.is_file() and read_record(path).startswith(MAGIC):
        raise Misuse(f"{path} is a record, and would be lost.", "Give -o a name ending in .html.")
    new = not path.exists()
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        if new and path.exists():
            path.unlink()
        raise Failure(f"Cannot write {path}: {error.strerror}.", "Give -o another file.") from error
    click.echo(f"Wrote {path}")
