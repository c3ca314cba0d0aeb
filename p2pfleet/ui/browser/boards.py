"""Turns the model's picture of a grid into the board that the page draws."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from p2pfleet.model.grids import MEANINGS, Mark, Picture, ship_states
from p2pfleet.report.pages import ship_shape
from p2pfleet.ui.browser.scene import Board, Hull, ShipState
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules, Ship
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name

_MARK_NAMES = {mark: mark.name.lower() for mark in Mark}


def board(id: str, title: str, rules: Rules, picture: Picture) -> Board:
    return Board(
        id=id,
        title=f"{title} · {picture.legend}" if picture.legend else title,
        rows=list(ROW_LETTERS[: rules.rows]),
        columns=rules.columns,
        chart={square_name(at): _MARK_NAMES[mark] for at, mark in sorted(picture.chart.items())},
        meanings={_MARK_NAMES[mark]: text for mark, text in MEANINGS.items()},
        labels={square_name(at): label for at, label in sorted(picture.labels.items())},
        heat={square_name(at): heat for at, heat in sorted(picture.heat.items())},
        glowing=_names(picture.glowing),
        hulls=_hulls(rules, picture),
        cursor=square_name(picture.cursor) if picture.cursor else None,
        selected=_names(picture.selected),
        marked=_names(picture.marked),
        guessed=_names(picture.guessed),
        doubted=_names(picture.doubted),
        last=_names(picture.last),
        wrong=_names(picture.wrong),
        caption=picture.caption,
        fleet_shown=picture.fleet_shown,
    )


def under_fire(drawn: Board, turns: Sequence[Turn], *, active: bool) -> Board:
    """Return the board with what the page needs to show the last of these salvos landing on it."""
    hits = turns[-1].answer.hits if turns else 0
    return replace(drawn, salvos=len(turns), hits=hits, active=active)


def hull(picture: Picture, berth: Berth, ship: Ship) -> Hull:
    (row, column), sunk = berth[0], picture.chart.get(berth[0]) is Mark.SUNK
    return Hull(row, column, len(berth), berth[-1].row != row, ship_shape(ship), sunk)


def roster(known: Knowledge, fleet: Fleet | None) -> list[ShipState]:
    return [
        ShipState(ship.name, ship_shape(ship), [_MARK_NAMES[mark] for mark in marks])
        for ship, marks in zip(known.rules.ships, ship_states(known, fleet), strict=True)
    ]


def _names(squares: Iterable[Square]) -> list[str]:
    return [square_name(square) for square in sorted(squares)]


def _hulls(rules: Rules, picture: Picture) -> list[Hull]:
    """Return the ships whose whole length is known: all of a shown fleet, or else the wrecks."""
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
