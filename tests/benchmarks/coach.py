"""Whether the review's mistakes are the shots really lost: `python -m tests.benchmarks.coach`.

Scripted shooters sink the same fleets. What each needs beyond `hard` is the truth, and its mean
mistakes are the review's estimate of that. The truth is noisy and cheap, so it gets more games.
"""

import time
from itertools import combinations
from random import Random
from statistics import fmean, variance
from typing import NamedTuple

import click

from p2pfleet.computer.par import measure, preset_par
from p2pfleet.records.lessons import lessons_for
from p2pfleet.records.review import has_costs, mistakes_of, open_chances, review_seat
from p2pfleet.system.pool import on_all_cores
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import PRESETS
from tests.benchmarks.figures import figure
from tests.benchmarks.shooters import HELD_OUT, TUNED_ON, play

SHOOTERS = TUNED_ON | HELD_OUT
# The lesson that names each shooter's one bad habit.
HABITS = {
    "searches the edge first": "edge",
    "searches in reading order": "bunched",
    "never follows a hit": "left_ship",
    "strays from a line of hits": "off_line",
    "fires where no ship fits": "no_room",
    "fires round sunk ships": "by_wreck",
    "bunches its shots": "bunched",
}
REVIEWED = 3  # one game in this many


class Game(NamedTuple):
    shots: int
    mistakes: int | None = None
    topic: str | None = None  # of the first lesson, if the game was reviewed


def turns_of(name, rules, seed, number):
    fleet = random_fleet(rules, Random(f"fleet {seed} {number}"))
    return play(SHOOTERS[name], rules, fleet, Random(f"shots {seed} {number}"))


def games_of(job):
    name, rules, seed, count = job
    games = []
    for number in range(count):
        turns = turns_of(name, rules, seed, number)
        game = Game(sum(len(turn.salvo) for turn in turns))
        if number % REVIEWED == 0:
            reviews = review_seat(rules, turns, Seat.HOST)
            over_par = game.shots - preset_par(rules).to_hit[-1]
            topic = lessons_for(rules, turns, Seat.HOST, reviews, over_par=over_par)[0].topic
            game = Game(game.shots, mistakes_of(rules, reviews), topic)
        games.append(game)
    return games


def table(rules, seed, count, long=True):
    """Prints a row for each shooter. Yields whether each target is met, allowing for the noise."""
    names = list(SHOOTERS)
    jobs = [(name, rules, seed, count) for name in names]
    rows, expected = {}, preset_par(rules).to_hit[-1]
    print(f"{'':36}{'beyond hard':>14}{'mistakes':>10}  first lesson (* is held out of tuning)")
    for name, games in zip(names, on_all_cores(games_of, jobs, long=long), strict=True):
        shots = [game.shots for game in games]
        if name == "hard":
            par, par_noise = fmean(shots), variance(shots) / count
            print(f"hard needs {par:.1f} shots, and par is {expected}")
        beyond = fmean(shots) - par
        noise = 0 if name == "hard" else 1.96 * (par_noise + variance(shots) / count) ** 0.5
        reviewed = [game for game in games if game.topic]
        topics = [game.topic for game in reviewed]
        topic = HABITS.get(name) or max(topics, key=topics.count)
        if topic == "no_room" and not rules.touching:  # both lessons then name this habit
            topics = [topic if one == "by_wreck" else one for one in topics]
        share = topics.count(topic) / len(topics)
        line = f"{name + '*' * (name in HELD_OUT):36}{beyond:8.1f} ± {noise:3.1f}"
        notes = ""
        if has_costs(rules):
            mistakes = fmean(game.mistakes for game in reviewed)
            rows[name] = beyond, noise, mistakes
            over = abs(mistakes - beyond) - max(0.15 * beyond, 1)
            notes = "" if over <= 0 else "  outside, by noise?" if over <= noise else "  MISSED"
            notes += "  UNNAMED" * (name in HABITS and share < 0.9)
            line += f"{mistakes:10.1f}"
            yield over <= noise
        print(f"{line:60}  {topic} {share:.0%}{notes}", flush=True)
        if name in HABITS and rules == PRESETS["classic"]:
            yield share >= 0.9
    for (a, (x, dx, m)), (b, (y, dy, n)) in combinations(rows.items(), 2):
        if abs(x - y) > max(dx, dy) and (x - y) * (m - n) < 0:
            print(f"OUT OF ORDER: {a}; {b}")
            yield False


def review_time():
    """Against the hint's chances for every turn, which was all the work of 0.2.0's review."""
    rules, spent = PRESETS["classic"], [0, 0]
    for number in range(20):
        turns = turns_of("easy" if number % 2 else "medium", rules, 1, number)
        start = time.process_time()
        lessons_for(rules, turns, Seat.HOST, review_seat(rules, turns, Seat.HOST))
        middle, known = time.process_time(), Knowledge(rules)
        for turn in turns:
            open_chances(known)
            known.record(turn.salvo, turn.answer)
        spent = [spent[0] + middle - start, spent[1] + time.process_time() - middle]
    return figure("review of a classic match, against its hints", spent[0] / spent[1], "×", 1.5)


def figures(folder):
    yield review_time()
    yield from table(PRESETS["classic"], 1, 150)


@click.command()
@click.option("--rules", "name", type=click.Choice(list(PRESETS)), default="classic")
@click.option("--games", type=click.IntRange(min=2), default=600, help="For each shooter.")
@click.option("--seed", type=int, default=1)
@click.option("--par", is_flag=True, help="Measure par for each number of hits instead.")
@click.option("--one-core", is_flag=True)
def main(name, games, seed, par, one_core):
    if par:
        print(measure(PRESETS[name], games))
    elif not all(list(table(PRESETS[name], seed, games, long=not one_core))):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
