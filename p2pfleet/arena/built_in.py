"""A level of the computer as a contestant. `hard` learns for as long as the contestant lasts."""

from collections.abc import Sequence
from random import Random

from p2pfleet.bots.bot import Seating
from p2pfleet.computer.habits import Habits, Meeting
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo


class BuiltIn:
    _seat: Seat

    def __init__(self, level: Level, *, learns: bool = True) -> None:
        self._rng = Random()
        self._computer = ComputerPlayer(level, self._rng)
        self._learns = learns and level is Level.HARD

    def place(self, seating: Seating) -> Fleet:
        self._seat = seating.seat
        self._rng.seed(seating.seed)
        if self._learns and not self._computer.habits:
            self._computer.habits = Habits(seating.rules)
        return self._computer.choose_fleet(seating.rules)

    def shoot(self, turns: Sequence[Turn], knowledge: Knowledge, allowance: int) -> Salvo:
        return self._computer.choose_salvo(knowledge, allowance)

    def end(self, turns: Sequence[Turn], won: bool, fleet: Fleet | None) -> None:
        if self._computer.habits and fleet:
            self._computer.habits.learn(Meeting.of(self._seat.other, fleet, turns))

    def close(self) -> None:
        pass
