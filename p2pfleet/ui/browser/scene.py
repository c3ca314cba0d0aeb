"""All that the page is sent and may send back, as typed values that go over the wire as JSON.

`page/scene.d.ts` is generated from these classes, so the page's scripts are checked against them.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from p2pfleet.model.lines import Tone

_Small = Annotated[int, Meta(ge=-10_000, le=10_000)]

Screen = Literal[
    "menu",
    "sheet",
    "lobby",
    "handover",
    "placing",
    "battle",
    "result",
    "replay",
    "watch",
    "hall",
    "verdict",
    "ways",
    "cheat",
    "closed",
]


class PageInput(msgspec.Struct, frozen=True):
    """One tap or key. `name` is a button's, a field's or a gesture's."""

    serial: Annotated[int, Meta(ge=1, le=2**52)]
    moment: str  # of the scene that the player was looking at
    name: str
    square: tuple[_Small, _Small] = (0, 0)  # or a step
    number: _Small = 0
    text: str = ""


class _Sent(msgspec.Struct, frozen=True, omit_defaults=True):
    """A field that has its default value is left out of the JSON."""


class Text(_Sent, frozen=True):
    """A `Line` of the model."""

    text: str
    tone: Tone
    turn: int | None = None
    loud: bool = False
    keys: str = ""  # follows `text`, where there is a keyboard


class Hull(_Sent, frozen=True):
    row: int
    column: int
    length: int
    down: bool
    shape: str
    sunk: bool


class ShipState(_Sent, frozen=True):
    name: str
    shape: str
    marks: Sequence[str]


class Board(_Sent, frozen=True):
    """A `Picture` of the model, with each square as its name."""

    id: str
    title: str
    rows: Sequence[str]  # their letters
    columns: int
    chart: dict[str, str]
    meanings: dict[str, str]  # of the marks
    labels: dict[str, str]
    heat: dict[str, float]
    glowing: Sequence[str]
    hulls: Sequence[Hull]
    cursor: str | None
    selected: Sequence[str]
    marked: Sequence[str]
    guessed: Sequence[str]
    doubted: Sequence[str]
    last: Sequence[str]
    wrong: Sequence[str]
    caption: str
    fleet_shown: bool
    use: Literal["aim", "place", "try", ""] = ""  # what a tap on it does
    active: bool = False  # the next shot falls on it
    armed: bool = False  # the player has aimed the cursor at an open square
    ours: bool = False
    salvos: int = 0  # how many have fallen on it
    hits: int = 0  # of the last salvo, whose squares may not show them
    held: int | None = None  # the hull in hand
    misplaced: Sequence[int] = ()
    roster: Sequence[ShipState] | None = None


class Button(_Sent, frozen=True):
    name: str  # goes back as the input's name
    label: str
    enabled: bool
    keys: Sequence[str] = ()  # as a browser's `KeyboardEvent.key` names them
    icon: str = ""
    note: str = ""
    primary: bool = False
    on: bool | None = None  # for one that switches something on and off
    beside: "Button | None" = None
    boards: Sequence[Board] = ()


class Input(_Sent, frozen=True):
    """A field of a form. One with `choices` sends back a choice's place in that list."""

    name: str
    label: str
    value: str
    placeholder: str
    choices: Sequence[str] | None = None
    note: str = ""
    detail: bool = False


class TableRow(_Sent, frozen=True):
    cells: Sequence[str]
    tone: Tone
    loud: bool = False
    button: Button | None = None
    downloads: Sequence[Button] = ()


class _Part(_Sent, frozen=True, kw_only=True, tag_field="kind"):
    heading: str = ""


class LinesPart(_Part, frozen=True, tag="lines"):
    lines: Sequence[Text]


class TablePart(_Part, frozen=True, tag="table"):
    columns: Sequence[str]
    rows: Sequence[TableRow]
    names: int | None = None  # if it keeps one line to a row, the column that is cut to fit


class ChoicesPart(_Part, frozen=True, tag="choices"):
    buttons: Sequence[Button]


class BoardsPart(_Part, frozen=True, tag="boards"):
    boards: Sequence[Board]


class FieldsPart(_Part, frozen=True, tag="fields"):
    fields: Sequence[Input]


class EntryPart(_Part, frozen=True, tag="entry"):
    input: Input


class QrPart(_Part, frozen=True, tag="qr"):
    rows: Sequence[str]  # of "0" for a light module and "1" for a dark one


class CodePart(_Part, frozen=True, tag="code"):
    text: str


class CommandsPart(_Part, frozen=True, tag="commands"):
    commands: Sequence[str]


class RadarPart(_Part, frozen=True, tag="radar"):
    """Shows that a search goes on."""


class SumLine(_Sent, frozen=True):
    label: str
    value: str
    is_number: bool
    compared: bool


class SumPart(_Part, frozen=True, tag="sum"):
    lines: Sequence[SumLine]
    conclusion: str
    holds: bool | None


class FilesPart(_Part, frozen=True, tag="files"):
    """A place to drop files. The page sends no more of them than the program would read."""

    most_of_one: int  # bytes
    most_in_all: int


Part = (
    LinesPart
    | TablePart
    | ChoicesPart
    | BoardsPart
    | FieldsPart
    | EntryPart
    | QrPart
    | CodePart
    | CommandsPart
    | RadarPart
    | SumPart
    | FilesPart
)


class Dialog(_Sent, frozen=True):
    """A question, or a page to read, that lies over the scene."""

    title: str
    blocks: Sequence[Part]
    dismiss: Button  # Escape presses it too
    actions: Sequence[Button] = ()


class Clock(_Sent, frozen=True):
    whose: str
    spent: float
    limit: float | None
    running: bool
    ours: bool


class LedgerLine(_Sent, frozen=True):
    """One of the player's salvos, where the answers give only a count."""

    number: int
    hits: int
    sunk: Sequence[str]
    current: bool
    doubted: bool


class Chat(_Sent, frozen=True):
    most: int  # characters
    openings: int  # when this goes up, the chat box begins with `words`
    words: str


class Slider(_Sent, frozen=True):
    at: int
    end: int
    label: str


class Focus(_Sent, frozen=True):
    name: str  # of the input to move to
    request: int  # goes up with each new request


class Scene(_Sent, frozen=True):
    """All that the page shows."""

    screen: Screen
    id: str = ""  # the same for as long as effects should follow on from the scene before
    moment: str = ""  # goes back with each input
    match: str = ""
    title: str = ""
    names: Sequence[str] = ()  # of people, which a browser must not translate
    badges: Sequence[Text] = ()
    back: Button | None = None
    tools: Sequence[Button] = ()
    actions: Sequence[Button] = ()
    matches: Sequence[Button] = ()
    headline: Text | None = None
    outcome: Literal["victory", "defeat", ""] = ""
    prompt: Sequence[Text] = ()
    log: Sequence[Text] = ()
    boards: Sequence[Board] = ()
    blocks: Sequence[Part] = ()
    notices: Sequence[Part] = ()  # in place of the matches, while there are none
    dialog: Dialog | None = None
    focus: Focus | None = None
    clock: Clock | None = None
    ledger: Sequence[LedgerLine] | None = None
    chat: Chat | None = None
    slider: Slider | None = None
    salvo: bool = False  # a tap marks a square, and does not fire
    clears: bool = False  # Escape has an aim to clear
    download: bool = False  # a file waits to be fetched
    wide: bool = False
    trust: str = ""  # whom a phone's player relies on
    away: str = ""  # what to say if the program stops answering
    over: bool = False  # the program has ended for good
    rings: int = 0  # goes up when the player should look
    muted: bool | None = None  # None leaves it to the page
    still: bool = False  # effects are switched off
