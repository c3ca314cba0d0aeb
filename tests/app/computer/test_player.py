import subprocess
import sys
import threading
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from random import Random, SystemRandom

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from tests.app.computer.support import allowance, custom, positions


async def against_itself(player, rules):
    fleet, knowledge = await player.place(rules), Knowledge(rules)
    while knowledge.afloat():
        salvo = await player.shoot(knowledge, allowance(knowledge))
        knowledge.record(salvo, true_answer(rules, fleet, knowledge.shot, salvo))
    return fleet, knowledge.history


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("rules", [CLASSIC, custom(6, 6, [3, 3, 2], shots=4, answers="count")])
async def test_a_seed_reproduces_a_game(level, rules):
    first, again, other = [
        await against_itself(ComputerPlayer(level, Random(seed)), rules) for seed in (1, 1, 2)
    ]
    assert first == again != other


@pytest.mark.parametrize("level", Level)
async def test_one_player_takes_up_different_matches_midway_and_changes_nothing(level):
    player = ComputerPlayer(level, SystemRandom())
    for rules in (PRESETS["russian"], replace(CLASSIC, rows=8), PRESETS["salvo-advanced"]):
        knowledge, _, _ = next(islice(positions(rules, 0), 9, None))
        before = deepcopy(vars(knowledge))
        salvo = await player.shoot(knowledge, allowance(knowledge))
        knowledge.check_salvo(salvo, allowance(knowledge))
        assert all(type(number) is int for square in salvo for number in square)
        assert vars(knowledge) == before


async def test_thinking_happens_off_the_event_loop():
    threads = set()

    class Watched(Random):
        def random(self):
            threads.add(threading.current_thread())
            return super().random()

    await against_itself(ComputerPlayer(Level.MEDIUM, Watched(0)), custom(4, 4, [2]))
    assert threads
    assert threading.current_thread() not in threads


def test_naming_a_level_does_not_load_numpy():
    code = "import sys, p2pfleet.computer.levels; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
