"""The runner's `Player` for a front end that draws grids.

The person arranges a draft and moves an aim whenever they like. When the runner asks for a fleet
or a salvo, it gets whatever they have confirmed, or waits until they do.
"""

import asyncio
from collections import deque
from collections.abc import Callable

from p2pfleet.model.match.aim import Aim
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.match.state import Match
from p2pfleet.play.events import Answered, Event, Handover, Progress
from p2pfleet.play.participant import Controls
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

LONG_WAIT = 10.0  # seconds, after which the player has probably looked away


class GridPlayer:
    """Gives the runner the fleet and the salvos that a person confirms on a grid.

    `alert` is called when a long wait ends. `draft` and `aim` exist once a match has begun.
    """

    draft: Draft

    def __init__(
        self, controls: Controls, changed: Callable[[], None], alert: Callable[[], None]
    ) -> None:
        self.fleet_wanted = False  # the runner is waiting for a fleet
        self.uncovered = False  # at one keyboard: the next to place says that nobody else can see
        self._controls, self._changed, self._alert = controls, changed, alert
        self._loop = asyncio.get_running_loop()
        self._fleet: asyncio.Future[Fleet] = self._loop.create_future()
        self._salvo: asyncio.Future[Salvo] | None = None
        self._aims: dict[Seat, Aim] = {}
        self._queued_input: deque[Callable[[Aim], object]] = deque()
        self._waiting_since = self._loop.time()

    @property
    def aim(self) -> Aim:
        """The aim of whoever has the keyboard."""
        return self._aims[self._match.keyboard.seat]

    @property
    def confirmed_fleet(self) -> Fleet | None:
        """The fleet that the player chose, even while a lost connection keeps it from the match."""
        return self._fleet.result() if self._fleet.done() else None

    @property
    def our_turn(self) -> bool:
        """Whether the runner is waiting for a salvo."""
        return self._salvo is not None and not self._salvo.done()

    def uncover(self) -> None:
        """Show the grid to the player who is next to place, at one keyboard."""
        self.uncovered = self.fleet_wanted
        self._changed()

    def confirm_fleet(self, fleet: Fleet) -> None:
        """Play with this fleet, unless one has been confirmed already."""
        if not self._fleet.done():
            self._fleet.set_result(fleet)
            self._wait_begins()

    def steer(self, move: Callable[[Aim], object]) -> None:
        """Apply a key or a click to the aim, and fire if that confirms a salvo that is due.

        At one keyboard, input before the answer is queued: the answer decides whose turn it is.
        """
        if self._match.keyboard.passes and not self.our_turn:
            self._queued_input.append(move)
            return
        move(self.aim)
        self._fire_if_confirmed()

    async def place(self, rules: Rules) -> Fleet:
        self._controls.in_hand = lambda: None if self.draft.faults() else self.draft.fleet
        self.fleet_wanted = True
        self._changed()
        try:
            return await asyncio.shield(self._fleet)
        finally:
            self._controls.in_hand = lambda: None
            self.fleet_wanted = self.uncovered = False
            self._changed()

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._controls.in_hand = lambda: self.aim.fallback_salvo()
        self._salvo = self._loop.create_future()
        self._wait_ends()
        self._fire_if_confirmed()
        while self._queued_input and self.our_turn:
            self.steer(self._queued_input.popleft())
        return await self._salvo

    def begin_match(self, match: Match) -> None:
        """Give each player at this screen a new draft and aim."""
        self._match = match
        self._aims = {seat: Aim(match.keyboard, seat) for seat in match.keyboard.people}
        self._queued_input.clear()
        for seat in match.hints.handicap & self._aims.keys():
            match.hints.switch_on(seat)
        self._start_placing()
        self._wait_ends()

    def show(self, event: Event) -> None:
        """Keep the draft, the aims and the hints in step with the match."""
        match event:
            case Handover() if not self._match.state.audit.battle:
                self._start_placing()
            case Answered(turn) if turn.by in self._aims:
                self._aims[turn.by].remove_fired(turn.salvo)
                if self._match.hints.are_on(turn.by):
                    self._match.hints.switch_on(turn.by)
            case Progress.FINISHED:
                for aim in self._aims.values():
                    aim.notepad.clear()
                self._wait_ends()
            case Progress.TIME_UP | Progress.OVERDUE:
                self._wait_ends()

    def _start_placing(self) -> None:
        self.draft, self.uncovered = Draft(self._match.state.rules), False
        if not self.fleet_wanted or self._fleet.done():  # an open question keeps its future
            self._fleet = self._loop.create_future()

    def _fire_if_confirmed(self) -> None:
        if self._salvo and self.our_turn and (salvo := self.aim.take()):
            self._salvo.set_result(salvo)
            self._wait_begins()

    def _wait_begins(self) -> None:
        self._waiting_since = self._loop.time()
        self._changed()

    def _wait_ends(self) -> None:
        if self._loop.time() - self._waiting_since > LONG_WAIT:
            self._alert()
        self._wait_begins()
