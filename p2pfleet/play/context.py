"""What a match is given to run with: a machine, and someone to play."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.background import in_background
from p2pfleet.play.controls import Controls
from p2pfleet.play.events import View
from p2pfleet.play.player import Player
from p2pfleet.store.folder import Store
from p2pfleet_protocol.link.pairing import Entropy


def _loop_time() -> float:
    return asyncio.get_running_loop().time()


@dataclass(frozen=True, slots=True)
class Machine:
    store: Store
    entropy: Entropy = secrets.token_bytes
    now: Callable[[], float] = _loop_time
    date: Callable[[], float] = time.time
    aside: Callable[[Callable[[], Any]], asyncio.Future[Any]] = in_background  # runs slow work


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    player: Player
    view: View
    controls: Controls
    rematches: bool = False  # stay connected after a match, until told to leave
    lobby_timeout: float | None = None  # seconds to wait for a match to begin
    match_timeout: float | None = None  # and, during one, for any word or for an entry that is owed
    attended: bool = False  # a person is there to answer questions and to stop waiting
    key: Ed25519PrivateKey | None = None  # None: the identity in the machine's store
