"""Par: the shots that the hard level needs, on average, against fleets placed at random."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import ceil
from random import Random
from statistics import fmean, variance

from p2pfleet.system.progress import Tracker, untracked
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import PRESETS, name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Answers, Rules

# From `python -m tests.benchmarks.coach --par --rules NAME --games N`, with more games than a
# player could wait for: 3,000 of `classic`, 600 of `russian`, 200 of `salvo-advanced`, else 2,000.
_MEASURED = {
    "classic": (0, 5, 7, 8, 10, 12, 15, 16, 19, 21, 23, 25, 27, 31, 33, 36, 42, 43),
    "quick": (0, 3, 5, 6, 8, 10, 12, 13, 16, 17),
    "salvo": (0, 7, 10, 14, 16, 18, 20, 22, 23, 25, 27, 29, 31, 33, 36, 38, 42, 44),
    "salvo-fixed": (0, 7, 10, 14, 16, 18, 20, 22, 24, 26, 28, 30, 33, 36, 39, 42, 46, 48),
    "salvo-advanced": (0, 8, 12, 15, 18, 22, 26, 29, 32, 35, 38, 41, 45, 49, 52, 56, 61, 64),
    "russian": (0, 4, 7, 9, 12, 14, 17, 20, 22, 25, 28, 31, 34, 37, 40, 42, 45, 48, 51, 53, 56),
}

# Other rules are played when they are asked for. The work is counted, not timed, so that par is
# the same on every machine: this much is a few seconds, or 80 games the size of `classic`.
_WORK = 6_000_000
_WORK_OF_A_SHOT = 1_000  # to which each square adds 1 for each ship
_SLOWER = {Answers.NAMED: 1, Answers.PLAIN: 2, Answers.COUNT: 8}
# It stops sooner once the mean has settled to this standard error, in shots.
_SETTLED, _FEWEST_TO_SETTLE = 0.5, 20


@dataclass(frozen=True, slots=True)
class Par:
    to_hit: tuple[int, ...]  # the shots needed for 0, 1, 2... hits; the last sinks the fleet
    rough: bool  # from few games


def preset_par(rules: Rules) -> Par | None:
    """Return the measured par of the preset that shoots as these rules do, if there is one."""
    rules = essence(rules)
    for name, to_hit in _MEASURED.items():
        if essence(PRESETS[name]) == rules:
            return Par(to_hit, rough=False)
    return None


def played_par(rules: Rules, track: Tracker = untracked) -> Par:
    """Work par out by playing. That takes up to a few seconds, and always gives the same."""
    rules = essence(rules)
    per_shot = (_WORK_OF_A_SHOT + rules.area * len(rules.ships)) * _SLOWER[rules.answers]
    most = ceil(_WORK / (per_shot * rules.area / 2))  # a game takes about half of the squares
    hits = track(_shots_at_each_hit(rules, most), most * rules.fleet_area, "Working out par")
    games, shots = [], []
    for game in _by_game(rules, hits):
        games.append(game)
        shots.append(game[-1])
        if len(shots) >= _FEWEST_TO_SETTLE and variance(shots) <= len(shots) * _SETTLED**2:
            break
    return Par(_means(games), rough=True)


def measure(rules: Rules, games: int) -> tuple[int, ...]:
    return _means(_by_game(rules, _shots_at_each_hit(rules, games)))


def essence(rules: Rules) -> Rules:
    """Return the rules without what makes no difference to the number of shots."""
    lengths = sorted((ship.length for ship in rules.ships), reverse=True)
    single = rules.shots == 1 and rules.answers is Answers.COUNT
    answers = Answers.PLAIN if single else rules.answers
    return replace(rules, ships=name_ships(lengths), extra_shot=False, answers=answers)


def _means(games: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    return 0, *(round(fmean(shots)) for shots in zip(*games, strict=True))


def _by_game(rules: Rules, hits: Iterable[int]) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(hits)] * rules.fleet_area, strict=True)


def _shots_at_each_hit(rules: Rules, games: int) -> Iterator[int]:
    """Play the games, and yield for each hit the shots of its game by the end of its turn."""
    from p2pfleet.computer.hard import hard_salvo  # NumPy loads only for those who ask

    for number in range(games):
        rng = Random(number)
        fleet, known = random_fleet(rules, rng), Knowledge(rules)
        while afloat := len(known.afloat()):
            # With a shot for each ship, it loses its own ships as fast as it sinks them.
            size = afloat if rules.shots == PER_SHIP else rules.shots
            salvo = hard_salvo(known, min(size, rules.area - len(known.shot)), rng)
            answer = true_answer(rules, fleet, known.shot, salvo)
            known.record(salvo, answer)
            yield from [len(known.shot)] * answer.hits
