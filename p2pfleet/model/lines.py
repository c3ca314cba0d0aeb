"""A line of text for the player, with all that a front end needs to style it."""

from dataclasses import dataclass
from typing import Literal

from p2pfleet.wording import turn_sentence
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.rules import Rules

Tone = Literal["text", "muted", "primary", "accent", "good", "bad"]

_SQUARES_LOGGED = 5  # a longer list would push the turn before out of sight


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tone: Tone = "muted"
    turn: int | None = None
    loud: bool = False
    brief: str = ""  # in place of `text`, where there is little room
    keys: str = ""  # follows `text`, where the player has the full screen's keys
    drawn: bool = False  # a front end that draws the match shows this without a line

    def __bool__(self) -> bool:
        return bool(self.text)


def problem(text: object) -> Line:
    return Line(str(text), "bad", loud=True)


def turn_line(rules: Rules, turn: Turn, shooter: str, against_us: bool = False) -> Line:
    return Line(
        turn_sentence(rules, turn, shooter),
        "text" if not turn.answer.hits else "bad" if against_us else "good",
        turn.number,
        loud=bool(turn.answer.sunk),
        brief=turn_sentence(rules, turn, shooter, _SQUARES_LOGGED),
    )
