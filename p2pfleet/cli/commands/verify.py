"""`p2pfleet verify`."""

import json
from collections import Counter
from functools import partial
from itertools import chain

import click

from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.options import complete_record, json_option
from p2pfleet.cli.record_arguments import RECORD_HELP, all_records
from p2pfleet.cli.terminal import progress, words_only
from p2pfleet.records.copies import audit_copies, audit_json, by_match
from p2pfleet.records.inputs import GivenRecord
from p2pfleet.system.pool import on_all_cores
from p2pfleet.ui.plain.verdicts import audit_lines, source_lines
from p2pfleet_protocol.fairplay.verdict import Verdict


@click.command("verify", epilog=RECORD_HELP)
@click.argument(
    "names", metavar="RECORD...", nargs=-1, required=True, shell_complete=complete_record
)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> int:
    """Check that both players of a match told the truth.

    Two records of one match are also compared. Exit code: 0 fair, 3 incomplete, 4 invalid,
    5 cheated; with several, the highest.
    """
    records, code = all_records(names)
    positions = by_match(records)
    groups = [[records[at] for at in group] for group in positions]
    judged = chain.from_iterable(
        on_all_cores(partial(_judge, as_json, not words_only()), groups, long=len(groups) > 8)
    )
    tracked = progress(judged, len(records), "Verifying", least=5)
    found = dict(zip(chain(*positions), tracked, strict=True))
    if found:
        click.echo(("\n" if as_json else "\n\n").join(found[at][1] for at in sorted(found)))
    verdicts = Counter(verdict for verdict, _ in found.values())
    if len(found) > 1 and not as_json:
        tally = ", ".join(f"{verdicts[one]} {one}" for one in Verdict if verdicts[one])
        click.echo(f"\n{len(found)} records: {tally}.")
    return max([code, *(ExitCode[verdict.name] for verdict in verdicts)])


def _judge(as_json: bool, draws: bool, copies: list[GivenRecord]) -> list[tuple[Verdict, str]]:
    """It may run in another process, and text is far cheaper to send back than an audit."""
    found = []
    for given, audit in zip(copies, audit_copies(copies), strict=True):
        if as_json:
            text = json.dumps(audit_json(given.file, audit, given.wrapping))
        else:
            text = "\n".join([*source_lines(given), *audit_lines(audit, draws=draws)])
        found.append((audit.verdict, text))
    return found
