"""What `hard` gains by learning: `python -m tests.benchmarks.learning --help`."""

from functools import partial
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

import click

from p2pfleet.arena.built_in import BuiltIn
from p2pfleet.arena.game import play_game
from p2pfleet.arena.results import mean_interval
from p2pfleet.bots.bot import Seating
from p2pfleet.computer.levels import Level
from p2pfleet.system.pool import on_all_cores
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks import habits
from tests.benchmarks.target import sink


class Row(NamedTuple):
    habit: str  # a name in `habits`
    matches: range  # those of each series that count, from 1
    series: int = 150


def match(number):
    return range(number, number + 1)


ROWS = [
    Row("uniform", match(1), 5000),
    Row("uniform", range(2, 22), 250),
    Row("edge", match(1), 400),
    Row("edge", match(11)),
    Row("left", match(11)),
    Row("repeated", match(2)),
    Row("repeated", match(5)),
    *(Row(habit, match(n)) for habit in habits.CHANGES for n in (11, 12, 15)),
    Row("touching_an_edge", match(1), 80),
    *(Row(habit, match(11), 80) for habit in habits.OTHERS),
]


def shots_needed(row, learns, seed, number):
    """The mean over one series. Series are independent, which their matches are not."""
    rng = Random(f"{seed} {row.habit} {number}")
    shooter, shots = BuiltIn(Level.HARD, learns=learns), []
    fleets = islice(getattr(habits, row.habit)(rng), row.matches[-1])
    for played, fleet in enumerate(fleets, 1):
        game_seed = rng.getrandbits(31)
        if played in row.matches:
            shots.append(sink(shooter, CLASSIC, fleet, game_seed))
        elif learns:  # its aim is learnt from the fleet alone, so there is no need to shoot
            shooter.place(Seating(CLASSIC, Seat.HOST, "", played, game_seed))
            shooter.end([], True, fleet)
    return fmean(one.shots for one in shots), fmean(one.seconds / one.turns for one in shots)


def share_won(games, seed, number):
    """By `hard`, in one series against a copy that does not learn."""
    rng = Random(f"{seed} duel {number}")
    players = {Seat.HOST: BuiltIn(Level.HARD), Seat.GUEST: BuiltIn(Level.HARD, learns=False)}
    won = 0
    for game in range(games):
        seatings = {seat: Seating(CLASSIC, seat, "", game, rng.getrandbits(31)) for seat in Seat}
        won += play_game(players, seatings, list(Seat)[game % 2]).winner is Seat.HOST
    return 100 * won / games


def with_interval(values):
    low, high = mean_interval(values)
    return f"{fmean(values):6.2f} ± {(high - low) / 2:4.2f}"


@click.command()
@click.argument("only", metavar="[HABIT|duel]...", nargs=-1)
@click.option("--seed", default=1, help="Default: 1.")
@click.option("--scale", default=1.0, help="Play this share of the usual number of series.")
def main(only, seed, scale):
    """Print mean shots with learning and without, and wins against a copy that does not learn."""
    click.echo(
        f"{'Fleets':24}{'Match':>6}{'Series':>8}{'Learning':>15}{'ms/turn':>9}{'Without':>15}"
    )
    for row in ROWS:
        if not only or row.habit in only:
            series = range(max(2, round(scale * row.series)))
            work = partial(shots_needed, row, True, seed)
            shots, seconds = zip(*on_all_cores(work, series, long=True), strict=True)
            first, last = row.matches[0], row.matches[-1]
            line = (
                f"{row.habit:24}{first if first == last else f'{first}-{last}':>6}{len(series):8}"
            )
            line += f"  {with_interval(shots)}{1000 * fmean(seconds):9.2f}"
            if last == 11 or row.habit == "repeated" or (row.habit, last) == ("uniform", 1):
                work = partial(shots_needed, row, False, seed)
                without = on_all_cores(work, series, long=True)
                line += f"  {with_interval([mean for mean, _ in without])}"
            click.echo(line)
    if not only or "duel" in only:
        for games, series in ((10, 80), (100, 6)):
            count = range(max(2, round(scale * series)))
            shares = list(on_all_cores(partial(share_won, games, seed), count, long=True))
            click.echo(f"Won in {len(count)} series of {games} games: {with_interval(shares)} %")


if __name__ == "__main__":
    main()
