"""Puts a session's questions to a player, who may take any time while the match goes on."""

import asyncio
from random import Random

from p2pfleet.play.context import Side
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.session.effects import PlaceFleet, Question


class Asking:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._question: Question | None = None
        self._task: asyncio.Task[Fleet | Salvo] | None = None

    def ask(self, question: Question | None) -> None:
        """Any other question is withdrawn."""
        if question is self._question:
            return
        if self._task:
            self._task.cancel()
        self._question, self._task = question, None
        if question:
            self._task = asyncio.create_task(self._decide(question))
            self._task.add_done_callback(lambda _: self._side.controls.woken.set())

    def decision(self) -> Fleet | Salvo | None:
        """None until the player has decided."""
        return self._task.result() if self._task and self._task.done() else None

    def forced_decision(self, rng: Random) -> Fleet | Salvo:
        """For when time is up: what the player has in hand, made complete at random."""
        question, in_hand = self._question, self._side.controls.in_hand()
        assert question
        self.ask(None)
        if isinstance(question, PlaceFleet):
            return in_hand if isinstance(in_hand, Fleet) else random_fleet(question.rules, rng)
        unshot, dead = question.knowledge.unshot(), question.knowledge.dead_water()
        marked = in_hand if isinstance(in_hand, tuple) else ()
        rng.shuffle(unshot)
        unshot.sort(key=lambda square: (square not in marked, square in dead))
        return tuple(unshot[: question.allowance])

    async def _decide(self, question: Question) -> Fleet | Salvo:
        if isinstance(question, PlaceFleet):
            return await self._side.player.place(question.rules)
        return await self._side.player.shoot(question.knowledge, question.allowance)
