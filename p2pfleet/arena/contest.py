"""A round robin, cut into series that each depend on nothing but the seed."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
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
_TRIAL_GAMES = 10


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
        """Round by round, so that a run which is cut short has treated the players alike."""
        count = len(self.entrants)
        # Pairs whose places have the same sum, modulo the count, have no player in common.
        pairs = sorted(combinations(range(count), 2), key=lambda pair: sum(pair) % count)
        for done in range(0, self.games, SERIES):
            numbers = range(done + 1, min(done + SERIES, self.games) + 1)
            for host, guest in pairs:
                seated = {Seat.HOST: self.entrants[host], Seat.GUEST: self.entrants[guest]}
                yield GameBatch(seated, numbers)

    def without(self, set_aside: Sequence["SetAside"]) -> "Contest":
        names = {bot.name for bot in set_aside}
        return replace(self, entrants=[one for one in self.entrants if one.name not in names])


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


@dataclass(frozen=True, slots=True)
class SetAside:
    name: str
    fault: Fault


def try_out(contest: Contest, entrant: Entrant, children: Children) -> SetAside | None:
    """A bot must finish one game, which does not count, against an opponent that cannot fail."""
    if isinstance(entrant.plays_by, Level):
        return None
    seated = {Seat.HOST: entrant, Seat.GUEST: Entrant(Level.EASY.value, Level.EASY)}
    trial, faults = GameBatch(seated, range(1, _TRIAL_GAMES + 1)), []
    with closing(play_series(replace(contest, records=None), trial, children)) as games:
        for game in games:
            if not game.fault:
                return None
            faults.append(game.fault)
    return SetAside(entrant.name, faults[0])


def play_series(contest: Contest, series: GameBatch, children: Children) -> Generator[Played]:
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
