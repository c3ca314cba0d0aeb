"""The arena's result: the standings, with ratings and intervals."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from p2pfleet.analysis.standings import COLUMNS, Result, Row, Standing, Standings
from p2pfleet.arena.ratings import Interval, mean_interval, ratings, share_interval
from p2pfleet.arena.series import Played


class ArenaTable:
    def __init__(self, names: Sequence[str], games: Sequence[Played]) -> None:
        self.standings = Standings({name: name for name in names}, map(_result, games))
        wins = [[self._wins(one, other) for other in names] for one in names]
        self._ratings = dict(zip(names, ratings(wins), strict=True))

    def rows(self) -> list[Row]:
        """With a heading. Each figure is followed by its 95% interval."""
        *counts, shots = COLUMNS
        heading = (*counts, "Forfeits", "Share won", shots, "Rating")
        return [heading, *map(self._row, self.standings.players)]

    def json(self) -> dict[str, Any]:
        names = [line.name for line in self.standings.players]
        return {
            "players": list(map(self._json, self.standings.players)),
            "pairs": [
                {"players": [one, other], "score": [self._wins(one, other), self._wins(other, one)]}
                for one, other in combinations(names, 2)
            ],
        }

    def _wins(self, player: str, other: str) -> int:
        return (self.standings.score(player, other) or (0, 0))[0]

    def _row(self, line: Standing) -> Row:
        *counts, shots = line.row()
        share = rating = "-"
        if line.played:
            low, high = share_interval(line.won, line.played)
            share = f"{line.won / line.played:.0%} ({100 * low:.0f}-{100 * high:.0f})"
            value, (_, high) = self._ratings[line.name]
            rating = f"{value:.0f} ± {high - value:.0f}"
        if interval := mean_interval(line.shots):
            shots += f" ± {(interval[1] - interval[0]) / 2:.1f}"
        return *counts, str(line.forfeits), share, shots, rating

    def _json(self, line: Standing) -> dict[str, Any]:
        rating = self._ratings[line.name]
        return line.json() | {
            "forfeits": line.forfeits,
            "rating": round(rating.value, 1),
            "share_won_interval": _rounded(share_interval(line.won, line.played), 4),
            "mean_shots_interval": _rounded(mean_interval(line.shots), 2),
            "rating_interval": _rounded(rating.interval, 1),
        }


def _result(game: Played) -> Result:
    forfeits = (game.loser,) if game.fault else ()
    return Result((game.winner, game.loser), game.winner, game.shots, forfeits)


def _rounded(interval: Interval | None, digits: int) -> list[float] | None:
    return [round(end, digits) for end in interval] if interval else None
