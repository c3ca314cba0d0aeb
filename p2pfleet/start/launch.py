"""Carrying out a plan on this machine and its real network."""

from contextlib import closing
from dataclasses import replace

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure, Misuse
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Event, Seated, View
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome
from p2pfleet.records.history import remember
from p2pfleet.start.automatic import Preplaced, standing_in
from p2pfleet.start.introduction import IntroductionView
from p2pfleet.start.local import play_computer, play_friend, play_phone
from p2pfleet.start.network import host_match, join_match, reconnect
from p2pfleet.start.plans import FriendPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.start.tournament import return_to
from p2pfleet.start.unfinished import clear_leftovers, opened_for_resuming
from p2pfleet.store.folder import Store
from p2pfleet.store.migration import migrate
from p2pfleet.store.notes import load_notes
from p2pfleet.store.players import LocalPlayer, Players
from p2pfleet.store.tournaments import has_place
from p2pfleet.system.background import in_background
from p2pfleet.wording import parse_own_name
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.session.offers import Terms


class _CachingView:
    """A view that gives the cache each match as it ends, so that the history need not audit it."""

    def __init__(self, view: View, store: Store) -> None:
        self._view, self._store = view, store
        self._playing: Audit | None = None

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            if (last := self._playing) and last.over:
                in_background(lambda: remember(self._store, last))
            self._playing = event.state.audit
        self._view.show(event)

    def close(self) -> None:
        if self._playing:
            remember(self._store, self._playing)
        clear_leftovers(self._store)


async def carry_out(
    plan: Plan, options: Options, participant: Participant, pause: float = 0
) -> Outcome:
    """Play what the plan says, and return how it ended.

    Its host or match must be chosen already.
    """
    machine = Machine(Store(options.home))
    view = _CachingView(participant.view, machine.store)
    try:
        async with standing_in(replace(participant, view=view), options, machine.store) as seated:
            outcome = await _start(plan, options, machine, seated, pause)
    except Failure as failure:
        return Outcome(None, failure)
    await in_background(view.close)
    return outcome


def _open_player(store: Store, plan: Plan, options: Options) -> LocalPlayer:
    """Return the player of a new match. The `--name` of a folder's first match becomes theirs."""
    store.disk.make_folder(store.home)
    migrate(store)  # this marks a new folder, before it has records that would make it look old
    players = Players(store)
    if options.name and not (options.player or options.unattended or isinstance(plan, FriendPlan)):
        players.name_newcomer(options.name)
    return players.playing_as(options.player, options.name)


async def _start(
    plan: Plan, options: Options, machine: Machine, participant: Participant, pause: float
) -> Outcome:
    lan, person = Lan(options.bind), participant.player
    if options.fleet is not None:
        participant = replace(
            participant, player=Preplaced(participant, options.fleet, machine.store)
        )
    if isinstance(plan, ResumePlan):
        assert plan.match
        if has_place(machine.store, plan.match):
            return await return_to(machine, lan, participant, plan.match, plan.address)
        async with opened_for_resuming(machine, plan.match) as match:
            opponent = match.stored.file.opponent
            if opponent.level:
                level = Level(opponent.level)
                return await play_computer(machine, participant, match, level, pause)
            if opponent.friend and options.unattended:
                raise Misuse(
                    "That match is between two people at this keyboard.",
                    "Resume it without --auto or --bot.",
                )
            if opponent.friend and load_notes(match.journal.record).phone:
                return await play_phone(machine, participant, match, opponent.friend)
            if opponent.friend:
                return await play_friend(machine, participant, match, opponent.friend, person)
            return await reconnect(machine, lan, participant, match, plan.address)
    try:
        parse_own_name(participant.name)
    except GameError as error:  # an earlier release let the menu store it
        raise Misuse(str(error)) from error
    player = _open_player(machine.store, plan, options)
    if options.player or not isinstance(plan, FriendPlan):
        participant = replace(participant, key=player.identity())
    match plan:
        case PlayPlan(rules, first, level, clock):
            terms = Terms(rules, first, clock)
            return await play_computer(machine, participant, terms, level, pause)
        case FriendPlan(rules, first, friend, clock, phone=phone):
            terms = Terms(rules, first, clock)
            if phone:
                return await play_phone(machine, participant, terms, friend, options.player)
            return await play_friend(machine, participant, terms, friend, person, options.player)
    with closing(IntroductionView(participant.view, machine.store, player.store)) as view:
        participant = replace(participant, view=view)
        if isinstance(plan, JoinPlan):
            return await join_match(machine, lan, participant, plan)
        terms = Terms(plan.rules, plan.first, plan.clock, plan.watchers)
        return await host_match(machine, lan, participant, terms, plan.code, plan.port)
