"""The one record that `replay` and `report` work on."""

from pathlib import Path

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.failure import Failure
from p2pfleet.store.records import find_record, read_record
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit


def readable_record(name: str) -> tuple[Path, Audit]:
    """Exits unless the record holds a match. One that is damaged later on can still be shown."""
    path = find_record(data_folder(), name)
    audited = audit(read_record(path))
    if not audited.match:
        reason = audited.damage or "This record holds only an offer."
        complain(Failure(f"{path}: {reason}", "`p2pfleet history` lists your matches."))
        raise click.exceptions.Exit(ExitCode[audited.verdict.name])
    return path, audited
