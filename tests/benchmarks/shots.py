"""How many shots the computer needs to sink a fleet: `python -m tests.benchmarks.shots --help`.

Nobody shoots back, so under `--shots per-ship` the shooter keeps all its ships.
"""

import json
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import NamedTuple, TextIO

import click

from p2pfleet.cli.rules_options import rules_options
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import PLACERS, SHOOTERS
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import PER_SHIP, Rules
from p2pfleet_protocol.game.typed import parse_fleet

LEVELS = [level.value for level in Level]
DEFAULT_GAMES = 1000
Z_95 = 1.96  # standard errors either side of a mean that make its 95% interval


class Game(NamedTuple):
    shots: int
    turns: int
    seconds: float  # of processor time, spent picking salvos


def allowance(knowledge: Knowledge) -> int:
    rules = knowledge.rules
    shots = len(rules.ships) if rules.shots == PER_SHIP else rules.shots
    return min(shots, rules.area - len(knowledge.shot))


def sink(level: Level, rules: Rules, fleet: Fleet, rng: Random) -> Game:
    """Shoot until the fleet is sunk. An illegal salvo raises `IllegalSalvo`."""
    knowledge, seconds = Knowledge(rules), 0.0
    while knowledge.afloat():
        size = allowance(knowledge)
        started = time.process_time()
        salvo = SHOOTERS[level](knowledge, size, rng)
        seconds += time.process_time() - started
        knowledge.check_salvo(salvo, size)
        knowledge.record(salvo, true_answer(rules, fleet, knowledge.shot, salvo))
    return Game(len(knowledge.shot), len(knowledge.history), seconds)


def play(
    level: Level, placer: Level | None, rules: Rules, seed: int, job: tuple[int, Fleet | None]
) -> Game:
    """Each game has its own generators, so the figures do not depend on how many cores play."""
    number, fleet = job
    place = PLACERS[placer] if placer else random_fleet
    fleet = fleet or place(rules, Random(f"fleet {seed} {number}"))
    return sink(level, rules, fleet, Random(f"shots {seed} {number}"))


def read_fleets(rules: Rules, file: TextIO) -> Iterator[Fleet | None]:
    for number, line in enumerate(file, 1):
        if line.strip():
            try:
                yield parse_fleet(rules, line)
            except GameError as error:
                raise click.UsageError(f"--fleets, line {number}: {error}") from error


def summary(games: list[Game]) -> dict[str, object]:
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
    if len(values) < 2:
        return None
    mean, error = statistics.fmean(values), statistics.stdev(values) / len(values) ** 0.5
    return [round(mean - Z_95 * error, 3), round(mean + Z_95 * error, 3)]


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

    # A worker has one core, and threads of its own would only fight the other workers for theirs.
    # NumPy reads this as it loads, which is why the workers are spawned and not forked.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    one_game = partial(play, Level(level), Level(placer) if placer else None, rules, seed)
    played: list[Game] = []
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        for game in pool.imap(one_game, enumerate(chosen)):
            played.append(game)
            show_progress(played, len(chosen))
    click.echo(json.dumps(summary(played)))


def show_progress(played: list[Game], total: int) -> None:
    """Every hundredth of the way on a terminal, in place; every tenth in a log."""
    terminal = sys.stderr.isatty()
    done = len(played) == total
    if done or len(played) % max(1, total // (100 if terminal else 10)) == 0:
        mean = statistics.fmean(game.shots for game in played)
        line = f"{len(played)}/{total} games, {mean:.2f} shots on average"
        click.echo(f"\r{line} " if terminal else line, err=True, nl=done or not terminal)


if __name__ == "__main__":
    main()
