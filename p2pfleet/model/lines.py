"""A line of text for the player, with all that a front end needs to style it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from p2pfleet.wording import turn_noun, turn_sentence
from p2pfleet_protocol.game.battle import Turn

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet_protocol.fairplay.verdict import Audit

Tone = Literal["text", "muted", "primary", "accent", "good", "bad"]

_SQUARES_LOGGED = 5  # a longer list would push the turn before out of sight


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tone: Tone = "muted"
    turn: int | None = None  # among the shooter's own, as players count
    loud: bool = False
    brief: str = ""  # in place of `text`, where there is little room
    keys: str = ""  # follows `text`, where the player has the full screen's keys
    plain_only: bool = False  # a front end that draws the match shows this without a line
    noun: str = "turn"  # what `turn` counts

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def numbered(self) -> str:
        """The text, for where there is no margin to hold the number."""
        return f"{self.noun.title()} {self.turn}: {self.text}" if self.turn else self.text


def problem(text: object) -> Line:
    return Line(str(text), "bad", loud=True)


def own_number(audit: "Audit", turn: Turn) -> int:
    """Players count their own shots, while a record numbers the turns of both."""
    return sum(earlier.by is turn.by for earlier in audit.turns[: turn.number])


def turn_line(audit: "Audit", turn: Turn, shooter: str, against_us: bool = False) -> Line:
    return Line(
        turn_sentence(audit.rules, turn, shooter),
        "text" if not turn.answer.hits else "bad" if against_us else "good",
        own_number(audit, turn),
        loud=bool(turn.answer.sunk),
        brief=turn_sentence(audit.rules, turn, shooter, _SQUARES_LOGGED),
        noun=turn_noun(audit.rules),
    )
