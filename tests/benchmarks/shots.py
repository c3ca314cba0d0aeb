"""How many shots the computer needs to sink a fleet: `python -m tests.benchmarks.shots --help`.

Nobody shoots back, so under `--shots per-ship` the shooter keeps all its ships. Every game
is a first meeting; `tests.benchmarks.learning` measures what `hard` gains over a series.
"""

import json
import multiprocessing
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import TextIO

import click

from p2pfleet.arena.built_in import BuiltIn
from p2pfleet.arena.results import mean_interval
from p2pfleet.cli.options import rules_options
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import PLACERS
from p2pfleet.system.pool import keep_to_one_core
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import parse_fleet
from tests.benchmarks.target import Sinking, sink

LEVELS = [level.value for level in Level]
DEFAULT_GAMES = 1000


def play(
    level: Level, placer: Level | None, rules: Rules, seed: int, job: tuple[int, Fleet | None]
) -> Sinking:
    """Each game has its own generators, so the figures do not depend on how many cores play."""
    number, fleet = job
    place = PLACERS[placer] if placer else random_fleet
    fleet = fleet or place(rules, Random(f"fleet {seed} {number}"))
    return sink(BuiltIn(level), rules, fleet, Random(f"shots {seed} {number}").getrandbits(31))


def read_fleets(rules: Rules, file: TextIO) -> Iterator[Fleet | None]:
    for number, line in enumerate(file, 1):
        if line.strip():
            try:
                yield parse_fleet(rules, line)
            except GameError as error:
                raise click.UsageError(f"--fleets, line {number}: {error}") from error


def summary(games: list[Sinking]) -> dict[str, object]:
    shots = [game.shots for game in games]
    turns = [game.turns for game in games]
    return {
        "games": len(games),
        "mean_shots": round(statistics.fmean(shots), 3),
        "mean_turns": round(statistics.fmean(turns), 3),
        "interval": interval(shots),
        "turns_interval": interval(turns),
        "median_shots": statistics.median(shots),
        "ms_per_turn": round(1000 * sum(game.seconds for game in games) / sum(turns), 3),
    }


def interval(values: list[int]) -> list[float] | None:
    """The 95% interval of the mean. One value gives none."""
    ends = mean_interval(values)
    return ends and [round(end, 3) for end in ends]


@click.command()
@rules_options
@click.option("--level", type=click.Choice(LEVELS), default="hard", help="Default: hard.")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    help=f"Default: {DEFAULT_GAMES}, or every fleet in --fleets.",
)
@click.option("--seed", type=int, default=1, help="Decides the fleets and the shots. Default: 1.")
@click.option(
    "--fleets",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="Sink these: one typed fleet a line.",
)
@click.option("--placer", type=click.Choice(LEVELS), help="Sink this level's fleets.")
@click.option("--cores", type=click.IntRange(min=1), help="Default: all of them.")
def main(
    rules: Rules,
    level: str,
    games: int | None,
    seed: int,
    fleets: TextIO | None,
    placer: str | None,
    cores: int | None,
) -> None:
    """Sink many fleets, uniform ones by default, and print the figures as one line of JSON."""
    if fleets and placer:
        raise click.UsageError("Give --fleets or --placer, not both.")
    chosen: list[Fleet | None] = [None] * (games or DEFAULT_GAMES)
    if fleets and not (chosen := list(read_fleets(rules, fleets))[:games]):
        raise click.UsageError("The file given to --fleets holds no fleet.")

    keep_to_one_core()  # NumPy heeds this as it loads, so the workers are spawned and not forked
    one_game = partial(play, Level(level), Level(placer) if placer else None, rules, seed)
    played: list[Sinking] = []
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        for game in pool.imap(one_game, enumerate(chosen)):
            played.append(game)
            show_progress(played, len(chosen))
    click.echo(json.dumps(summary(played)))


def show_progress(played: list[Sinking], total: int) -> None:
    """Every hundredth of the way on a terminal, in place; every tenth in a log."""
    terminal = sys.stderr.isatty()
    done = len(played) == total
    if done or len(played) % max(1, total // (100 if terminal else 10)) == 0:
        mean = statistics.fmean(game.shots for game in played)
        line = f"{len(played)}/{total} games, {mean:.2f} shots on average"
        click.echo(f"\r{line} " if terminal else line, err=True, nl=done or not terminal)


if __name__ == "__main__":
    main()
