"""Plays one game. The umpire holds both fleets, so it needs the game's rules and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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
    """A player of one game, who loses it by raising `Fault`. `turns` are all those so far."""

    def place(self, seating: Seating) -> Fleet | None:
        """Return a legal fleet, or None for a random one."""

    def shoot(self, turns: Sequence[Turn], knowledge: Knowledge, allowance: int) -> Salvo:
        """Return a legal salvo."""

    def end(self, turns: Sequence[Turn], won: bool, fleet: Fleet | None) -> None:
        """Tell the player how the game ended. `fleet` is the opponent's."""

    def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Game:
    battle: Battle
    fleets: Mapping[Seat, Fleet]  # a forfeit can come before both are placed
    winner: Seat
    fault: Fault | None  # the loser's
    shots_to_sink: int | None = None  # of the seat that played on, if the other placed a fleet

    @property
    def shots(self) -> int | None:
        """The number of shots that the winner fired, or None if they won by a forfeit."""
        return len(self.battle.knowledge[self.winner].shot) if self.battle.winner else None


def play_game(
    players: Mapping[Seat, Contestant],
    seatings: Mapping[Seat, Seating],
    first: Seat,
    plays_on: Seat | None = None,
) -> Game:
    """Play a game. The seat `plays_on` then shoots until it has sunk the fleet, whoever won."""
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
            _take_turn(battle, players[seat], fleets[seat.other], battle.allowance)
        game = Game(battle, fleets, battle.winner, None)
    except Fault as fault:
        game = Game(battle, fleets, seat.other, fault)
    seen = dict.fromkeys(Seat, battle)
    if plays_on:
        seen[plays_on] = battle.after(len(battle.turns))  # a copy, so that the game stays as it was
        game = _play_on(game, seen[plays_on], plays_on, players[plays_on])
    for seat in fleets:
        players[seat].end(seen[seat].turns, seat is game.winner, fleets.get(seat.other))
    return game


def _take_turn(battle: Battle, player: Contestant, target: Fleet, allowance: int) -> None:
    knowledge = battle.knowledge[battle.shooter]
    salvo = player.shoot(battle.turns, knowledge, allowance)
    battle.record(salvo, true_answer(battle.rules, target, knowledge.shot, salvo))


def _play_on(game: Game, battle: Battle, seat: Seat, player: Contestant) -> Game:
    """Let one seat shoot on alone in `battle`, and return the game with its `shots_to_sink`.

    A forfeit counts as every square of the grid. If it were left out, a bot could improve its
    mean by failing in its longest games.
    """
    lost, worst = seat is not game.winner, battle.rules.area
    if lost and game.fault:
        return replace(game, shots_to_sink=worst)
    if len(game.fleets) < len(Seat):
        return game
    try:
        while battle.winner is not seat:
            battle.shooter = seat
            # With one shot for each ship afloat, a loser would have none.
            _take_turn(battle, player, game.fleets[seat.other], max(battle.allowance, 1))
    except Fault as fault:
        return replace(game, fault=fault if lost else game.fault, shots_to_sink=worst)
    return replace(game, shots_to_sink=len(battle.knowledge[seat].shot))
