"""Runs a plan on the right kind of screen, then turns its outcome into last words and a code.

The layers below load inside these functions, so that the menu's first frame does not wait for them.
"""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.params import BIND
from p2pfleet.cli.terminal import full_screen, on_terminal, run, words_only
from p2pfleet.failure import Failure
from p2pfleet.start.plans import Options, Plan, ResumePlan
from p2pfleet.store.settings import data_folder

if TYPE_CHECKING:
    from p2pfleet.play.runner import Outcome
    from p2pfleet.ui.plain.console import Console
    from p2pfleet.ui.screen.app import FleetApp


def plain_console() -> "Console":
    from p2pfleet.ui.plain.console import Console

    return Console(interactive=on_terminal(), draws=on_terminal() and not words_only())


def open_menu() -> int:
    bind = os.environ.get("P2PFLEET_BIND")
    options = Options(data_folder(), bind=BIND(bind) if bind else None)
    if full_screen(plain=False):
        outcome = run(_load_app()(options).sit())
        return _conclude(outcome, None, told=False) if outcome else 0
    from p2pfleet.ui.plain.menu import choose_plan

    plan = run(choose_plan(plain_console(), options))
    return sit(plan, options, plain=True, record=None) if plan else 0


def sit(plan: Plan, options: Options, plain: bool, record: Path | None) -> int:
    if full_screen(plain) and not options.unattended:
        if isinstance(plan, ResumePlan):
            _check_resumable(plan, options)
        outcome = run(_load_app()(options, plan).sit())
        return _conclude(outcome, record, told=False) if outcome else ExitCode.INCOMPLETE
    from p2pfleet.ui.plain.sitting import PlainSitting

    return _conclude(run(PlainSitting(plain_console(), options).run(plan)), record, told=True)


def _load_app() -> "type[FleetApp]":
    """Loading makes no garbage, so the collector neither runs meanwhile nor looks at it later."""
    gc.disable()
    from p2pfleet.ui.screen.app import FleetApp

    gc.freeze()
    gc.enable()
    return FleetApp


def _check_resumable(plan: ResumePlan, options: Options) -> None:
    from p2pfleet.start.saved import candidates
    from p2pfleet.store.folder import Store

    candidates(Store(options.home), plan.match)


def _conclude(outcome: "Outcome", copy: Path | None, told: bool) -> int:
    """`told`: a final verdict is on the screen already. The code depends on the record alone."""
    from p2pfleet.store.records import read_record
    from p2pfleet.ui.plain.verdicts import verdict_line
    from p2pfleet_protocol.fairplay.record import audit

    code, say = ExitCode.INCOMPLETE, plain_console().say
    if outcome.table and (path := outcome.table.record):
        # After a failure the disk may hold less than the table saw.
        audited = audit(read_record(path)) if outcome.failure else outcome.table.audit
        code = ExitCode[audited.verdict.name]
        if outcome.timed_out and audited.waiting_for:
            say(f"Gave up waiting for {outcome.table.opponent}.")
        if audited.waiting_for or not told:
            say(verdict_line(audited), f"Record: {path}")
        if audited.waiting_for and outcome.table.resigning and not audited.victor:
            say(f"Your resignation waits for your move. To send it: p2pfleet resume {path.stem}")
        elif audited.waiting_for:
            say(f"To go on later: p2pfleet resume {path.stem}")
        elif outcome.undelivered:
            say(
                f"{outcome.table.opponent} may lack the last entry. "
                f"To deliver it when they resume: p2pfleet resume {path.stem}"
            )
        if copy:
            code = max(code, write_copy(copy, read_record(path)))
    return complain(outcome.failure) if outcome.failure else code


def write_copy(path: Path, data: bytes) -> ExitCode:
    try:
        path.write_bytes(data)
    except OSError as error:
        hint = "The record is safe in the data folder."
        return complain(Failure(f"Cannot write {path}: {error.strerror}.", hint))
    plain_console().say(f"Also written to: {path}")
    return ExitCode.FAIR
