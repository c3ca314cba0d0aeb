"""Who plays, as the command line gives them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from secrets import token_bytes

from p2pfleet.bots.commands import parse_command
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import parse_name, quoted

_FORMS = "A player is easy, medium, hard, NAME=FILE as in mine=bot.py, or NAME=COMMAND in quotes."


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    plays_by: Level | Command
    key: bytes = field(default_factory=lambda: token_bytes(32), repr=False)  # signs its records


def parse_entrants(texts: Sequence[str]) -> list[Entrant]:
    """A level may enter more than once, and is then numbered."""
    entrants: list[Entrant] = []
    levels = Counter[Level]()
    for entrant in map(_entrant, texts):
        if isinstance(level := entrant.plays_by, Level):
            levels[level] += 1
            number = f" {levels[level]}" if levels[level] > 1 else ""
            entrant = replace(entrant, name=f"{level}{number}")
        if any(other.name.casefold() == entrant.name.casefold() for other in entrants):
            raise Misuse(f"Two players are called {entrant.name}.", "Give each bot its own name.")
        entrants.append(entrant)
    if len(entrants) < 2:
        raise Misuse("An arena needs at least two players.", _FORMS)
    return entrants


def _entrant(text: str) -> Entrant:
    name, is_bot, command = text.partition("=")
    try:
        if is_bot:
            return Entrant(parse_name(name), parse_command(command))
        level = Level(text.strip().lower())
    except GameError as error:
        raise Misuse(f"{quoted(text)} does not begin with a name. {error}", _FORMS) from error
    except ValueError as error:
        raise Misuse(f"{quoted(text)} is not a player.", _FORMS) from error
    return Entrant(level.value, level)
