"""A short film to lay over a grid.

It only delays how a picture looks, never what it says: its last frame gives way to the picture.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from p2pfleet.present.charts import Mark
from p2pfleet.ui.screen.widgets.tiles import Picture
from p2pfleet_protocol.game.squares import Square

FRAMES_A_SECOND = 25


class Sprite(Enum):
    SHELL = auto()
    SPLASH = auto()
    BURST = auto()
    SMOKE = auto()  # where the answer does not say whether this square hit
    BUBBLES = auto()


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
            cursor=None if picture.cursor in self.sprites else picture.cursor,  # it would hide them
            last=(),
            caption="" if self.awaited or self.coin else picture.caption,
        )


Film = Sequence[Frame]
