"""Carrying out a plan on this machine and its real network."""

from contextlib import closing
from dataclasses import replace

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure, Misuse
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Event, Seated, SeatState, View
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome
from p2pfleet.records.history import remember
from p2pfleet.start.automatic import Preplaced, standing_in
from p2pfleet.start.introduction import Introducing
from p2pfleet.start.local import play_computer, play_friend
from p2pfleet.start.network import host_match, join_match, opened_for_resuming, reconnect
from p2pfleet.start.plans import FriendPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.start.unfinished import clear_leftovers
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet_protocol.session.offers import Terms


class _Remembering:
    """A view that keeps every table, so that the history need not audit those matches again."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.states: list[SeatState] = []

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self.states.append(event.state)
        self._view.show(event)


def _tidy(store: Store, played: list[SeatState]) -> None:
    for state in played:
        assert state.record
        remember(store, state.record, state.audit)
    clear_leftovers(store)


async def carry_out(
    plan: Plan, options: Options, participant: Participant, pause: float = 0
) -> Outcome:
    """Every choice in `plan` must have been made: a host to join, a match to resume."""
    machine, view = Machine(Store(options.home)), _Remembering(participant.view)
    try:
        async with standing_in(
            replace(participant, view=view), options, machine.store
        ) as participant:
            outcome = await _start(plan, options, machine, participant, pause)
    except Failure as failure:
        return Outcome(None, failure)
    await in_background(lambda: _tidy(machine.store, view.states))
    return outcome


async def _start(
    plan: Plan, options: Options, machine: Machine, participant: Participant, pause: float
) -> Outcome:
    lan, person = Lan(options.bind), participant.player
    if options.fleet is not None:
        participant = replace(participant, player=Preplaced(participant, options.fleet))
    match plan:
        case PlayPlan(rules, first, level, clock):
            return await play_computer(
                machine, participant, Terms(rules, first, clock), level, pause
            )
        case FriendPlan(rules, first, name, clock):
            return await play_friend(machine, participant, Terms(rules, first, clock), name, person)
        case ResumePlan(stem, address):
            assert stem
            async with opened_for_resuming(machine, stem) as match:
                opponent = match.stored.file.opponent
                if opponent.level:
                    return await play_computer(
                        machine, participant, match, Level(opponent.level), pause
                    )
                if opponent.friend and options.unattended:
                    raise Misuse(
                        "That match is between two people at this keyboard.",
                        "Resume it without --auto or --bot.",
                    )
                if opponent.friend:
                    return await play_friend(machine, participant, match, opponent.friend, person)
                return await reconnect(machine, lan, participant, match, address)
    with closing(Introducing(participant.view, machine.store)) as view:
        participant = replace(participant, view=view)
        if isinstance(plan, JoinPlan):
            return await join_match(machine, lan, participant, plan)
        terms = Terms(plan.rules, plan.first, plan.clock, plan.watchers)
        return await host_match(machine, lan, participant, terms, plan.code, plan.port)
