"""The RECORD arguments of `verify`, `standings`, `replay` and `report`."""

from collections.abc import Iterable

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.failure import Failure, Misuse
from p2pfleet.records.copies import fullness
from p2pfleet.records.inputs import GivenRecord, given_records
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.record import audit, claimed_match
from p2pfleet_protocol.fairplay.verdict import Audit

RECORD_HELP = (
    "A RECORD is a file, a report page, a folder, a pattern such as *.fleet, - for standard input, "
    'the start of a match id, or "last".'
)


def all_records(names: Iterable[str]) -> tuple[list[GivenRecord], ExitCode]:
    """Complains of those that cannot be read, and gives the exit code for that."""
    records, code = [], ExitCode.FAIR
    for name in names:
        for given in given_records(data_folder(), name):
            if isinstance(given, Failure):
                code = max(code, complain(given))
            else:
                records.append(given)
    return records, code


def one_match(names: tuple[str, ...]) -> tuple[bytes, Audit]:
    """Exits unless they name just one match. One that is damaged later on can still be shown."""
    records, code = all_records(names)
    if code:
        raise click.exceptions.Exit(code)
    matches = {claimed_match(given.record) for given in records} - {None}
    if len(matches) > 1:
        raise Misuse(
            f"That names {len(matches)} matches, and this command takes one.",
            f"Give one file, such as {records[0].file}.",
        )
    audits = {record: audit(record) for record in dict.fromkeys(one.record for one in records)}
    given = max(records, key=lambda one: fullness(audits[one.record]))
    if not (audited := audits[given.record]).match:
        reason = audited.damage or "This record holds only an offer."
        hint = "" if audited.newer else "`p2pfleet history` lists your matches."
        complain(Failure(f"{given.file}: {reason}", hint))
        raise click.exceptions.Exit(ExitCode[audited.verdict.name])
    return given.record, audited
