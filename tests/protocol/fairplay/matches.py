"""Whole matches between the same two keys, and copies of a match that part."""

from dataclasses import replace
from functools import cache

from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import HOST, SMALL, Duel


@cache
def match(seed, resign_at=None, format=2):
    """Every one is between the same two keys."""
    rules = replace(SMALL, answers=list(Answers)[seed % 3], extra_shot=seed % 2 == 1)
    duel = Duel(rules, seed, format=format).play(resign_at)
    if duel.referee.phase in (Phase.SHOT, Phase.ANSWER):
        duel.seats[duel.referee.owed].resign()
    return duel.play()


def forked(at, format=2):
    """Two copies of a match, in which the host fired differently at entry `at + 1`."""
    copies = [Duel(first=HOST, format=format).play(at) for _ in range(2)]
    for duel, target in zip(copies, duel_targets(copies[0]), strict=False):
        duel.seats[HOST].shoot((target,))
    return copies


def duel_targets(duel):
    return duel.referee.battle.knowledge[HOST].unshot()
