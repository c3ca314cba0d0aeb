"""The parts that a page is made of. Every front end can show each kind, and skips an empty one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line, Tone
from p2pfleet_protocol.game.rules import Rules

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.model.grids import Picture
    from p2pfleet.records.commitments import Working
    from p2pfleet.records.inputs import File


@dataclass(frozen=True, slots=True)
class Paragraphs:
    heading: str
    lines: Sequence[Line]


def paragraphs(heading: str, lines: Iterable[Line | str]) -> Paragraphs:
    """Return a block of the lines that are not empty. A bare string gets the ordinary tone."""
    kept = (Line(line, "text") if isinstance(line, str) else line for line in lines if line)
    return Paragraphs(heading, tuple(kept))


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[str]
    tone: Tone = "text"
    loud: bool = False
    command: Command | None = None
    downloads: Sequence[Command] = ()  # only a browser has these


@dataclass(frozen=True, slots=True)
class Table:
    heading: str
    columns: Sequence[str]
    rows: Sequence[Row]
    key: str = ""  # explains the marks in the cells
    name_column: int = 0  # the one that is shortened first when there is little room
    essential: int | None = None  # columns after this many may be left out for want of room
    spoken: Sequence[str] = ()  # sentences to read in its place, for a screen reader
    brief_columns: Sequence[str] = ()  # shorter headings, for a terminal


@dataclass(frozen=True, slots=True)
class Choices:
    """A list, from which the player picks one line."""

    heading: str
    commands: Sequence[Command]
    verb: str = "choose"  # what picking a line does
    searching: bool = False  # more lines may yet come


@dataclass(slots=True)
class Field:
    """One line of a form."""

    label: str
    value: Any
    choices: Mapping[Any, str] | None = None  # each value's label; None for typed text
    note: str = ""
    placeholder: str = ""
    detail: bool = False  # it refines the field above it, and may be folded away

    @property
    def shown(self) -> str:
        """The value as the player reads it."""
        return str((self.choices or {}).get(self.value, self.value))


@dataclass(frozen=True, slots=True)
class Fields:
    """A form. Each change is passed to `put` at once, and may change other fields."""

    fields: Mapping[str, Field]
    put: Callable[[str, Any], None]
    explain: Callable[[str], Line]  # what to say while the player is at the field with that id
    first: str  # the id of the field where the player most likely wants to begin


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of text that is passed to `submit` when the player has finished it."""

    id: str
    label: str
    submit: Callable[[str], object]
    prompt: str  # asks for it in a whole sentence, where there is no box to type in
    value: str = ""
    placeholder: str = ""
    verb: str = "enter"  # what submitting it does
    shown: bool = True  # False keeps its place on the screen until it is needed


@dataclass(frozen=True, slots=True)
class Banner:
    """A code or a name that must be readable across a room."""

    text: str


@dataclass(frozen=True, slots=True)
class ShellCommands:
    """What to type on another machine. The first command is the usual one."""

    introduction: str
    commands: Sequence[str]
    others_heading: str


@dataclass(frozen=True, slots=True)
class QrCode:
    address: str

    @property
    def caption(self) -> str:
        return f"Or open: {self.address}"


@dataclass(frozen=True, slots=True)
class Grids:
    heading: str
    rules: Rules
    pictures: Mapping[str, "Picture"]  # by title


@dataclass(frozen=True, slots=True)
class Sum:
    """The values that went into a check. Its numbers are cut short unless `whole`."""

    working: "Working"
    whole: bool = False


@dataclass(frozen=True, slots=True)
class FileChooser:
    """A place to drop or choose files, which only a browser has."""

    take: Callable[[Sequence["File"]], None]


Block = (
    Paragraphs
    | Table
    | Choices
    | Fields
    | Entry
    | Banner
    | ShellCommands
    | QrCode
    | Grids
    | Sum
    | FileChooser
)


def commands_in(block: Block) -> list[Command]:
    """Return every command that a block holds."""
    match block:
        case Choices(commands=lines):
            return [*lines, *(line.beside for line in lines if line.beside)]
        case Table(rows=rows):
            return [one for row in rows for one in (row.command, *row.downloads) if one]
    return []
