"""`p2pfleet verify`."""

import json
from collections import Counter

import click

from p2pfleet.analysis.audits import audit_json, audit_together
from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.params import complete_record, json_option
from p2pfleet.cli.terminal import progress, words_only
from p2pfleet.failure import Failure
from p2pfleet.store.records import find_record, read_record
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.verdicts import audit_lines
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable


@click.command("verify")
@click.argument(
    "names", metavar="RECORD...", nargs=-1, required=True, shell_complete=complete_record
)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> int:
    """Check that both players of a match told the truth.

    A RECORD is a path, the start of a match id, or "last". Two records of one match are also
    compared. Exit code: 0 fair, 3 incomplete, 4 invalid, 5 cheated; with several, the highest.
    """
    code, files, records = ExitCode.FAIR, [], []
    for name in names:
        try:
            path = find_record(data_folder(), name)
            records.append(read_record(path))
            files.append(str(path))
        except Failure as failure:
            code = complain(failure)

    texts, verdicts = {}, Counter[Verdict]()
    for position, audit in progress(audit_together(records), len(records), "Verifying", least=20):
        code = max(code, ExitCode[audit.verdict.name])
        verdicts[audit.verdict] += 1
        if as_json:
            texts[position] = json.dumps(audit_json(files[position], audit))
        else:
            lines = audit_lines(audit, draws=not words_only())
            texts[position] = "\n".join([printable(files[position]), *lines])
    if texts:
        click.echo(("\n" if as_json else "\n\n").join(texts[at] for at in sorted(texts)))
    if len(texts) > 1 and not as_json:
        tally = ", ".join(f"{verdicts[one]} {one}" for one in Verdict if verdicts[one])
        click.echo(f"\n{len(texts)} records: {tally}.")
    return code
