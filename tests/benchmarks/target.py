"""Sinking a fleet that does not shoot back, in the arena's own loop."""

import time
from typing import NamedTuple

from p2pfleet.arena.game import play_game
from p2pfleet.bots.bot import Seating
from p2pfleet_protocol.game.battle import Seat


class Sinking(NamedTuple):
    shots: int
    turns: int
    seconds: float  # of processor time, for all that the shooter did


class _Target:
    """Places the fleet that it is given, and lets every turn pass."""

    def __init__(self, fleet):
        self._fleet = fleet

    def place(self, seating):
        return self._fleet

    def shoot(self, turns, knowledge, allowance):
        return ()

    def end(self, turns, won, fleet):
        pass


def sink(shooter, rules, fleet, seed):
    seatings = {seat: Seating(rules, seat, "", 1, seed) for seat in Seat}
    started = time.process_time()
    game = play_game({Seat.HOST: shooter, Seat.GUEST: _Target(fleet)}, seatings, Seat.HOST)
    salvos = len(game.battle.knowledge[Seat.HOST].history)
    return Sinking(game.shots, salvos, time.process_time() - started)
