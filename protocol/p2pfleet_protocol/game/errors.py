"""What can be wrong with a move. Each message is a sentence fit to show a player."""

from enum import Enum, auto


class GameError(ValueError):
    """Something typed or received that the game cannot take."""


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
