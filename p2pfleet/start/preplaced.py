"""A fleet that was given on the command line."""

from secrets import SystemRandom

from p2pfleet.failure import Misuse
from p2pfleet.play.context import Side
from p2pfleet.play.events import Notice
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.game.typed import parse_fleet


class Preplaced:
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
        if not self._side.attended:
            raise Misuse(sentence, "Go on with `p2pfleet resume --fleet` and another fleet.")
        self._text = None
        self._side.view.show(Notice(sentence, warning=True))
