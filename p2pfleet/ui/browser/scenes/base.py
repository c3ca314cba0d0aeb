"""What every scene has, and the forms in which the model's values go to the page.

`page/types.js` describes the same forms from the other side.
"""

import secrets
from collections.abc import Callable, Collection, Coroutine, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Annotated, Any, Protocol

import msgspec
from msgspec import Meta

from p2pfleet.failure import Failure
from p2pfleet.model.grids import MEANINGS, Mark, Picture, ship_states
from p2pfleet.model.lines import Line
from p2pfleet.model.lobby import ELSEWHERE, Lobby
from p2pfleet.model.menu import Profile
from p2pfleet.model.sittings import Sittings
from p2pfleet.report.pages import ship_shape
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules, Ship
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name

Json = dict[str, Any]
_Small = Annotated[int, Meta(ge=-10_000, le=10_000)]
LOG_SENT = 100  # lines


class PageInput(msgspec.Struct, frozen=True):
    serial: Annotated[int, Meta(ge=1, le=2**52)]
    moment: str  # of the scene that the player was looking at
    name: str
    square: tuple[_Small, _Small] = (0, 0)  # or a step
    number: _Small = 0
    text: str = ""


class Navigator(Protocol):
    """What a scene on the player's own machine may ask of the application. A phone's has none."""

    profile: Profile
    sittings: Sittings

    def changed(self) -> None: ...

    def open(self, scene: "Scene") -> None:
        """Over the current one."""

    def show(self, scene: "Scene") -> None:
        """In place of all others."""

    def back(self) -> None: ...

    def quit(self) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, object]) -> object:
        """Work that goes on though its scene is closed."""


class Scene:
    """Drawing a scene also says what input it takes: the page can do only what it is shown."""

    def __init__(self) -> None:
        self._id = secrets.token_hex(4)  # no input carries over to another scene, or another run
        self._offers: dict[str, Callable[[PageInput], object]] = {}

    @property
    def turn_token(self) -> str:
        return self._id

    def compose(self) -> Json:
        raise NotImplementedError

    async def run(self) -> None:
        """Work for as long as the scene is open."""

    def take_failure(self, failure: Failure) -> bool:
        """True if this scene shows the failure itself, so that the player can try again."""
        return False

    def draw(self) -> Json:
        self._offers = {}
        drawn: Json = {"moment": self.turn_token, "id": self._id, **self.compose()}
        for part in drawn.keys() & {"blocks", "notices"}:  # a block with nothing to show is None
            drawn[part] = list(filter(None, drawn[part]))
        return drawn

    def take(self, sent: PageInput) -> None:
        self.draw()
        if sent.moment == self.turn_token and sent.name in self._offers:
            self._offers[sent.name](sent)

    def offer(self, name: str, act: Callable[[PageInput], object]) -> str:
        self._offers[name] = act
        return name

    def button(
        self, label: str, act: Callable[[], object], *, enabled: bool = True, **more: object
    ) -> Json:
        """`more` may give its `name`, `key`, `icon`, `note`, a question to `ask`, and so on."""
        drawn = {"label": label, "name": label.lower(), "enabled": enabled} | more
        if enabled:
            self.offer(str(drawn["name"]), lambda _: act())
        return drawn


class NavigableScene(Scene):
    """One that can open others, and be left."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator, self.profile = navigator, navigator.profile

    def sheet(self, title: str, *blocks: Json | None, **more: object) -> Json:
        """A scene that is a column of blocks, and can be left."""
        back = self.button("Back", self.navigator.back)
        return {"screen": "sheet", "title": title, "back": back, "blocks": blocks} | more


def lines_block(heading: str, lines: Iterable[Line | str]) -> Json | None:
    found = [Line(line, "text") if isinstance(line, str) else line for line in lines if line]
    return {"kind": "lines", "heading": heading, "lines": found} if found else None


def table_block(
    heading: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[str]],
    buttons: Sequence[Json | None] = (),
) -> Json | None:
    """`buttons` has one for each row, or none."""
    table = {"columns": columns, "rows": rows, "buttons": buttons}
    return {"kind": "table", "heading": heading} | table if rows else None


def choices_block(heading: str, buttons: Sequence[Json]) -> Json | None:
    return {"kind": "choices", "heading": heading, "buttons": buttons} if buttons else None


def lobby_blocks(lobby: Lobby) -> list[Json | None]:
    code, (first, *others) = lobby.hosting.code, lobby.hosting.commands
    blocks: list[Json | None] = [
        {"kind": "code", "text": code} if code else None,
        lines_block("", [lobby.instruction]),
        {"kind": "commands", "commands": [first]},
    ]
    if others:
        blocks += [lines_block("", [Line(ELSEWHERE)]), {"kind": "commands", "commands": others}]
    return blocks


def hull(picture: Picture, berth: Berth, ship: Ship) -> Json:
    (row, column), sunk = berth[0], picture.chart.get(berth[0]) is Mark.SUNK
    place = {"row": row, "column": column, "length": len(berth), "down": berth[-1].row != row}
    return place | {"shape": ship_shape(ship), "sunk": sunk}


def _hulls(rules: Rules, picture: Picture) -> list[Json]:
    """The ships whose whole length is known: all of a fleet that is shown, or else the wrecks."""
    left = {
        square: ship
        for square, ship in sorted(picture.ships.items())
        if picture.fleet_shown or picture.chart.get(square) is Mark.SUNK
    }
    found = []
    while left:
        run = [start := next(iter(left))]
        ship = left.pop(start)
        down, right = (1, 0) if left.get(Square(start.row + 1, start.column)) == ship else (0, 1)
        while left.get(ahead := Square(run[-1].row + down, run[-1].column + right)) == ship:
            run.append(ahead)
            del left[ahead]
        named = rules.ships[ship] if picture.fleet_shown or rules.touching else None
        if named is None or named.length == len(run):  # some answers name only a wreck's part
            found.append(hull(picture, tuple(run), named or Ship("", len(run))))
    return found


def _named(value: object) -> object:
    """A field of a picture, with each square as its name."""
    match value:
        case Mark():
            return value.name.lower()
        case Square():
            return square_name(value)
        case Mapping():
            return {square_name(square): _named(its) for square, its in sorted(value.items())}
        case Collection() if not isinstance(value, str):
            return [square_name(square) for square in sorted(value)]
    return value


def board(id: str, title: str, rules: Rules, picture: Picture, **more: object) -> Json:
    drawn = {field.name: _named(getattr(picture, field.name)) for field in fields(picture)}
    del drawn["ships"], drawn["legend"]
    title = f"{title} · {picture.legend}" if picture.legend else title
    drawn |= {"id": id, "title": title, "rows": list(ROW_LETTERS[: rules.rows])}
    drawn |= {"columns": rules.columns, "hulls": _hulls(rules, picture)}
    return drawn | {"meanings": {_named(mark): text for mark, text in MEANINGS.items()}} | more


def roster(known: Knowledge, fleet: Fleet | None) -> list[Json]:
    return [
        {"name": ship.name, "shape": ship_shape(ship), "marks": list(map(_named, marks))}
        for ship, marks in zip(known.rules.ships, ship_states(known, fleet), strict=True)
    ]
