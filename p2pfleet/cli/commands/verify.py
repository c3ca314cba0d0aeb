"""`p2pfleet verify`."""

import json
from functools import partial
from itertools import chain, islice

import click

from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.options import browser_option, json_option
from p2pfleet.cli.record_arguments import RECORD_HELP, RecordArguments, record_arguments
from p2pfleet.cli.terminal import showing_progress, words_only
from p2pfleet.records.copies import MANY, by_match, counting, judge, match_of
from p2pfleet.records.findings import audit_json, short_answer, tally_text
from p2pfleet.records.inputs import GivenRecord, read
from p2pfleet.system.pool import on_all_cores
from p2pfleet.ui.plain.verdicts import audit_lines, source_lines
from p2pfleet_protocol.fairplay.verdict import Verdict

_Item = tuple[int, list[GivenRecord]]  # its place among the arguments, and its copies


@click.command("verify", epilog=RECORD_HELP)
@record_arguments("[RECORD]...")
@json_option
@browser_option
def command(names: tuple[str, ...], player: str | None, as_json: bool, browser: bool) -> int:
    """Check that both players of a match told the truth. Default: the last match.

    Two records of one match are also compared. Exit code: 0 fair, 3 incomplete, 4 invalid,
    5 cheated; with several, the highest.
    """
    if browser:
        return _in_a_browser(names, player)
    with showing_progress("Reading the records") as track:
        named = RecordArguments(names, player)
        items = list(enumerate(named.opened(read)))
        groups = by_match(items, lambda item: max(match_of(one.record) or b"" for one in item[1]))
        work = partial(_verify, as_json, not words_only())
        judged = chain.from_iterable(on_all_cores(work, groups, long=len(groups) > MANY))
        found = sorted(track(judged, len(items), "Verifying"))
    if found:
        click.echo(("\n" if as_json else "\n\n").join(text for *_, text in found))
    verdicts = [verdict for _, verdict, _ in found]
    if len(found) > 1 and not as_json:
        click.echo(f"\n{tally_text(verdicts)}")
    return max([named.code, *(ExitCode[verdict.name] for verdict in verdicts)])


def _in_a_browser(names: tuple[str, ...], player: str | None) -> int:
    """Open "Check a match" on those records. With none named, the page asks for files."""
    from p2pfleet.cli.front_ends import Mode, show
    from p2pfleet.cli.playing import refuse_together
    from p2pfleet.model.pages.check import CheckPage
    from p2pfleet.start.plans import Options
    from p2pfleet.store.settings import data_folder

    refuse_together("--browser", ["--json"], "One is for people, and the other for programs")
    records, code = [], ExitCode.FAIR
    if names:
        named = RecordArguments(names, player)
        records, code = [copy for item in named.opened(read) for copy in item], named.code
        if not records:
            return code
    verdicts: list[Verdict] = []
    first = partial(CheckPage, records=records, verdicts=verdicts)
    show(Mode.BROWSER, Options(data_folder(), player=player), first)
    unchecked = ExitCode.INCOMPLETE if records and not verdicts else ExitCode.FAIR
    return max([code, unchecked, *(ExitCode[verdict.name] for verdict in verdicts)])


def _verify(as_json: bool, draws: bool, items: list[_Item]) -> list[tuple[int, Verdict, str]]:
    """Return the place, verdict and text of each item of one match.

    It may run in another process, and text is far cheaper to send back than an audit.
    """
    copies = [copy for _, item in items for copy in item]
    audits, found = iter(judge(copies).audits), []
    for place, item in items:
        own = list(islice(audits, len(item)))
        given, audit = item[at := counting(own)], own[at]
        if as_json:
            text = json.dumps(audit_json(given.file, audit, given.wrapping))
        else:
            lines = [short_answer(audit), *source_lines(given), *audit_lines(audit, draws=draws)]
            text = "\n".join(lines)
        found.append((place, audit.verdict, text))
    return found
