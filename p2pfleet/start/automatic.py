"""What decides in a person's place: the computer, a bot, or a fleet from the command line."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from secrets import SystemRandom

from p2pfleet.bots.commands import parse_command
from p2pfleet.bots.player import BotPlayer
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.play.events import Event, Notice, View
from p2pfleet.play.participant import Participant, Player
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from p2pfleet.store.tournaments import was_used_in_a_tournament
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.game.typed import parse_fleet


class _Views:
    """Shows each event to all of these."""

    def __init__(self, *views: View) -> None:
        self._views = views

    def show(self, event: Event) -> None:
        for view in self._views:
            view.show(event)


_NO_VIEW = _Views()


def computer_opponent(level: Level, store: Store, person: View) -> tuple[Player, View]:
    """Return the computer's player, and the view for its own seat. `store` is the person's."""
    return _computer(level, store, person, against_them=True)


@asynccontextmanager
async def standing_in(
    participant: Participant, options: Options, store: Store
) -> AsyncIterator[Participant]:
    """Give the participant, with a bot or the computer as its player if the options ask for one."""
    participant = replace(participant, is_program=options.unattended)
    if options.bot:
        bot = BotPlayer(parse_command(options.bot), options.move_time, participant)
        try:
            yield replace(participant, player=bot, view=_Views(participant.view, bot))
        finally:
            await bot.close()
    elif options.auto:
        player, view = _computer(options.auto, store, participant.view, against_them=False)
        yield replace(participant, player=player, view=_Views(participant.view, view))
    else:
        yield participant


def _computer(level: Level, store: Store, person: View, against_them: bool) -> tuple[Player, View]:
    from p2pfleet.computer.player import ComputerPlayer  # NumPy loads only for those who need it

    if level is Level.HARD:
        from p2pfleet.start.learner import Learner

        learner = Learner(store, person, against_them=against_them)
        return learner, learner
    return ComputerPlayer(level, SystemRandom()), _NO_VIEW


_ALREADY_USED = Notice(
    "The fleet that you gave with --fleet has already played in the tournament, so others know it. "
    "It is not used again.",
    warning=True,
)


class Preplaced:
    """Places the fleet that was given on the command line, in place of asking."""

    def __init__(self, participant: Participant, text: str, store: Store) -> None:
        self._participant, self._store = participant, store
        self._text: str | None = text

    async def place(self, rules: Rules) -> Fleet:
        if self._text is not None:
            try:
                fleet = parse_fleet(rules, self._text)
            except GameError as error:
                self._object(f"--fleet does not fit the rules of this match. {error}")
            else:
                if fleet is None:
                    return random_fleet(rules, SystemRandom())
                self._text = None  # the match reveals it, so a rematch must not use it again
                if not was_used_in_a_tournament(self._store, fleet):
                    return fleet
                self._participant.view.show(_ALREADY_USED)
        return await self._participant.player.place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        return await self._participant.player.shoot(knowledge, allowance)

    def _object(self, sentence: str) -> None:
        if not self._participant.attended:
            raise Misuse(sentence, "Go on with `p2pfleet resume --fleet` and another fleet.")
        self._text = None
        self._participant.view.show(Notice(sentence, warning=True))
