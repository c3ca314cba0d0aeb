"""Whoever decides for a seat: a person, the computer or a bot."""

from typing import Protocol

from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


class Player(Protocol):
    """Asked only when a decision is due. The question is cancelled if the match moves on."""

    async def place(self, rules: Rules) -> Fleet: ...

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo: ...
