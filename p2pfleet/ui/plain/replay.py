"""A replay in lines: all at once into a pipe, or a step at a time for a person."""

from collections.abc import Iterator, Sequence

from p2pfleet.model.replay import Timeline
from p2pfleet.records.review import ShotReview, costliest, review_player
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.verdicts import fleet_line, heading, step_drawn, step_spoken, verdict_line
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.typed import bare_word, layout_hint

_KEYS = "Enter: next. back, a turn's number, lie, board, end or quit."


async def replay(console: Console, audit: Audit, reviews: Sequence[ShotReview]) -> None:
    timeline = Timeline(audit)
    console.say(heading(audit), *(fleet_line(audit, seat) for seat in Seat))
    for line in _costliest_lines(audit, reviews):
        console.say(line)
    if console.interactive:
        await _step_through(console, timeline, reviews)
    else:
        for at in range(1, timeline.end):
            console.say(_step_line(timeline, reviews, at))
    for seat in Seat:
        console.say(f"{audit.name(seat)}: {review_player(reviews, seat).sentence}.")
    console.say(verdict_line(audit))


def _costliest_lines(audit: Audit, reviews: Sequence[ShotReview]) -> Iterator[str]:
    for seat in Seat:
        if worst := costliest(reviews, seat):
            yield f"{audit.name(seat)}'s costliest shots:"
            yield from (f"  On turn {review.turn.number}, {review.comparison}" for review in worst)


def _step_line(timeline: Timeline, reviews: Sequence[ShotReview], at: int) -> str:
    step = timeline.steps[at]
    if not at:
        return step.text
    review = reviews[step.turn.number - 1].sentence if step.turn else ""
    return " ".join(filter(None, [f"{step.title}:", step.text, review, step.offence]))


async def _step_through(
    console: Console, timeline: Timeline, reviews: Sequence[ShotReview]
) -> None:
    at, last, prompt = 0, timeline.end - 1, _KEYS
    while (line := await console.ask(prompt)) is not None:
        word = bare_word(line).removeprefix("turn").strip()
        match word:
            case "" | "next" | "n" if at < last:
                at += 1
            case "" | "next" | "n" | "end" | "quit" | "q":
                return
            case "back" | "b":
                at = max(at - 1, 0)
            case "lie" if timeline.offence_at:
                at = timeline.offence_at
            case "lie":
                prompt = "No lie was found in this match."
                continue
            case "board":
                console.say(*step_spoken(timeline, at))
            case _ if word.isdecimal() and len(word) < 5 and int(word) <= last:
                at = int(word)
            case _:
                cause = layout_hint(word) or f"The steps run from 0 to {last}."
                prompt = f"{cause} {_KEYS}"
                continue
        if console.draws:
            console.say(*step_drawn(timeline, at))
        prompt = _step_line(timeline, reviews, at)
