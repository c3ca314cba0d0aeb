"""What a player may do unasked, on its way to the match."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.squares import Salvo


class Wish(Enum):
    RESIGN = auto()
    REMATCH = auto()
    STOP_WAITING = auto()  # leave an opponent who is overdue, and note that in the history
    LEAVE = auto()


@dataclass(frozen=True, slots=True)
class Say:
    text: str


class Controls:
    """What a player may do unasked, on its way to the match."""

    def __init__(self) -> None:
        self.pending: deque[Wish | Say] = deque()
        self.woken = asyncio.Event()  # set by whatever gives the runner something to do
        # What the player has arranged or marked so far, for when the clock runs out.
        self.in_hand: Callable[[], Fleet | Salvo | None] = lambda: None

    def send(self, intention: Wish | Say) -> None:
        self.pending.append(intention)
        self.woken.set()
