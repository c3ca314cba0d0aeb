"""A cheat that the program makes by itself, told from start to finish."""

from collections.abc import Iterator

from p2pfleet.cheat import story
from p2pfleet.cheat.attempt import Attempt
from p2pfleet.cheat.fleets import smallest_cheat
from p2pfleet.cheat.ways import Way
from p2pfleet.records.findings import verdict_line
from p2pfleet.ui.plain.block_text import working_lines


def demonstrate(attempt: Attempt) -> Iterator[str]:
    """Make the attempt's dishonest move, and yield the lines that explain each step."""
    if attempt.way is not Way.OVERLAP:
        yield from _lines(story.locking(attempt, attempt.fleet))
        attempt.lock(attempt.fleet)
    fleet = smallest_cheat(attempt)
    yield from _lines(story.temptation(attempt, fleet))
    yield from (f"> {story.WORDS[attempt.way].cheat}", "")
    attempt.cheat(fleet)
    yield from _lines(story.outcome(attempt))
    yield verdict_line(attempt.audit)


def _lines(scene: story.Scene) -> list[str]:
    return [scene.headline, *scene.sentences, *working_lines(scene.working, whole=False), ""]
