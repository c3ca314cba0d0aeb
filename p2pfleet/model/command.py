"""Something that a player can do on a page, and all that a front end needs to offer it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto


class Prominence(Enum):
    """How strongly a front end puts a command forward."""

    MAIN = auto()  # what the player most likely wants next
    BUTTON = auto()  # in view
    TOOL = auto()  # its key is in view, but its button is folded away
    RARE = auto()  # found in the help, or among the tools
    HIDDEN = auto()  # this kind of match lacks it; whoever asks for it is told the refusal


@dataclass(frozen=True, slots=True)
class Question:
    """What the player is asked before a command that cannot be undone."""

    text: str
    consequence: str
    yes: str  # the label of the answer that goes ahead
    no: str = "Cancel"


@dataclass(frozen=True, slots=True)
class Command:
    """Front ends never call `run` themselves. They give the command to `PageStack.press`.

    A key is a character, or one of "enter", "escape", "space", "tab", "delete" and "ctrl+r".
    """

    id: str  # unique on its page. It is also the word to type in plain mode.
    label: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    does: str = ""  # a few words that explain the label
    prominence: Prominence = Prominence.BUTTON
    refusal: str = ""  # why it cannot be done now; empty if it can
    question: Question | None = None
    on: bool | None = None  # the state of a command that switches something on and off
    icon: str = ""
    beside: "Command | None" = None  # a second thing to do with the same line of a list

    @property
    def offered(self) -> bool:
        return self.prominence is not Prominence.HIDDEN


class Refused(Exception):
    """Raised by a command that could not be done. `field` is where to mend the cause, if known."""

    def __init__(self, reason: object, field: str | None = None) -> None:
        super().__init__(str(reason))
        self.field = field
