"""A replay in lines: all at once into a pipe, or a step at a time for a person."""

from p2pfleet.analysis.review import ShotReview, review_player
from p2pfleet.present.sentences import turn_sentence
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.verdicts import (
    fleet_line,
    fleets_drawn,
    fleets_spoken,
    heading,
    verdict_line,
)
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat

_KEYS = "Enter: next. back, a turn's number, lie, board, end or quit."


async def replay(console: Console, audit: Audit, reviews: list[ShotReview]) -> None:
    console.say(heading(audit), *(fleet_line(audit, seat) for seat in Seat))
    if console.interactive:
        await _step_through(console, audit, reviews)
    else:
        for review in reviews:
            console.say(_turn_line(audit, review))
    for seat in Seat:
        console.say(f"{audit.name(seat)}: {review_player(reviews, seat).sentence}.")
    console.say(verdict_line(audit))


def _turn_line(audit: Audit, review: ShotReview) -> str:
    turn = review.turn
    sentence = turn_sentence(audit.rules, turn, audit.name(turn.by))
    lie = " This answer was a lie." if any(v.turn == turn.number for v in audit.violations) else ""
    return f"Turn {turn.number}: {sentence} {review.sentence}{lie}"


async def _step_through(console: Console, audit: Audit, reviews: list[ShotReview]) -> None:
    at, prompt = 0, _KEYS
    while (line := await console.ask(prompt)) is not None:
        match line.lower():
            case "" | "next" | "n" if at < len(reviews):
                at += 1
            case "" | "next" | "n" | "end" | "quit" | "q":
                return
            case "back" | "b":
                at = max(at - 1, 0)
            case "lie" if not audit.violations:
                prompt = "No lie was found in this match."
                continue
            case "lie":
                at = min(audit.violations[0].turn or len(reviews), len(reviews))
                console.say(audit.violations[0].message)
            case "board":
                console.say(*fleets_spoken(audit, at))
            case number if number.isdecimal() and len(number) < 5 and int(number) <= len(reviews):
                at = int(number)
            case _:
                prompt = f"There are {len(reviews)} turns. {_KEYS}"
                continue
        if console.draws:
            console.say(*fleets_drawn(audit, at))
        prompt = _turn_line(audit, reviews[at - 1]) if at else "Before the first turn."
