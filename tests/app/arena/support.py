"""Small contests."""

from p2pfleet.arena.contest import Contest, play_series
from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.bots.process import Children
from tests.support.duel import SMALL
from tests.support.programs import PATIENCE

QUICK = ["--grid", "4x4", "--ships", "3,2", "--move-time", PATIENCE]


def contest_of(players, games=1, seed=1, against=None, **options):
    entries = parse_entrants(list(map(str, players)), against)
    numbers = range(1, games + 1)
    return Contest(entries.entrants, SMALL, numbers, seed, PATIENCE, entries.against, **options)


def games_of(contest):
    """Play a contest in this process, which costs far less than the command."""
    return [game for one in contest.series() for game in play_series(contest, one, Children())]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
