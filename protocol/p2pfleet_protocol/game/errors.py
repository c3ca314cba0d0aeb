"""What can be wrong with a move. Each message is a sentence fit to show a player."""

from enum import Enum, auto
from typing import Self


class GameError(ValueError):
    """Something typed or received that the game cannot take.

    `without_squares` is the message for a screen that the opponent reads too.
    """

    def __init__(self, message: str, without_squares: str = "") -> None:
        super().__init__(message)
        self.without_squares = without_squares or message

    def followed_by(self, advice: str) -> Self:
        """Return an error of the same kind, with one more sentence."""
        return type(self)(f"{self} {advice}", f"{self.without_squares} {advice}")


class Unreadable(GameError):
    """Text that does not say a square, a fleet or a rule."""


class UnknownWord(Unreadable):
    """Text with a word that has no meaning there, and so may have been meant as a command."""


class Unfinished(Unreadable):
    """Text that stops short, and that further lines could complete."""


class IllegalName(GameError):
    """A name for a player or ship, or a line of chat, that is outside the limits."""


class IllegalRules(GameError):
    """Rules under which no match can be played."""


class IllegalFleet(GameError):
    """A fleet that breaks a rule of placing."""


class SalvoFault(Enum):
    OFF_GRID = auto()
    REPEATED = auto()
    WRONG_COUNT = auto()


class IllegalSalvo(GameError):
    """A shot or salvo that may not be fired now."""

    def __init__(self, fault: SalvoFault, message: str) -> None:
        super().__init__(message)
        self.fault = fault
