"""Small contests."""

from p2pfleet.arena.contest import Contest
from p2pfleet.arena.entrants import parse_entrants
from tests.support.duel import SMALL
from tests.support.programs import PATIENCE

QUICK = ["--grid", "4x4", "--ships", "3,2", "--move-time", PATIENCE]


def contest_of(players, games=1, seed=1, **options):
    entrants = parse_entrants(players).entrants
    return Contest(entrants, SMALL, range(1, games + 1), seed, PATIENCE, **options)
