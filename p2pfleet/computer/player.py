"""The computer as a player: it places a fleet and picks salvos, off the event loop."""

import asyncio
from random import Random

from p2pfleet.computer.levels import Level
from protocol.game.fleet import Fleet
from protocol.game.knowledge import Knowledge
from protocol.game.placing import random_fleet
from protocol.game.rules import Rules
from protocol.game.squares import Salvo


class ComputerPlayer:
    def __init__(self, level: Level, rng: Random) -> None:
        self.level = level
        self.rng = rng

    async def place(self, rules: Rules) -> Fleet:
        return await asyncio.to_thread(random_fleet, rules, self.rng)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        return tuple(await asyncio.to_thread(self.rng.sample, knowledge.unshot(), allowance))
