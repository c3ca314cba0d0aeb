"""Where a player tends to put ships and to shoot first, which an opponent could learn too."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

from p2pfleet.records.summary import Summary
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Square, square_name

FIRST_SHOTS = 5
_FEWEST, _MOST = 3, 50  # matches: fewer show no habit, and older ones may not be a habit now
_FAVOURITES = 3


@dataclass(frozen=True, slots=True)
class HeatMap:
    title: str
    shares: dict[Square, float]  # of the matches; a square that it lacks was never chosen
    sentence: str  # the picture in words

    def shade(self, square: Square, shades: int) -> int:
        """From 0, which is never, to `shades` - 1 for the most chosen squares."""
        return ceil(self.shares.get(square, 0) / max(self.shares.values()) * (shades - 1))


@dataclass(frozen=True, slots=True)
class Tendencies:
    rows: int
    columns: int
    matches: int
    ships: HeatMap
    first_shots: HeatMap

    @property
    def basis(self) -> str:
        return (
            f"From your last {counted(self.matches, 'finished match', 'finished matches')} "
            f"on {self.rows}x{self.columns}."
        )


def tendencies(fair: Sequence[tuple[Summary, Seat]]) -> Tendencies | None:
    """From a player's seats in fair matches, the latest first, on the size of grid most played.

    None until there are a few matches to go by.
    """
    by_grid = defaultdict(list)
    for summary, seat in fair:
        assert summary.rules
        by_grid[summary.rules.rows, summary.rules.columns].append((summary, seat))
    if max(map(len, by_grid.values()), default=0) < _FEWEST:
        return None
    grid = max(by_grid, key=lambda size: len(by_grid[size]))
    recent, ships, first = by_grid[grid][:_MOST], Counter[Square](), Counter[Square]()
    for summary, seat in recent:
        play = summary.play()
        ships.update(play.fleets[seat].ship_at.keys())
        fired = (square for turn in play.turns if turn.by is seat for square in turn.salvo)
        first.update(islice(fired, FIRST_SHOTS))
    return Tendencies(
        *grid,
        len(recent),
        _heat_map("Where you put ships", "ship squares", ships, grid, len(recent)),
        _heat_map(f"Your first {FIRST_SHOTS} shots", "first shots", first, grid, len(recent)),
    )


def _heat_map(
    title: str, what: str, chosen: Counter[Square], grid: tuple[int, int], matches: int
) -> HeatMap:
    rows, columns = grid
    favourites = sorted(chosen, key=lambda square: (-chosen[square], square))[:_FAVOURITES]
    most = ", ".join(f"{square_name(square)} ({chosen[square]})" for square in favourites)
    on_edge = sum(
        times
        for (row, column), times in chosen.items()
        if row in (0, rows - 1) or column in (0, columns - 1)
    )
    edge = 1 - (rows - 2) * (columns - 2) / (rows * columns)
    sentence = (
        f"{title}: most often {most}. The edge is {edge:.0%} of the grid, "
        f"and has {on_edge / chosen.total():.0%} of your {what}."
    )
    return HeatMap(title, {square: times / matches for square, times in chosen.items()}, sentence)
