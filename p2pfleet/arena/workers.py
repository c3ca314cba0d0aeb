"""A contest's work, side by side in the process pool. No bot outlives the pool."""

from collections.abc import Iterator
from functools import cache, partial

from p2pfleet.arena.contest import Contest, GameBatch, Played, SetAside, play_series, try_out
from p2pfleet.arena.entrants import Entrant
from p2pfleet.arena.files import saving
from p2pfleet.bots.process import Children
from p2pfleet.system.pool import WorkerStream, before_exit


def try_all(stream: WorkerStream, contest: Contest) -> Iterator[SetAside | None]:
    """One value for each entrant, as its trial ends: None if it can play."""
    return stream.run(partial(_try, contest), contest.entrants)


def play_all(stream: WorkerStream, contest: Contest) -> Iterator[Played]:
    """Each game as it ends."""
    return stream.run(partial(_play, contest), contest.series())


def _try(contest: Contest, entrant: Entrant) -> Iterator[SetAside | None]:
    yield try_out(contest, entrant, _children())


def _play(contest: Contest, series: GameBatch) -> Iterator[Played]:
    return play_series(contest, series, _children())


@cache
def _children() -> Children:
    children = Children()
    before_exit.extend([saving.acquire, children.kill])
    return children
