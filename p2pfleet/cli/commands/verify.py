"""`p2pfleet verify`."""

import json
from collections import Counter
from functools import partial
from itertools import chain, islice

import click

from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.options import json_option
from p2pfleet.cli.record_arguments import RECORD_HELP, RecordArguments, record_arguments
from p2pfleet.cli.terminal import showing_progress, words_only
from p2pfleet.records.copies import MANY, by_match, counting, judge, match_of
from p2pfleet.records.findings import audit_json
from p2pfleet.records.inputs import GivenRecord, read
from p2pfleet.system.pool import on_all_cores
from p2pfleet.ui.plain.verdicts import audit_lines, source_lines
from p2pfleet_protocol.fairplay.verdict import Verdict

_Item = tuple[int, list[GivenRecord]]  # its place among the arguments, and its copies


@click.command("verify", epilog=RECORD_HELP)
@record_arguments("[RECORD]...")
@json_option
def command(names: tuple[str, ...], player: str | None, as_json: bool) -> int:
    """Check that both players of a match told the truth. Default: the last match.

    Two records of one match are also compared. Exit code: 0 fair, 3 incomplete, 4 invalid,
    5 cheated; with several, the highest.
    """
    with showing_progress("Reading the records") as track:
        named = RecordArguments(names, player)
        items = list(enumerate(named.opened(read)))
        groups = by_match(items, lambda item: max(match_of(one.record) or b"" for one in item[1]))
        work = partial(_verify, as_json, not words_only())
        judged = chain.from_iterable(on_all_cores(work, groups, long=len(groups) > MANY))
        found = sorted(track(judged, len(items), "Verifying"))
    if found:
        click.echo(("\n" if as_json else "\n\n").join(text for *_, text in found))
    verdicts = Counter(verdict for _, verdict, _ in found)
    if len(found) > 1 and not as_json:
        tally = ", ".join(f"{verdicts[one]} {one}" for one in Verdict if verdicts[one])
        click.echo(f"\n{len(found)} records: {tally}.")
    return max([named.code, *(ExitCode[verdict.name] for verdict in verdicts)])


def _verify(as_json: bool, draws: bool, items: list[_Item]) -> list[tuple[int, Verdict, str]]:
    """It may run in another process, and text is far cheaper to send back than an audit."""
    copies = [copy for _, item in items for copy in item]
    audits, found = iter(judge(copies).audits), []
    for place, item in items:
        own = list(islice(audits, len(item)))
        given, audit = item[at := counting(own)], own[at]
        if as_json:
            text = json.dumps(audit_json(given.file, audit, given.wrapping))
        else:
            text = "\n".join([*source_lines(given), *audit_lines(audit, draws=draws)])
        found.append((place, audit.verdict, text))
    return found
