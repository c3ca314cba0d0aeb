"""Who plays, as the command line gives them: levels, commands, files and folders of files."""

# ruff: noqa: PTH110, PTH111, PTH112, PTH207 - Path's own can raise, on a name that is too long

import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from secrets import token_bytes

from p2pfleet.bots.bot import Fault
from p2pfleet.bots.commands import KINDS, file_command, is_bot_file, parse_command
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.game.typed import parse_name, quoted, tidy_name

_FORMS = "A player is easy, medium, hard, a bot's file, a folder of them, or NAME=COMMAND."
_MAIN_FILES = ("bot", "main")
_CLUTTER = (".", "~$", "__", "node_modules", "Thumbs.db", "desktop.ini")  # how such names begin


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    plays_by: Level | Command | Fault  # a fault, if it cannot even be started
    source: str = ""  # its level, command or file, as it could be typed
    file: Path | None = None  # if it was entered by its path, and so got its name
    key: bytes = field(default_factory=lambda: token_bytes(32), repr=False)  # signs its records


@dataclass(frozen=True, slots=True)
class Entries:
    entrants: list[Entrant]
    against: Entrant | None  # the first of the entrants, if all the others meet only that one
    left_out: list[Path]  # files and folders that hold no bot


def parse_entrants(texts: Sequence[str], against: str | None = None) -> Entries:
    found = list(chain.from_iterable(map(_read, texts)))
    left_out = [one for one in found if isinstance(one, Path)]
    entrants = [one for one in found if isinstance(one, Entrant)]
    if against is not None:
        opponents = [one for one in _read(against) if isinstance(one, Entrant)]
        if len(opponents) != 1:
            raise Misuse(f"--against takes one player, not {len(opponents)}.", KINDS)
        # The teacher's own bot may lie in the folder too.
        others = [one for one in entrants if not (one.file and one.source == opponents[0].source)]
        entrants = [*opponents, *(others or entrants)]
    if len(entrants) < 2:
        hint = f"{left_out[0]} is no bot. {KINDS}" if left_out else _FORMS
        raise Misuse("An arena needs at least two players.", hint)
    entrants = _named_apart(entrants)
    return Entries(entrants, None if against is None else entrants[0], left_out)


def _read(text: str) -> Iterator[Entrant | Path]:
    """A path stands for something that is left out."""
    expanded = os.path.expanduser(text)
    if level := _level(text):
        yield Entrant(level.value, level, level.value)
    elif os.path.exists(expanded):
        yield from _at(Path(expanded))
    elif "=" in text:
        name, _, command = text.partition("=")
        try:
            yield Entrant(parse_name(name), _level(command) or parse_command(command), command)
        except GameError as error:
            raise Misuse(f"{quoted(text)} does not begin with a name. {error}", _FORMS) from error
    elif matches := sorted(glob.glob(expanded)):  # Windows' shells leave `*` to the program
        for match in matches:
            yield from _at(Path(match))
    else:
        raise Misuse(f"{text[:200]} is not a player, and there is no such file.", _FORMS)


def _level(text: str) -> Level | None:
    return next((level for level in Level if level == text.strip().lower()), None)


def _at(path: Path) -> Iterator[Entrant | Path]:
    if not os.path.isdir(path):
        yield _from_file(path.stem, path) if is_bot_file(path) else path
        return
    inside = _listing(path)
    for one in inside:
        yield from [_submission(one.name, one) or one] if os.path.isdir(one) else _at(one)
    if not inside:
        yield path


def _submission(name: str, folder: Path) -> Entrant | None:
    """A folder within the one that was given is one bot, perhaps with files that it imports."""
    try:
        inside = _listing(folder)
    except OSError as error:
        return _unable(name, folder, f"Its folder cannot be read: {error.strerror}.")
    if not (files := list(filter(is_bot_file, inside))):
        deeper = [one for one in inside if os.path.isdir(one) and not one.is_symlink()]
        return _submission(name, deeper[0]) if len(deeper) == 1 else None
    main = [file for file in files if file.stem.lower() in _MAIN_FILES] or files
    if len(main) > 1:
        return _unable(
            name, folder, "Of its several programs, just one must be called bot or main."
        )
    return _from_file(name, main[0])


def _listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith(_CLUTTER))


def _from_file(name: str, file: Path) -> Entrant:
    try:
        return Entrant(name, file_command(file), str(file.absolute()), file)
    except Misuse as error:
        return _unable(name, file, str(error))


def _unable(name: str, path: Path, why: str) -> Entrant:
    return Entrant(name, Fault(f"could not be started. {why}"), str(path.absolute()), path)


def _named_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """A name that was typed stays. Any other gives way: to more of its path, or to a number."""
    choices = list(map(_possible_names, entrants))
    wanted = Counter(name.casefold() for names in choices for name in set(names))
    taken: set[str] = set()
    named = list(entrants)
    for at in sorted(range(len(named)), key=lambda at: named[at].file is not None):
        entrant, first = named[at], choices[at][0]
        numbered = (_fitted(f"{first} {number}") for number in count(2))
        unique = (name for name in choices[at] if wanted[name.casefold()] == 1)
        name = next(one for one in chain(unique, [first], numbered) if one.casefold() not in taken)
        if name != first and not entrant.file and entrant.name != entrant.source:
            raise Misuse(f"Two players are called {first}.", "Give each bot its own name.")
        taken.add(name.casefold())
        named[at] = replace(entrant, name=name)
    return named


def _possible_names(entrant: Entrant) -> list[str]:
    if not (file := entrant.file):
        return [entrant.name]
    longer = file.name, f"{file.absolute().parent.name}/{file.stem}"
    return list(map(_fitted, (entrant.name, *longer)))


def _fitted(text: str) -> str:
    """Any text as a name. A long one keeps both ends, since either may say whose it is."""
    name, half = tidy_name(printable(text)) or "bot", MAX_NAME // 2
    return name if len(name) <= MAX_NAME else f"{name[:half]}…{name[1 - half :]}"
