"""One game. The umpire holds both fleets, so it needs the game's rules and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from p2pfleet.bots.bot import Fault, Seating
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.battle import Battle, Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.squares import Salvo


class Contestant(Protocol):
    """Raising `Fault` from `place` or `shoot` loses the game. `turns` are all those so far."""

    def place(self, seating: Seating) -> Fleet | None:
        """A legal fleet, or None for a random one."""

    def shoot(self, turns: Sequence[Turn], knowledge: Knowledge, allowance: int) -> Salvo:
        """A legal salvo."""

    def end(self, turns: Sequence[Turn], won: bool, fleet: Fleet | None) -> None:
        """`fleet` is the opponent's."""

    def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Game:
    battle: Battle
    fleets: Mapping[Seat, Fleet]  # a forfeit can come before both are placed
    winner: Seat
    fault: Fault | None  # the loser's

    @property
    def shots(self) -> int | None:
        """The winner's, if they sank the fleet."""
        return None if self.fault else len(self.battle.knowledge[self.winner].shot)


def play_game(
    players: Mapping[Seat, Contestant], seatings: Mapping[Seat, Seating], first: Seat
) -> Game:
    rules = seatings[first].rules
    battle = Battle(rules, first)
    fleets: dict[Seat, Fleet] = {}
    seat = first
    try:
        for seat in (first, first.other):
            seating = seatings[seat]
            fleet = players[seat].place(seating)
            fleets[seat] = fleet or random_fleet(rules, Random(f"fleet {seating.seed}"))
        while not battle.winner:
            seat = battle.shooter
            knowledge = battle.knowledge[seat]
            salvo = players[seat].shoot(battle.turns, knowledge, battle.allowance)
            battle.record(salvo, true_answer(rules, fleets[seat.other], knowledge.shot, salvo))
        game = Game(battle, fleets, battle.winner, None)
    except Fault as fault:
        game = Game(battle, fleets, seat.other, fault)
    for seat in fleets:
        players[seat].end(battle.turns, seat is game.winner, fleets.get(seat.other))
    return game
