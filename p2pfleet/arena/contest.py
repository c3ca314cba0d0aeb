"""Who meets whom, in series of games that each depend on nothing but the seed."""

import shlex
import sys
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from random import Random
from subprocess import list2cmdline

from p2pfleet.arena.entrants import Entrant
from p2pfleet.arena.files import save_log
from p2pfleet.arena.game import Contestant, Game, play_game
from p2pfleet.bots.bot import SEED_BITS, Bot, Fault, FaultKind, Seating
from p2pfleet.bots.process import Children
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import PRESETS, rules_name
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import ships_text

SERIES = 100
"""The most games that two processes play, and so the most that a player can learn from."""
_TRIAL_GAMES = 10
_LOGGED = 10  # of a bot's forfeits in a series, and as many of its other lost games
_EASY = Entrant(Level.EASY.value, Level.EASY, Level.EASY.value, short_name=Level.EASY.value)


@dataclass(frozen=True, slots=True)
class Contest:
    entrants: Sequence[Entrant]
    rules: Rules
    numbers: range  # of each pair's games, from 1
    seed: int
    move_time: float
    against: Entrant | None = None  # the one entrant whom the others meet, if not all meet all
    records: Path | None = None
    logs: Path | None = None

    @property
    def total(self) -> int:
        return (self.numbers.stop - self.numbers.start) * len(self._pairs())

    def series(self) -> Iterator["GameBatch"]:
        """Yield the batches of games, one round of all pairs at a time.

        A run that is cut short has then treated all bots alike.
        """
        for start in self.numbers[::SERIES]:
            numbers = range(start, min(start + SERIES, self.numbers.stop))
            for pair in self._pairs():
                yield GameBatch(dict(zip(Seat, pair, strict=True)), numbers)

    def without(self, set_aside: Sequence["SetAside"]) -> "Contest":
        names = {bot.entrant.name for bot in set_aside}
        return replace(self, entrants=[one for one in self.entrants if one.name not in names])

    def _pairs(self) -> list[tuple[Entrant, Entrant]]:
        entrants = self.entrants
        if against := self.against:
            return [(one, against) for one in entrants if one.name != against.name]
        # Pairs whose places have the same sum, modulo the count, have no player in common.
        places = sorted(combinations(range(len(entrants)), 2), key=lambda p: sum(p) % len(entrants))
        return [(entrants[host], entrants[guest]) for host, guest in places]


@dataclass(frozen=True, slots=True)
class GameBatch:
    entrants: Mapping[Seat, Entrant]
    numbers: range  # of its games, among all those of the pair
    trial: bool = False


@dataclass(frozen=True, slots=True)
class Played:
    number: int
    winner: str
    loser: str
    shots: int | None  # the winner's, unless the loser forfeited before its fleet was sunk
    fault: Fault | None  # the loser's
    shots_to_sink: int | None = None  # of the one who met `Contest.against`


@dataclass(frozen=True, slots=True)
class SetAside:
    entrant: Entrant
    fault: Fault


def try_out(contest: Contest, entrant: Entrant, children: Children) -> SetAside | None:
    """Try a bot in one game against a level. Returns it with its fault if it cannot finish."""
    if not isinstance(entrant.plays_by, Command):
        return SetAside(entrant, entrant.plays_by) if isinstance(entrant.plays_by, Fault) else None
    level = contest.against
    level = level if level and isinstance(level.plays_by, Level) else _EASY
    trial = GameBatch({Seat.HOST: entrant, Seat.GUEST: level}, range(1, _TRIAL_GAMES + 1), True)
    contest, faults = replace(contest, against=level, records=None), []
    with closing(play_series(contest, trial, children)) as games:
        for game in games:
            if not game.fault:
                return None
            faults.append(game.fault)
    return SetAside(entrant, faults[0])


def play_series(contest: Contest, series: GameBatch, children: Children) -> Generator[Played]:
    """Yield each game of a series as it ends, once its logs and its record are saved."""
    names = {seat: entrant.short_name for seat, entrant in series.entrants.items()}
    plays_on = Seat.HOST if contest.against and not series.trial else None
    losses = Counter[tuple[Seat, bool]]()  # by the loser, and whether it forfeited
    with ExitStack() as stack:
        players = {
            seat: stack.enter_context(closing(_contestant(contest, entrant, children)))
            for seat, entrant in series.entrants.items()
        }
        for number in series.numbers:
            seatings = {}
            for seat in Seat:
                # Each has a generator of its own, so only the contest's seed links it to the other.
                whose = [seat.value] if contest.against else [names[seat], names[seat.other]]
                seed = Random(repr((contest.seed, *whose, number))).getrandbits(SEED_BITS)
                seatings[seat] = Seating(contest.rules, seat, names[seat.other], number, seed)
            game = play_game(players, seatings, Seat.HOST if number % 2 else Seat.GUEST, plays_on)
            loser = game.winner.other
            losses[kind := (loser, game.fault is not None)] += 1
            if series.trial:
                logged = [loser] if game.fault and number == 1 else []
            elif number == contest.numbers.start:
                logged = list(Seat)
            else:
                logged = [loser] if losses[kind] <= _LOGGED else []
            for seat in logged:
                _log(contest, series, number, game, seat, players[seat])
            if contest.records:
                from p2pfleet.arena.signing import save_record  # only this needs cryptography

                keys = {seat: entrant.key for seat, entrant in series.entrants.items()}
                save_record(contest.records, game, names, keys, number)
            won, lost = series.entrants[game.winner], series.entrants[loser]
            yield Played(number, won.name, lost.name, game.shots, game.fault, game.shots_to_sink)


def _contestant(contest: Contest, entrant: Entrant, children: Children) -> Contestant:
    if isinstance(entrant.plays_by, Level):
        from p2pfleet.arena.built_in import BuiltIn  # NumPy loads only for those who need it

        # If it learnt, it would give each of the others different fleets.
        return BuiltIn(entrant.plays_by, learns=not contest.against)
    if isinstance(entrant.plays_by, Fault):
        raise Misuse(f"{entrant.name} {entrant.plays_by.what}")
    return Bot(entrant.plays_by, children, contest.move_time)


def _log(
    contest: Contest, series: GameBatch, number: int, game: Game, seat: Seat, bot: Contestant
) -> None:
    if not (contest.logs and isinstance(bot, Bot)):
        return
    fault = None if seat is game.winner else game.fault
    if fault and fault.cause is FaultKind.NOT_PLAYED:
        return
    own, other = series.entrants[seat], series.entrants[seat.other]
    result = "won" if seat is game.winner else "forfeited" if fault else "lost"
    learnt = not contest.against and any(e.plays_by is Level.HARD for e in series.entrants.values())
    alone = not (learnt or (fault and fault.follows_a_game))
    heading = [
        f"{own.name} {result} game {number} against {other.name}"
        + (f": it {fault.what}" if fault else "."),
        f"To play it again: {_rerun(contest, series, '--game' if alone else '--games', number)}",
    ]
    file = "trial" if series.trial else f"{other.short_name}-{number:03}-{result}"
    save_log(contest.logs, own, file, heading, bot)


def _rerun(contest: Contest, series: GameBatch, option: str, number: int) -> str:
    """Return the command that plays one pair again.

    Names matter, since a round robin draws its seeds from them.
    """
    host, guest = (
        one.source
        if one.name == one.source
        or (one.file and (contest.against or one.short_name == one.file.stem))
        else f"{one.short_name}={one.source}"
        for one in series.entrants.values()
    )
    words = ["p2pfleet", "arena", host, *(["--against"] if contest.against else []), guest]
    rules = contest.rules
    if (preset := rules_name(rules)) in PRESETS:
        words += ["--rules", preset]
    else:
        words += ["--grid", f"{rules.rows}x{rules.columns}", "--ships", ships_text(rules.ships)]
        words += ["--shots", str(rules.shots), "--answers", rules.answers.value]
        words.append("--touch" if rules.touching else "--no-touch")
        words.append("--extra-shot" if rules.extra_shot else "--no-extra-shot")
    words += ["--move-time", f"{contest.move_time:g}", "--seed", str(contest.seed)]
    words += [option, str(number)]
    return list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
