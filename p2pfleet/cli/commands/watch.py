"""`p2pfleet watch`."""

from functools import partial
from pathlib import Path

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.front_ends import Mode, choose_mode, show
from p2pfleet.cli.options import (
    SECONDS,
    OutputFile,
    Typed,
    bind_option,
    browser_option,
    plain_option,
)
from p2pfleet.cli.playing import refuse_together, write_copy
from p2pfleet.cli.terminal import plain_console, run
from p2pfleet.failure import Failure
from p2pfleet.model.pages.hall import ProjectorPage
from p2pfleet.model.pages.watch import FollowPage
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel, players_text
from p2pfleet.net.addresses import IP
from p2pfleet.net.lan import Lan
from p2pfleet.records.findings import verdict_line
from p2pfleet.records.outputs import keep_somewhere
from p2pfleet.start.finding import choose_game_to_watch
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import JoinPlan, Options
from p2pfleet.store.disk import Disk
from p2pfleet.store.settings import data_folder
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet.ui.plain.standings import standings_lines
from p2pfleet_protocol.fairplay.record import record_in


@click.command("watch", short_help="Follow a match, or all of them on a projector.")
@click.argument(
    "where", metavar="[NAME | ADDRESS]", type=Typed("address", parse_invitation), required=False
)
@click.option(
    "--record", type=OutputFile("record"), help="Write the last match's record to this file."
)
@plain_option
@browser_option
@click.option("--timeout", type=SECONDS, help="Give up after this much silence.")
@click.option("--all", "every", is_flag=True, help="Every match at once, with the standings.")
@click.option(
    "--records",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="With --all: keep the records in this folder, and count those already there.",
)
@bind_option
def command(
    where: JoinPlan | None,
    record: Path | None,
    plain: bool,
    browser: bool,
    timeout: float | None,
    every: bool,
    records: Path | None,
    bind: IP | None,
) -> int:
    """Follow a match that is hosted with --watchers, and check every answer.

    NAME is either player's. The exit code is that of `verify` for the last match.
    """
    refuse_together("--browser", ["--plain"], "Only one can show the match")
    options = Options(data_folder(), timeout=timeout, bind=bind)
    mode = choose_mode(plain=plain, browser=browser)
    if not every:
        if records:
            raise click.UsageError("--records goes with --all. For one match, use --record FILE.")
        return _one(where or JoinPlan(), options, mode, record)
    if where or record or timeout:
        raise click.UsageError("--all takes no name, address, --record or --timeout.")
    if records is None:
        raise click.UsageError("--all needs --records DIR, the folder for the matches' records.")
    return _all(WatchedRecords(records.expanduser(), Disk()), options, mode)


def _one(plan: JoinPlan, options: Options, mode: Mode, copy: Path | None) -> int:
    console, lan = plain_console(), Lan(options.bind)
    ask = partial(console.choose, "Which game?")
    plan = run(choose_game_to_watch(lan, plan, options.timeout, say=console.say, ask=ask))
    model = WatchModel(plan, options)
    failure = show(mode, options, partial(FollowPage, model=model)).failure
    if model.watched is None:
        return complain(failure) if failure else ExitCode.INCOMPLETE
    audit = model.watched.audit
    if not (mode.leaves_text and audit.over):
        console.say(verdict_line(audit))
    code = ExitCode[audit.verdict.name]
    if copy:
        record = record_in(audit)
        keep_somewhere(record, anywhere=False)  # so that the next run may use the same name
        code = max(code, write_copy(copy, record, partial(keep_somewhere, record)))
    return max(code, complain(failure)) if failure else code


def _all(folder: WatchedRecords, options: Options, mode: Mode) -> int:
    projector, console = Projector(options.home, folder), plain_console()
    failure = show(mode, options, partial(ProjectorPage, projector=projector)).failure
    projector.on_change = lambda: None
    projector.count()
    console.say(*standings_lines(projector.standings, draws=console.draws))
    console.say(f"Records: {folder.folder}")
    code = complain(projector.save_failure) if projector.save_failure else 0
    for audit in projector.unsaved():
        kept = keep_somewhere(record_in(audit))
        where = f"is in {kept}" if kept else "could be saved nowhere. Its players have theirs."
        complain(Failure(f"The record of {players_text(audit)} {where}"))
    return complain(failure) if failure else code
