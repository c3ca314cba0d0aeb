"""Hints: the chance of a ship on each square, worked out in the background."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from p2pfleet.model.grids import Picture, likeliest_squares, with_chances
from p2pfleet.play.events import SeatState
from p2pfleet.records.review import open_chances
from p2pfleet.system.background import in_background
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Square


class Hints:
    """`handicap` holds the players who were given hints to even a match between two people."""

    def __init__(
        self, state: SeatState, handicap: frozenset[Seat], changed: Callable[[], None]
    ) -> None:
        self.handicap = handicap
        self._state, self._changed = state, changed
        self._shown: dict[Seat, asyncio.Task[dict[Square, float]]] = {}

    def refusal(self, seat: Seat) -> str:
        """Return why that player may have no hints, or nothing if they may."""
        if self._state.against_computer or seat in self.handicap:
            return ""
        if self._state.remote:
            return "Hints are for matches against the computer."
        return f"{self._state.audit.name(seat)} plays this match without hints."

    async def chances(self, shooter: Seat) -> dict[Square, float]:
        """Return the chance of a ship on each square not yet shot, the likeliest first."""
        battle = self._state.battle  # copied below, since the match goes on meanwhile
        known = battle.after(len(battle.turns)).knowledge[shooter]
        return await in_background(lambda: open_chances(known))

    def are_on(self, seat: Seat) -> bool:
        """Say whether that player's grid is to show the chances."""
        return seat in self._shown

    def ready_chances(self, seat: Seat) -> dict[Square, float] | None:
        """Return the chances to draw for that player, or None if they are off or not ready."""
        task = self._shown.get(seat)
        return task.result() if task and task.done() else None

    def drawn_on(self, shots: Picture, seat: Seat) -> Picture:
        """Add that player's hint. A handicap is usually a child's, so it shows no numbers."""
        if not (chances := self.ready_chances(seat)):
            return shots
        if seat in self.handicap:
            legend = f"Hints for {self._state.audit.name(seat)}"
            return replace(shots, glowing=likeliest_squares(chances), legend=legend)
        return replace(with_chances(shots, chances), legend="Hint, in %")

    def switch_on(self, seat: Seat) -> None:
        """Work out that player's chances afresh, and show them from then on."""
        self._shown[seat] = asyncio.create_task(self.chances(seat))
        self._shown[seat].add_done_callback(lambda _: self._changed())

    def toggle(self, seat: Seat) -> None:
        if not self._shown.pop(seat, None):
            self.switch_on(seat)
