"""The computer as a player: it places a fleet and picks salvos, off the event loop."""

import asyncio
from collections.abc import Callable
from random import Random

from p2pfleet.computer.habits import Habits
from p2pfleet.computer.hard import hard_salvo
from p2pfleet.computer.levels import Level
from p2pfleet.computer.placement import hard_fleet, medium_fleet
from p2pfleet.computer.simple import easy_salvo, medium_salvo
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

PLACERS: dict[Level, Callable[[Rules, Random], Fleet]] = {
    Level.EASY: random_fleet,
    Level.MEDIUM: medium_fleet,
    Level.HARD: hard_fleet,
}
SHOOTERS: dict[Level, Callable[[Knowledge, int, Random], Salvo]] = {
    Level.EASY: easy_salvo,
    Level.MEDIUM: medium_salvo,
    Level.HARD: hard_salvo,
}


class ComputerPlayer:
    """It remembers nothing between turns, so it can take up any match at any point."""

    def __init__(self, level: Level, rng: Random) -> None:
        self.level = level
        self.habits: Habits | None = None  # the opponent's, for `hard`, under the rules in play
        self._rng = rng

    def choose_fleet(self, rules: Rules) -> Fleet:
        if self.habits:
            return hard_fleet(rules, self._rng, self.habits.searches)
        return PLACERS[self.level](rules, self._rng)

    def choose_salvo(self, knowledge: Knowledge, allowance: int) -> Salvo:
        if self.habits:
            return hard_salvo(knowledge, allowance, self._rng, self.habits.forecast)
        return SHOOTERS[self.level](knowledge, allowance, self._rng)

    async def place(self, rules: Rules) -> Fleet:
        return await asyncio.to_thread(self.choose_fleet, rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        return await asyncio.to_thread(self.choose_salvo, knowledge, allowance)
