"""Finding the games on the network, and joining one."""

import asyncio
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import FoundGame
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.series import Series
from p2pfleet.play.wire import Wire
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.link.endpoint import Obstacle, Refused
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.packets import VERSION

JOIN_TIMEOUT = 10.0
SETTLE = 0.25  # seconds for other hosts to answer, before the first found counts as the only one
BY_ADDRESS = (
    "Some networks block the multicast that finds games; joining by address still works: "
    "type the command that the host's screen shows."
)


class CodeWanted(Failure):
    """Joining can be tried again with a code, or with another one."""

    def __init__(self, sentence: str, hint: str, *, wrong: bool) -> None:
        super().__init__(sentence, hint)
        self.wrong = wrong


async def join(machine: Machine, network: Network, side: Side, plan: JoinPlan) -> Outcome:
    addresses = [near for one in plan.addresses for near in await network.resolve(one)]
    machine.store.identity()
    machine.store.check_writable()
    side = replace(side, lobby_timeout=side.lobby_timeout or JOIN_TIMEOUT)
    wire = Wire(
        machine, await network.open(0), GuestLink(machine.entropy, addresses, code=plan.code)
    )
    async with wire.running(lambda: wire.follow_host(network)):
        outcome = await Runner(machine, side, wire, Series(machine, side, None)).run()
    where = f"{addresses[0][0]}, UDP port {addresses[0][1]}"
    if outcome.refused:
        return replace(outcome, failure=_refusal(outcome.refused, where))
    if outcome.timed_out and not outcome.table:
        failure = Failure(
            f"No game was offered at {where}, within {side.lobby_timeout:g} s.",
            "Check that the host is waiting, that the address is the one on its screen, that you "
            "are on the same network, and that its firewall lets that port in.",
        )
        return replace(outcome, failure=failure)
    return outcome


def _refusal(refused: Refused, where: str) -> Failure:
    match refused.obstacle:
        case Obstacle.WRONG_CODE:
            return CodeWanted("That code is wrong.", "Check it on the host's screen.", wrong=True)
        case Obstacle.CODE_NEEDED:
            hint = "Give the one on the host's screen with --code."
            return CodeWanted("That game needs a code.", hint, wrong=False)
        case Obstacle.NO_CODE_NEEDED:
            return Failure(
                f"The game at {where}, is open and takes no code.",
                "If that is the game you meant, join without one.",
            )
        case Obstacle.FULL:
            return Failure(f"The game at {where}, is full.", "Ask its host to start another.")
        case Obstacle.VERSION:
            return Failure(
                f"The host speaks protocol version {refused.version}, and this program {VERSION}.",
                "Install the same release of p2pfleet on both machines.",
            )
        case Obstacle.UNKNOWN:
            return Failure(f"Pairing with {where}, kept breaking off.", "Try again.")


async def find_games(network: Network, patience: float, settle: float) -> list[FoundGame]:
    """The games seen within `settle` seconds of the first, or none after `patience`."""
    games: list[FoundGame] = []
    seen = False

    def changed(found: list[FoundGame]) -> None:
        nonlocal seen
        if found and not seen:
            seen = True
            limit.reschedule(asyncio.get_running_loop().time() + settle)
        games[:] = found

    try:
        async with asyncio.timeout(patience) as limit:
            await network.browse(changed)
    except TimeoutError:
        pass
    except OSError as error:
        raise Failure("Games cannot be looked for on this network.", BY_ADDRESS) from error
    return sorted(games, key=lambda game: (game.listing.name, game.addresses))
