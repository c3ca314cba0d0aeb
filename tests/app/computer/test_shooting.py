from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from p2pfleet.arena.built_in import BuiltIn
from p2pfleet.computer.chances import chances
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import SHOOTERS
from p2pfleet_protocol.game.answers import MISS, Answer
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import square_name
from tests.app.computer.support import (
    RULES,
    after,
    allowance,
    berths_of,
    custom,
    every_fleet,
    lie,
    positions,
)
from tests.benchmarks.shots import play
from tests.benchmarks.target import sink

FLEET = "A1 across, C1 down, E5 across, G5 across, J9 across"


def room_for_a_ship(knowledge):
    """The squares where a ship afloat fits among the misses, wrecks and dead water."""
    closed = {square for square, result in knowledge.results.items() if not result.hit}
    closed |= knowledge.wrecks() | knowledge.dead_water()
    lengths = {knowledge.rules.ships[ship].length for ship in knowledge.afloat()}
    berths = [squares for length in lengths for squares in berths_of(knowledge.rules, length)]
    return {square for squares in berths if closed.isdisjoint(squares) for square in squares}


def shots_from(level, knowledge, tries=12):
    return {square_name(*SHOOTERS[level](knowledge, 1, Random(seed))) for seed in range(tries)}


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("rules", RULES)
def test_no_square_is_repeated_and_none_is_shot_where_no_ship_can_be(level, rules):
    for knowledge, salvo, _ in positions(RULES[rules], 3, SHOOTERS[level]):
        assert knowledge.shot.keys().isdisjoint(salvo)
        room = room_for_a_ship(knowledge) - knowledge.shot.keys()
        # A salvo must be filled, so it may spill over once every ship afloat is sure to sink.
        if not room.issuperset(salvo):
            grid = chances(knowledge, Random(0))
            assert all(square in salvo for square in room if grid[square] > 0)


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("answers", [Answers.PLAIN, Answers.COUNT])
def test_the_largest_rules_get_a_legal_salvo_in_mid_match(level, answers):
    rules = custom(26, 26, [5, 4, 3, 3, 2] * 4, shots=20, answers=answers)
    knowledge, _, _ = next(islice(positions(rules, 0), 12, None))
    knowledge.check_salvo(SHOOTERS[level](knowledge, 20, Random(0)), 20)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize(("answers", "shots"), [("plain", 1), ("plain", 4), ("count", 4)])
@pytest.mark.parametrize(
    ("touching", "hit_rate"), [(True, 0), (True, 0.4), (False, 0.4), (True, 1)]
)
def test_answers_that_no_fleet_fits_still_get_legal_salvos(
    level, answers, shots, touching, hit_rate
):
    rng = Random(4)
    knowledge = Knowledge(custom(5, 5, [3, 2, 2], touching=touching, shots=shots, answers=answers))
    while size := allowance(knowledge):
        salvo = SHOOTERS[level](knowledge, size, rng)
        knowledge.check_salvo(salvo, size)
        knowledge.record(salvo, lie(knowledge, salvo, rng, hit_rate))
        if level is Level.HARD:
            grid = chances(knowledge, rng)
            assert np.all((grid >= 0) & (grid <= 1))


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("answers", Answers)
def test_a_hit_is_followed_along_its_row_or_column(level, answers):
    knowledge = after(replace(CLASSIC, answers=answers), FLEET, "E6")
    assert all(name[0] == "E" or name[1:] == "6" for name in shots_from(level, knowledge))


def test_medium_extends_a_line_of_hits_and_easy_does_not_see_it():
    knowledge = after(replace(CLASSIC, answers=Answers.PLAIN), FLEET, "E5", "E6")
    assert shots_from(Level.MEDIUM, knowledge) <= {"E4", "E7"}
    assert shots_from(Level.EASY, knowledge) & {"D5", "D6", "F5", "F6"}


def test_medium_starts_away_from_the_edge_and_keeps_to_diagonals():
    rng, knowledge = Random(5), Knowledge(CLASSIC)
    for _ in range(8):
        knowledge.record(SHOOTERS[Level.MEDIUM](knowledge, 1, rng), Answer(0, (MISS,), ()))
    assert len({(row + column) % 2 for row, column in knowledge.shot}) == 1
    assert all(0 < row < 9 and 0 < column < 9 for row, column in knowledge.shot)


def test_each_level_needs_fewer_shots_than_the_one_below():
    easy, medium, hard = (
        np.mean([play(level, None, CLASSIC, 0, (number, None)).shots for number in range(15)])
        for level in Level
    )
    assert hard < medium < easy


def test_hard_beats_always_taking_the_likeliest_square():
    # That takes 2,352 shots over these 264 fleets, and perfect play takes 2,311.
    rules = custom(4, 4, [3, 2], answers="plain")
    hard = BuiltIn(Level.HARD, learns=False)
    games = [sink(hard, rules, fleet, 0) for fleet in every_fleet(rules)]
    assert 2_311 <= sum(game.shots for game in games) < 2_352
