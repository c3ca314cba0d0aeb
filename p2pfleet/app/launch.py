"""Carrying out a plan on this machine and its real network."""

from contextlib import closing
from dataclasses import replace
from secrets import SystemRandom

from p2pfleet.app import lobby, saved, solo
from p2pfleet.app.acquaintance import Introducing
from p2pfleet.app.background import in_background
from p2pfleet.app.context import Machine, Side, Terms
from p2pfleet.app.history import audit_the_latest
from p2pfleet.app.plans import HostPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.app.runner import Outcome
from p2pfleet.failure import Failure, Misuse
from p2pfleet.net.lan import Lan
from p2pfleet.player import Notice
from p2pfleet.store.folder import Store
from protocol.game.errors import GameError
from protocol.game.fleet import Fleet
from protocol.game.knowledge import Knowledge
from protocol.game.placing import random_fleet
from protocol.game.rules import Rules
from protocol.game.squares import Salvo
from protocol.game.typed import parse_fleet


async def carry_out(plan: Plan, options: Options, side: Side, pause: float = 0) -> Outcome:
    """Every choice in `plan` must have been made: a host to join, a match to resume."""
    machine = Machine(Store(options.home))
    outcome = await _carry_out(plan, machine, options, side, pause)
    if outcome.table:
        await in_background(lambda: audit_the_latest(machine.store))
    return outcome


async def _carry_out(
    plan: Plan, machine: Machine, options: Options, side: Side, pause: float
) -> Outcome:
    lan = Lan(options.bind)
    if options.fleet is not None:
        side = replace(side, player=_Preplaced(side, options.fleet))
    try:
        match plan:
            case PlayPlan():
                terms = Terms(plan.rules, plan.first)
                return await solo.play(machine, side, terms, plan.level, pause)
            case ResumePlan():
                assert plan.match
                return await saved.resume(machine, lan, side, plan.match, plan.address, pause)
        with closing(Introducing(side.view, machine.store)) as view:
            side = replace(side, view=view)
            match plan:
                case HostPlan():
                    terms = Terms(plan.rules, plan.first)
                    return await lobby.host(machine, lan, side, terms, plan.code, plan.port)
                case JoinPlan():
                    found = [near for one in plan.addresses for near in await lan.resolve(one)]
                    return await lobby.join(machine, lan, side, found, plan.code)
    except Failure as failure:
        return Outcome(None, failure)


class _Preplaced:
    """Places the fleet that was given on the command line, in place of asking."""

    def __init__(self, side: Side, text: str) -> None:
        self._side = side
        self._text: str | None = text

    async def place(self, rules: Rules) -> Fleet:
        if self._text is not None:
            try:
                fleet = parse_fleet(rules, self._text)
            except GameError as error:
                self._object(f"--fleet does not fit the rules of this match. {error}")
            else:
                if fleet:
                    self._text = None  # the match reveals it, so a rematch must not use it again
                return fleet or random_fleet(rules, SystemRandom())
        return await self._side.player.place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        return await self._side.player.shoot(knowledge, allowance)

    def _object(self, sentence: str) -> None:
        if not self._side.rematches:  # nobody is there to ask
            raise Misuse(sentence, "Go on with `p2pfleet resume --fleet` and another fleet.")
        self._text = None
        self._side.view.show(Notice(sentence, warning=True))
