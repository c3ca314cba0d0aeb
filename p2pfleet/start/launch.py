"""Carrying out a plan on this machine and its real network."""

from contextlib import closing
from dataclasses import replace

from p2pfleet.analysis.acquaintance import Introducing
from p2pfleet.analysis.history import remember
from p2pfleet.background import in_background
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure, Misuse
from p2pfleet.net.lan import Lan
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import Event, Seated, View
from p2pfleet.play.runner import Outcome
from p2pfleet.play.table import Table
from p2pfleet.start import friend, hosting, joining, resuming, saved, solo
from p2pfleet.start.plans import FriendPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.start.preplaced import Preplaced
from p2pfleet.start.stand_ins import standing_in
from p2pfleet.store.folder import Store
from p2pfleet_protocol.session.offers import Terms


class _Remembering:
    """A view that keeps every table, so that the history need not audit those matches again."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.tables: list[Table] = []

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self.tables.append(event.table)
        self._view.show(event)


def _tidy(store: Store, played: list[Table]) -> None:
    for table in played:
        assert table.record
        remember(store, table.record, table.audit)
    saved.clear_leftovers(store)


async def carry_out(plan: Plan, options: Options, side: Side, pause: float = 0) -> Outcome:
    """Every choice in `plan` must have been made: a host to join, a match to resume."""
    machine, view = Machine(Store(options.home)), _Remembering(side.view)
    try:
        async with standing_in(replace(side, view=view), options, machine.store) as side:
            outcome = await _start(plan, options, machine, side, pause)
    except Failure as failure:
        return Outcome(None, failure)
    await in_background(lambda: _tidy(machine.store, view.tables))
    return outcome


async def _start(
    plan: Plan, options: Options, machine: Machine, side: Side, pause: float
) -> Outcome:
    lan, person = Lan(options.bind), side.player
    if options.fleet is not None:
        side = replace(side, player=Preplaced(side, options.fleet))
    match plan:
        case PlayPlan(rules, first, level, clock):
            return await solo.play(machine, side, Terms(rules, first, clock), level, pause)
        case FriendPlan(rules, first, name, clock):
            return await friend.play(machine, side, Terms(rules, first, clock), name, person)
        case ResumePlan(stem, address):
            assert stem
            async with resuming.loaded(machine, stem) as match:
                company = match.stored.file.company
                if company.level:
                    return await solo.play(machine, side, match, Level(company.level), pause)
                if company.friend and options.unattended:
                    raise Misuse(
                        "That match is between two people at this keyboard.",
                        "Resume it without --auto or --bot.",
                    )
                if company.friend:
                    return await friend.play(machine, side, match, company.friend, person)
                return await resuming.reconnect(machine, lan, side, match, address)
    with closing(Introducing(side.view, machine.store)) as view:
        side = replace(side, view=view)
        if isinstance(plan, JoinPlan):
            return await joining.join(machine, lan, side, plan)
        terms = Terms(plan.rules, plan.first, plan.clock, plan.watchers)
        return await hosting.host(machine, lan, side, terms, plan.code, plan.port)
