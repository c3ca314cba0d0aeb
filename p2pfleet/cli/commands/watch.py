"""`p2pfleet watch`."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.options import (
    SECONDS,
    OutputFile,
    Typed,
    bind_option,
    browser_option,
    plain_option,
)
from p2pfleet.cli.playing import refuse_together, write_copy
from p2pfleet.cli.terminal import full_screen, on_screen, plain_console, run
from p2pfleet.failure import Failure
from p2pfleet.model.match import UNATTENDED_TIMEOUT
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel, players_text
from p2pfleet.net.addresses import IP
from p2pfleet.net.lan import Lan
from p2pfleet.records.outputs import keep_somewhere
from p2pfleet.start.finding import choose_game
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import JoinPlan, Options
from p2pfleet.store.disk import Disk
from p2pfleet.store.settings import data_folder
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.plain.standings import standings_lines
from p2pfleet.ui.plain.verdicts import verdict_line
from p2pfleet.ui.plain.watch import PlainProjector, PlainWatcher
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
    if not every:
        if records:
            raise click.UsageError("--records goes with --all. For one match, use --record FILE.")
        return _one(where or JoinPlan(), options, plain, browser, record)
    if where or record or timeout:
        raise click.UsageError("--all takes no name, address, --record or --timeout.")
    if records is None:
        raise click.UsageError("--all needs --records DIR, the folder for the matches' records.")
    return project(WatchedRecords(records.expanduser(), Disk()), options, plain, browser)


def _one(plan: JoinPlan, options: Options, plain: bool, browser: bool, copy: Path | None) -> int:
    console, lan = plain_console(), Lan(options.bind)
    ask = partial(console.choose, "Which game?")
    plan = run(choose_game(lan, plan, options.timeout, say=console.say, ask=ask, watch=True))
    model = WatchModel(plan, options)
    if browser:
        from p2pfleet.cli.browsing import in_browser
        from p2pfleet.ui.browser.scenes.watch import WatchScene

        in_browser(options, lambda app: WatchScene(app, model))
    elif full_screen(plain):
        from p2pfleet.ui.screen.screens.watch import WatchOneScreen

        on_screen(options, WatchOneScreen(model))
    else:
        PlainWatcher(console, model)
        run(_until_stopped(model.run(None if console.interactive else UNATTENDED_TIMEOUT)))
    failure = model.failure
    if model.watched is None:
        return complain(failure) if failure else ExitCode.INCOMPLETE
    audit = model.watched.audit
    if browser or full_screen(plain) or not audit.over:
        console.say(verdict_line(audit))
    code = ExitCode[audit.verdict.name]
    if copy:
        record = record_in(audit)
        keep_somewhere(record, anywhere=False)  # so that the next run may use the same name
        code = max(code, write_copy(copy, record, partial(keep_somewhere, record)))
    return max(code, complain(failure)) if failure else code


def project(
    folder: WatchedRecords | None, options: Options, plain: bool, browser: bool = False
) -> int:
    projector, console = Projector(options.home, folder), plain_console()
    if browser:
        from p2pfleet.cli.browsing import in_browser
        from p2pfleet.ui.browser.scenes.watch import ProjectorScene

        in_browser(options, lambda app: ProjectorScene(app, projector))
    elif full_screen(plain):
        from p2pfleet.ui.screen.screens.projector import ProjectorScreen

        on_screen(options, ProjectorScreen(projector))
    else:
        PlainProjector(console, projector)
        console.say("Watching every match that allows it. Ctrl-C stops.")
        run(_until_stopped(projector.run_here(options)))
    projector.on_change = lambda: None
    projector.count()
    console.say(*standings_lines(projector.standings, draws=console.draws))
    if folder:
        console.say(f"Records: {folder.folder}")
    code = complain(projector.save_failure) if projector.save_failure else 0
    for audit in projector.unsaved():
        kept = keep_somewhere(record_in(audit))
        where = f"is in {kept}" if kept else "could be saved nowhere. Its players have theirs."
        complain(Failure(f"The record of {players_text(audit)} {where}"))
    return complain(projector.failure) if projector.failure else code


async def _until_stopped(watching: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(watching)
    with on_signals(task.cancel), suppress(asyncio.CancelledError):
        await task
