"""A bot in the seat of a real match. One that fails resigns, so that nobody is left waiting."""

import asyncio
import os
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from p2pfleet.bots.bot import MOVE_TIME, SEED_BITS, Bot, Fault, Seating
from p2pfleet.bots.process import Children
from p2pfleet.play.events import Event, Notice, Progress, Seated, SeatState
from p2pfleet.play.participant import Participant, Wish
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

T = TypeVar("T")

_MOST_RELAYED = 100_000  # bytes of a bot's standard error in one match


class BotPlayer:
    """A player, and a view of its own seat."""

    _state: SeatState

    def __init__(self, command: Command, move_time: float | None, participant: Participant) -> None:
        self._participant, self._move_time = participant, move_time
        self._children = Children(echo=self._relay)
        self._bot = Bot(command, self._children, MOVE_TIME)
        # One thread, so that an answer that is no longer wanted is still read before the next.
        self._thread = ThreadPoolExecutor(1)
        self._loop = asyncio.get_running_loop()
        self._games = self._relayed = 0
        self._seated = False  # the bot has had this match's `place`
        self._failed = self._finished = self._closing = False

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            if self._seated and not self._finished:  # it has had no `end`, so it needs a new start
                self._thread.submit(self._bot.close)
            self._state = event.state
            self._games = self._games + 1 if not event.resumed else self._games or 1
            self._seated = self._failed = self._finished = False
            self._relayed = 0
            self._bot.move_time = self._move_time or event.state.audit.clock or MOVE_TIME
        elif event is Progress.FINISHED:
            self._finished = True
            if self._seated:
                audit, seat = self._state.audit, self._state.seat
                won, fleet = audit.winner is seat, audit.revealed(seat.other)
                self._call(lambda: self._bot.end(audit.turns, won, fleet))

    async def place(self, rules: Rules) -> Fleet:
        seating = self._seat()
        fleet = await self._call(lambda: self._bot.place(seating))
        return fleet or random_fleet(rules, secrets.SystemRandom())

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        if not self._seated:
            seating, fleet = self._seat(), self._state.fleet
            assert fleet
            self._call(lambda: self._bot.take_over(seating, fleet))
        # A copy, since the clock can move the match on while the bot thinks.
        then = self._state.battle.after(len(self._state.audit.turns))
        known = then.knowledge[self._state.seat]
        salvo = await self._call(lambda: self._bot.shoot(then.turns, known, allowance))
        return salvo or await asyncio.Future[Salvo]()  # the resignation withdraws this question

    async def close(self) -> None:
        self._closing = True
        try:
            if not self._finished:
                self._children.kill()  # it may be deep in thought
            await asyncio.wrap_future(self._thread.submit(self._bot.close))
        finally:
            self._children.kill()
            self._thread.shutdown(wait=False)

    def _seat(self) -> Seating:
        self._seated, state = True, self._state
        seed = secrets.randbits(SEED_BITS)
        return Seating(state.rules, state.seat, state.opponent, self._games, seed)

    def _call(self, work: Callable[[], T]) -> asyncio.Future[T | None]:
        """None if the bot has failed, now or earlier in the match."""
        state = self._state

        def guarded() -> T | None:
            try:
                return None if self._failed else work()
            except Fault as fault:
                if state is self._state:  # a late fault does not forfeit the next match
                    self._failed = True
                    self._loop.call_soon_threadsafe(self._resign, fault)
                return None

        return asyncio.shield(asyncio.wrap_future(self._thread.submit(guarded)))

    def _resign(self, fault: Fault) -> None:
        if not self._closing:
            for line in fault.lines("The bot forfeits this match"):
                self._participant.view.show(Notice(line, warning=True))
            self._participant.controls.send(Wish.RESIGN)

    def _relay(self, errors: bytes) -> None:
        if (room := _MOST_RELAYED - self._relayed) < 0:
            return
        self._relayed += len(errors)
        lines = errors[:room].decode(errors="replace").replace("\r", "").expandtabs().split("\n")
        if len(errors) > room:
            lines += [f"The bot's standard error is not shown past {_MOST_RELAYED:,} bytes.", ""]
        # Unbuffered, since the thread that calls this may be cut off by the program's end.
        os.write(2, "\n".join(map(printable, lines)).encode())
