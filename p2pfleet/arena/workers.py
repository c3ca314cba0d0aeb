"""Playing a contest's series side by side, in the process pool."""

from collections.abc import Generator, Iterator
from functools import cache, partial

from p2pfleet.arena.contest import Contest, GameBatch, Played, play_series
from p2pfleet.bots.process import Children
from p2pfleet.system.pool import before_exit, streaming


def play_contest(contest: Contest, jobs: int) -> Generator[Played]:
    """Each game as it ends, until all are played or a signal such as Ctrl-C says to stop.

    However the generator ends, no bot is left running.
    """
    with streaming(jobs) as stream:
        yield from stream.run(partial(_play, contest), contest.series())


def _play(contest: Contest, series: GameBatch) -> Iterator[Played]:
    return play_series(contest, series, _children())


@cache
def _children() -> Children:
    children = Children()
    before_exit.append(children.kill)
    return children
