"""Carrying out a plan, with a sitting as its view."""

from functools import partial

from p2pfleet.model.match.sitting import Sitting
from p2pfleet.play.participant import Participant, Player
from p2pfleet.play.runner import Outcome
from p2pfleet.start.launch import carry_out
from p2pfleet.start.plans import FriendPlan, Plan
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players

COMPUTER_PAUSE = 0.6  # seconds: long enough to see one's own shot land before the reply does


async def play(sitting: Sitting, plan: Plan, player: Player) -> Outcome:
    """Play until the sitting ends, and return how it ended."""
    options, front_end = sitting.options, sitting.front_end
    if isinstance(plan, FriendPlan):
        sitting.handicap = plan.hinted
    participant = Participant(
        name=options.name or Players(Store(options.home)).named(options.player).name,
        player=player,
        view=sitting,
        controls=sitting.controls,
        rematches=front_end.attended,
        attended=front_end.attended,
        lobby_timeout=options.timeout,
        match_timeout=options.timeout or front_end.patience,
        seat_phone=partial(front_end.services.seat_phone, options, sitting.handicap),
    )
    pause = COMPUTER_PAUSE if front_end.has_screen else 0
    outcome = await carry_out(plan, options, participant, pause)
    if front_end.has_screen and sitting.waiting and sitting.waiting.over:
        await sitting.left.wait()  # a tournament's final table stays in view
    return outcome
