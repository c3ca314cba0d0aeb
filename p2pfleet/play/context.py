"""What a match is given to run with: a machine, someone to play, and the host's terms."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from p2pfleet.play.controls import Controls
from p2pfleet.play.events import View
from p2pfleet.play.player import Player
from p2pfleet.store.folder import Store
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.link.pairing import Entropy


def _loop_time() -> float:
    return asyncio.get_running_loop().time()


@dataclass(frozen=True, slots=True)
class Machine:
    store: Store
    entropy: Entropy = secrets.token_bytes
    now: Callable[[], float] = _loop_time
    date: Callable[[], float] = time.time


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    player: Player
    view: View
    controls: Controls
    rematches: bool = False  # stay connected after a match, until told to leave
    lobby_timeout: float | None = None  # seconds of silence before a match begins
    match_timeout: float | None = None  # and during one


@dataclass(frozen=True, slots=True)
class Terms:
    rules: Rules
    first: Seat | None = None  # None: the toss decides
    previous: bytes | None = None
