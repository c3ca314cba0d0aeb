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


class _Views:
    """Shows each event to all of these, which may be none."""

    def __init__(self, *views: View) -> None:
        self._views = views

    def show(self, event: Event) -> None:
        for view in self._views:
            view.show(event)


def computer_opponent(level: Level, store: Store, person: View) -> tuple[Player, View]:
    """The computer's player, and the view for its own seat. `store` is the person's."""
    return _computer(level, store, person, against_them=True)


@asynccontextmanager
async def standing_in(side: Side, options: Options, store: Store) -> AsyncIterator[Side]:
    """The same side, played by a program if the options ask for one."""
    if options.bot:
        from p2pfleet.bots.commands import parse_command
        from p2pfleet.bots.player import BotPlayer

        bot = BotPlayer(parse_command(options.bot), options.move_time, side)
        try:
            yield replace(side, player=bot, view=_Views(side.view, bot))
        finally:
            await bot.close()
    elif options.auto:
        player, view = _computer(options.auto, store, side.view, against_them=False)
        yield replace(side, player=player, view=_Views(side.view, view))
    else:
        yield side


def _computer(level: Level, store: Store, person: View, against_them: bool) -> tuple[Player, View]:
    from p2pfleet.computer.player import ComputerPlayer  # NumPy loads only for those who need it

    if level is Level.HARD:
        from p2pfleet.start.learner import Learner

        learner = Learner(store, person, against_them=against_them)
        return learner, learner
    return ComputerPlayer(level, SystemRandom()), _Views()
