"""Playing the computer."""

import asyncio

from p2pfleet.computer.levels import Level
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.controls import Controls, Wish
from p2pfleet.play.events import Event, RematchWishes, View
from p2pfleet.play.keeper import Resumption
from p2pfleet.play.player import Player
from p2pfleet.play.runner import Outcome
from p2pfleet.present.sentences import computer_name
from p2pfleet.start.local import play_locally
from p2pfleet.start.stand_ins import computer_opponent
from p2pfleet.store.secrets_file import Company
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.session.offers import Terms


class _Opponent:
    """The computer's player and view. It loads while the person places, and takes any rematch."""

    def __init__(self, loading: asyncio.Future[tuple[Player, View]], pause: float) -> None:
        self.controls = Controls()
        self._loading, self._pause = loading, pause
        self._view: View | None = None
        self._unseen: list[Event] = []

    async def place(self, rules: Rules) -> Fleet:
        return await (await self._player()).place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        player = await self._player()
        salvo, _ = await asyncio.gather(
            player.shoot(knowledge, allowance), asyncio.sleep(self._pause)
        )
        return salvo

    def show(self, event: Event) -> None:
        (self._view.show if self._view else self._unseen.append)(event)
        if isinstance(event, RematchWishes) and event.theirs:
            self.controls.send(Wish.REMATCH)

    async def _player(self) -> Player:
        player, self._view = await asyncio.shield(self._loading)
        while self._unseen:
            self._view.show(self._unseen.pop(0))
        return player


async def play(
    machine: Machine, side: Side, start: Terms | Resumption, level: Level, pause: float = 0
) -> Outcome:
    """`pause` is the least time that the computer takes over a shot, so a person can follow."""
    # Not `machine.aside`: a program must not exit while NumPy is half loaded.
    loading = asyncio.to_thread(computer_opponent, level, machine.store, side.view)
    opponent = _Opponent(asyncio.ensure_future(loading), pause)
    its_side = Side(computer_name(level), opponent, opponent, opponent.controls, rematches=True)
    its_store = machine.store.computer()
    return await play_locally(machine, side, its_side, its_store, start, Company(level.value))
