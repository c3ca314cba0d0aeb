"""The moments of a match, as short films to lay over a grid.

A film only delays how a picture looks, never what it says: its last frame gives way to the picture.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from p2pfleet.present.charts import Mark
from p2pfleet.ui.screen.widgets.tiles import Picture
from p2pfleet_protocol.game.squares import Square

FRAMES_A_SECOND = 25
_FRAMES = 14
LONGEST = _FRAMES / FRAMES_A_SECOND  # seconds
_SALVO_GAP, _SINKING_GAP = 2, 2  # frames between squares, if there is time


class Sprite(Enum):
    SHELL = auto()
    SPLASH = auto()
    BURST = auto()
    SMOKE = auto()  # where the answer does not say whether this square hit
    BUBBLES = auto()


_LANDS_AS = {Mark.MISS: Sprite.SPLASH, Mark.HIT: Sprite.BURST, Mark.SUNK: Sprite.BURST}


@dataclass(frozen=True, slots=True)
class Coin:
    face: str
    width: float  # 1 when it lies flat, and 0 edge on


@dataclass(frozen=True, slots=True)
class Frame:
    sprites: Mapping[Square, tuple[Sprite, float]] = field(default_factory=dict)  # age from 0 to 1
    awaited: frozenset[Square] = frozenset()  # the shot has yet to land
    afloat: frozenset[Square] = frozenset()  # of a sunk ship, and not yet under
    coin: Coin | None = None

    def veil(self, picture: Picture) -> Picture:
        """The picture, less what this frame has yet to show."""
        chart = picture.chart | dict.fromkeys(self.afloat, Mark.HIT)
        for square in self.awaited:
            in_view = picture.fleet_shown and square in picture.ships
            chart[square] = Mark.SHIP if in_view else Mark.WATER
        return replace(
            picture,
            chart=chart,
            labels={at: label for at, label in picture.labels.items() if at not in self.awaited},
            marked={*picture.marked, *self.awaited},
            last=(),
            caption="" if self.awaited or self.coin else picture.caption,
        )


Film = Sequence[Frame]


def landing(picture: Picture) -> Film:
    """The picture's last salvo lands shot by shot, and then what it sank goes down."""
    salvo, wreck = list(picture.last), list(_wreck(picture))
    fall = 2
    life = 4 if wreck else 6 if len(salvo) > 1 else 9
    last_lands = 5 if wreck else _FRAMES - life
    lands = _spread(salvo, fall, last_lands, _SALVO_GAP)
    sinks = _spread(wreck, max(lands.values(), default=0) + 3, _FRAMES - 3, _SINKING_GAP)
    film = []
    for now in range(_FRAMES):
        sprites = {}
        for square, at in lands.items():
            if at - fall <= now < at:
                sprites[square] = Sprite.SHELL, (now - at + fall) / fall
            elif at <= now < at + life:
                sprite = _LANDS_AS.get(picture.chart[square], Sprite.SMOKE)
                sprites[square] = sprite, (now - at) / life
        for square, at in sinks.items():
            if at <= now < at + 3:
                sprites[square] = Sprite.BUBBLES, (now - at) / 3
        if not sprites:
            break
        awaited = frozenset(square for square, at in lands.items() if now < at)
        afloat = frozenset(square for square, at in sinks.items() if now < at)
        film.append(Frame(sprites, awaited, afloat))
    return film


def toss(winner: str, loser: str) -> Film:
    """A coin with a name on each face, which turns twice and lies still."""
    widths = [1, 0.6, 0.1, 0.6, 1, 0.6, 0.1, 0.4, 0.8]
    faces = [winner] * 2 + [loser] * 5 + [winner] * 2
    turning = [Coin(face, width) for face, width in zip(faces, widths, strict=True)]
    still = [Coin(winner, 1)] * (_FRAMES - len(turning))
    return [Frame(coin=coin) for coin in turning + still]


def _spread(squares: Sequence[Square], first: int, last: int, gap: int) -> dict[Square, int]:
    """The frame for each square: in order, `gap` apart or as much closer as it takes."""
    step = min(gap, (last - first) / max(len(squares) - 1, 1))
    return {square: first + round(at * step) for at, square in enumerate(squares)}


def _wreck(picture: Picture) -> Iterator[Square]:
    """The squares that the last salvo sent down, outwards from where it struck."""
    found = [square for square in picture.last if picture.chart[square] is Mark.SUNK]
    for square in found:
        yield square
        row, column = square
        for beside in (row, column - 1), (row, column + 1), (row - 1, column), (row + 1, column):
            other = Square(*beside)
            same = picture.ships.get(other) == picture.ships.get(square)
            if same and picture.chart.get(other) is Mark.SUNK and other not in found:
                found.append(other)
