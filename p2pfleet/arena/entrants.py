"""Reads the arena's players from the command line: levels, commands, files and folders."""

# ruff: noqa: PTH110, PTH111, PTH112, PTH207 - Path's own can raise, on a name that is too long

import glob
import os
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from secrets import token_bytes
from typing import NamedTuple

from p2pfleet.arena.submissions import contents, program_in
from p2pfleet.bots.bot import Fault
from p2pfleet.bots.commands import KINDS, file_command, is_bot_file, parse_command
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.game.typed import parse_name, quoted, tidy_name

_FORMS = "A player is easy, medium, hard, a bot's file, a folder of them, or NAME=COMMAND."


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str  # whole, however long
    plays_by: Level | Command | Fault  # a fault, if it cannot even be started
    source: str  # its level, command or file, as it could be typed
    submission: Path | None = None  # the file or folder that it is named after, if any
    file: Path | None = None  # the program in that submission, or else the submission itself
    short_name: str = ""  # for tables, records and opponents; at most `MAX_NAME` characters
    key: bytes = field(default_factory=lambda: token_bytes(32), repr=False)  # signs its records


@dataclass(frozen=True, slots=True)
class Entries:
    entrants: list[Entrant]
    against: Entrant | None  # the first of the entrants, if all the others meet only that one


class _Argument(NamedTuple):
    """What one PLAYER on the command line stands for."""

    entrants: list[Entrant]
    mistake: str = ""  # why it is no player, if it is a stray file or an empty folder


def parse_entrants(
    texts: Sequence[str], against: str | None = None, outputs: Collection[Path] = ()
) -> Entries:
    """Return the players, each under a name of its own. Raises `Misuse` if they cannot meet.

    `outputs` are the places that this run writes to, which are nobody's submission.
    """
    written = {os.path.realpath(path) for path in outputs}
    arguments = [argument for text in texts for argument in _read(text, written)]
    entrants = [one for argument in arguments for one in argument.entrants]
    if against is not None:
        opponent = _only_player(list(_read(against, written)))
        # The teacher's own bot may lie in the folder too.
        others = [one for one in entrants if not (one.file and one.source == opponent.source)]
        entrants = [opponent, *(others or entrants)]
    mistakes = [argument.mistake for argument in arguments if argument.mistake]
    if len(entrants) - len(mistakes) < 2:
        raise Misuse("An arena needs at least two players.", mistakes[0] if mistakes else _FORMS)
    _refuse_hidden_modules(entrants)
    entrants = _with_short_names(_named_apart(entrants))
    return Entries(entrants, None if against is None else entrants[0])


def _only_player(arguments: Sequence[_Argument]) -> Entrant:
    entrants = [one for argument in arguments for one in argument.entrants]
    if len(entrants) != 1:
        raise Misuse(f"--against takes one player, not {len(entrants)}.", KINDS)
    if mistake := arguments[0].mistake:
        raise Misuse("--against needs a player.", mistake)
    return entrants[0]


def _read(text: str, written: Collection[str]) -> Iterator[_Argument]:
    expanded = os.path.expanduser(text)
    if level := _level(text):
        yield _Argument([Entrant(level.value, level, level.value)])
    elif os.path.exists(expanded):
        yield _at(Path(expanded), written)
    elif "=" in text:
        name, _, command = text.partition("=")
        try:
            entrant = Entrant(parse_name(name), _level(command) or parse_command(command), command)
        except GameError as error:
            raise Misuse(f"{quoted(text)} does not begin with a name. {error}", _FORMS) from error
        yield _Argument([entrant])
    elif matches := sorted(glob.glob(expanded)):  # Windows' shells leave `*` to the program
        yield from (_at(Path(match), written) for match in matches)
    else:
        raise Misuse(f"{text[:200]} is not a player, and there is no such file.", _FORMS)


def _level(text: str) -> Level | None:
    return next((level for level in Level if level == text.strip().lower()), None)


def _at(path: Path, written: Collection[str]) -> _Argument:
    """Read a path that was typed. Each thing in a folder is one submission."""
    if os.path.isdir(path) and (inside := contents(path)):
        return _Argument([_submitted(it) for it in inside if os.path.realpath(it) not in written])
    try:
        program_in(path)
    except Misuse as error:
        return _Argument([_submitted(path)], str(error))
    return _Argument([_submitted(path)])


def _submitted(submission: Path) -> Entrant:
    file = submission
    plays_by: Command | Fault
    try:
        file = program_in(submission)
        plays_by = file_command(file)
    except Misuse as error:
        plays_by = Fault(f"could not be started. {error}")
    name = submission.stem if is_bot_file(submission) else submission.name
    return Entrant(_as_name(name), plays_by, str(file.absolute()), submission, file)


def _refuse_hidden_modules(entrants: Sequence[Entrant]) -> None:
    """Raise `Misuse` if one bot's file, such as `random.py`, would break the bots beside it."""
    files = {one.file.absolute() for one in entrants if one.file and one.file.suffix == ".py"}
    sharing = Counter(file.parent for file in files)
    for file in sorted(files):
        if file.stem in sys.stdlib_module_names and sharing[file.parent] > 1:
            raise Misuse(
                f"{file} would hide Python's own {file.stem} module from the bots beside it.",
                "Rename it, or move it into a subfolder.",
            )


def _named_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Give each entrant a name of its own.

    A name that was typed stays. Any other gives way: to more of its path, or to a number.
    """
    choices = list(map(_possible_names, entrants))
    wanted = Counter(name.casefold() for names in choices for name in set(names))
    taken: set[str] = set()
    named = list(entrants)
    for at in sorted(range(len(named)), key=lambda at: named[at].file is not None):
        entrant, first = named[at], choices[at][0]
        numbered = (f"{first} {number}" for number in count(2))
        unique = (name for name in choices[at] if wanted[name.casefold()] == 1)
        name = next(one for one in chain(unique, [first], numbered) if one.casefold() not in taken)
        if name != first and not entrant.file and entrant.name != entrant.source:
            raise Misuse(f"Two players are called {first}.", "Give each bot its own name.")
        taken.add(name.casefold())
        named[at] = replace(entrant, name=name)
    return named


def _possible_names(entrant: Entrant) -> list[str]:
    if not (path := entrant.submission):
        return [entrant.name]
    longer = path.name, f"{path.absolute().parent.name}/{entrant.name}"
    return [entrant.name, *map(_as_name, longer)]


def _as_name(text: str) -> str:
    return tidy_name(printable(text)) or "bot"


def _with_short_names(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Cut each long name down to its start, with a number if another starts in the same way."""
    taken = {one.name.casefold() for one in entrants}
    named = []
    for entrant in entrants:
        short = entrant.name
        if len(short) > MAX_NAME:
            endings = chain(["…"], (f"… {number}" for number in count(2)))
            cut = (entrant.name[: MAX_NAME - len(ending)] + ending for ending in endings)
            short = next(name for name in cut if name.casefold() not in taken)
            taken.add(short.casefold())
        named.append(replace(entrant, short_name=short))
    return named
