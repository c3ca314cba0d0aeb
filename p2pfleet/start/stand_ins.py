"""Programs that take a seat: as the opponent, or in a person's place."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from secrets import SystemRandom

from p2pfleet.computer.levels import Level
from p2pfleet.play.context import Side
from p2pfleet.play.events import Event, View
from p2pfleet.play.player import Player
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store


class _Blind:
    def show(self, event: Event) -> None:
        pass


def computer_opponent(level: Level, store: Store, person: View) -> tuple[Player, View]:
    """The computer's player, and the view for its own seat. `store` is the person's."""
    from p2pfleet.computer.player import ComputerPlayer  # NumPy loads only for those who need it

    return ComputerPlayer(level, SystemRandom()), _Blind()


@asynccontextmanager
async def standing_in(side: Side, options: Options, store: Store) -> AsyncIterator[Side]:
    """The same side, played by a program if the options ask for one."""
    if options.auto:
        side = replace(side, player=computer_opponent(options.auto, store, side.view)[0])
    yield side
