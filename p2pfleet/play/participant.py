"""What a match is given to run with: a machine, and someone to take a seat."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from pathlib import Path
from typing import Protocol

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.play.events import OpponentKind, View
from p2pfleet.store.folder import Store
from p2pfleet.system import awake
from p2pfleet.system.background import Aside, in_background, queue_for_threads
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.link.pairing import Entropy


class Player(Protocol):
    """Asked only when a decision is due. The question is cancelled if the match moves on."""

    async def place(self, rules: Rules) -> Fleet: ...

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo: ...


class Wish(Enum):
    RESIGN = auto()
    REMATCH = auto()
    STOP_WAITING = auto()  # leave an opponent who is overdue, and note that in the history
    LEAVE = auto()
    BACK = auto()  # in a tournament: pair me again, after the clock had to fire for me
    DISCARD_PLACE = auto()  # leave a tournament for good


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


_WAKING_TIME = 15.0  # seconds in which a machine that has slept is back on its network


@dataclass(frozen=True, slots=True)
class Machine:
    """`now` is the event loop's time, which leaves out all time that the program did not run."""

    store: Store
    entropy: Entropy = secrets.token_bytes
    now: Callable[[], float] = awake.now
    date: Callable[[], float] = time.time
    aside: Aside = in_background  # runs slow work
    woke_at: Callable[[], float] = awake.woke_at  # when the latest sleep or stop ended, by `now`
    work_queue: Callable[[int], Aside] = queue_for_threads  # for many pieces of slow work at once

    def patient_until(self) -> float:
        """Return the earliest time at which to give up on anybody.

        After a sleep, the link needs a while to show who is there.
        """
        return self.woke_at() + _WAKING_TIME

    def deadline(self, since: float, timeout: float | None) -> float:
        """Return when to give up on someone who has kept this program waiting since `since`."""
        return inf if timeout is None else max(since + timeout, self.patient_until())


@dataclass(frozen=True, slots=True)
class Participant:
    name: str
    player: Player
    view: View
    controls: Controls
    rematches: bool = False  # stay connected after a match, until told to leave
    lobby_timeout: float | None = None  # seconds to wait for a match to begin
    match_timeout: float | None = None  # and, during one, for any word or for an entry that is owed
    attended: bool = False  # a person is there to answer questions and to stop waiting
    is_program: bool = False  # the computer or a bot makes the moves
    key: Ed25519PrivateKey | None = None  # None: the identity in the machine's store
    seat_phone: "SeatPhone | None" = None
    kind: OpponentKind | None = None  # of its opponent, where the match's files do not say
    # Whether the turn clock should stand still. Whoever changes that sets `controls.woken`.
    clock_waits: Callable[[], bool] = lambda: False


SeatPhone = Callable[
    [Participant, str, Path | None], AbstractAsyncContextManager[Participant | None]
]
"""Serves the guest's seat to a phone, given the host, the friend's name and any record to resume.

It gives the guest once the phone is there, or None if the host stops waiting.
"""
