"""A round robin, cut into series that each depend on nothing but the seed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

from p2pfleet.arena.entrants import Entrant
from p2pfleet.arena.game import Contestant, play_game
from p2pfleet.bots.bot import SEED_BITS, Bot, Fault, Seating
from p2pfleet.bots.process import Children
from p2pfleet.computer.levels import Level
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

SERIES = 100
"""The most games that two processes play, and so the most that a player can learn from."""


@dataclass(frozen=True, slots=True)
class Contest:
    entrants: Sequence[Entrant]
    rules: Rules
    games: int  # for each pair
    seed: int
    move_time: float
    records: Path | None = None

    @property
    def total(self) -> int:
        return self.games * len(self.entrants) * (len(self.entrants) - 1) // 2

    def series(self) -> Iterator["GameBatch"]:
        """Round by round, so that a run which is cut short has treated the pairs alike."""
        for done in range(0, self.games, SERIES):
            numbers = range(done + 1, min(done + SERIES, self.games) + 1)
            for pair in combinations(self.entrants, 2):
                yield GameBatch(dict(zip(Seat, pair, strict=True)), numbers)


@dataclass(frozen=True, slots=True)
class GameBatch:
    entrants: Mapping[Seat, Entrant]
    numbers: range  # of its games, among all those of the pair


@dataclass(frozen=True, slots=True)
class Played:
    number: int
    winner: str
    loser: str
    shots: int | None  # the winner's, unless the loser forfeited
    fault: Fault | None


def play_series(contest: Contest, series: GameBatch, children: Children) -> Iterator[Played]:
    names = {seat: entrant.name for seat, entrant in series.entrants.items()}
    with ExitStack() as stack:
        players = {
            seat: stack.enter_context(closing(_contestant(entrant, children, contest.move_time)))
            for seat, entrant in series.entrants.items()
        }
        for number in series.numbers:
            seatings = {}
            for seat in Seat:
                # Each has a generator of its own, so only the contest's seed links it to the other.
                rng = Random(repr((contest.seed, names[seat], names[seat.other], number)))
                seed = rng.getrandbits(SEED_BITS)
                seatings[seat] = Seating(contest.rules, seat, names[seat.other], number, seed)
            game = play_game(players, seatings, Seat.HOST if number % 2 else Seat.GUEST)
            if contest.records:
                from p2pfleet.arena.signing import save_record  # only this needs cryptography

                keys = {seat: entrant.key for seat, entrant in series.entrants.items()}
                save_record(contest.records, game, names, keys, number)
            winner, loser = names[game.winner], names[game.winner.other]
            yield Played(number, winner, loser, game.shots, game.fault)


def _contestant(entrant: Entrant, children: Children, move_time: float) -> Contestant:
    if isinstance(entrant.plays_by, Level):
        from p2pfleet.arena.built_in import BuiltIn  # NumPy loads only for those who need it

        return BuiltIn(entrant.plays_by)
    return Bot(entrant.plays_by, children, move_time)
