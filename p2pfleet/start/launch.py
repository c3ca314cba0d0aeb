"""Carrying out a plan on this machine and its real network."""

from contextlib import closing
from dataclasses import replace

from p2pfleet.analysis.acquaintance import Introducing
from p2pfleet.analysis.history import audit_the_latest
from p2pfleet.background import in_background
from p2pfleet.failure import Failure
from p2pfleet.net.lan import Lan
from p2pfleet.play.context import Machine, Side, Terms
from p2pfleet.play.runner import Outcome
from p2pfleet.start import hosting, joining, saved, solo
from p2pfleet.start.plans import FriendPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.start.preplaced import Preplaced
from p2pfleet.start.stand_ins import standing_in
from p2pfleet.store.folder import Store


async def carry_out(plan: Plan, options: Options, side: Side, pause: float = 0) -> Outcome:
    """Every choice in `plan` must have been made: a host to join, a match to resume."""
    machine = Machine(Store(options.home))
    try:
        async with standing_in(side, options, machine.store) as side:
            if options.fleet is not None:
                side = replace(side, player=Preplaced(side, options.fleet))
            outcome = await _start(plan, machine, Lan(options.bind), side, pause)
    except Failure as failure:
        return Outcome(None, failure)
    if outcome.table:
        await in_background(lambda: audit_the_latest(machine.store))
    return outcome


async def _start(plan: Plan, machine: Machine, lan: Lan, side: Side, pause: float) -> Outcome:
    match plan:
        case PlayPlan():
            return await solo.play(machine, side, Terms(plan.rules, plan.first), plan.level, pause)
        case FriendPlan():
            raise NotImplementedError
        case ResumePlan():
            assert plan.match
            return await saved.resume(machine, lan, side, plan.match, plan.address, pause)
    with closing(Introducing(side.view, machine.store)) as view:
        side = replace(side, view=view)
        if isinstance(plan, JoinPlan):
            return await joining.join(machine, lan, side, plan)
        terms = Terms(plan.rules, plan.first)
        return await hosting.host(machine, lan, side, terms, plan.code, plan.port)
