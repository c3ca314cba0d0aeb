"""The arena's result, as tables, JSON and marks, with ratings and 95% intervals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf, log, sqrt
from statistics import fmean, stdev
from typing import Any, NamedTuple

from p2pfleet.arena.contest import Contest, Played, SetAside
from p2pfleet.bots.bot import Fault, FaultKind
from p2pfleet.records.league_table import LeagueTable, MatchResult, Row, Standing
from p2pfleet.wording import counted

Interval = tuple[float, float]

_Z = 1.96  # standard errors on either side that make a 95% interval
# Student's t in place of that, for means of 2 to 10 values. For more, a formula is near enough.
_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26)
_AVERAGE = 1500
_ELO = 400 / log(10)  # so that 400 points are odds of ten to one
# Each pair is credited with one drawn game, or a player who never lost would rate infinitely high.
_DRAWN = 1.0
_NEWTON_STEPS = 50
# With fewer games, the interval of a mean or a rating is too wide to be worth showing.
_ENOUGH = 10

MARKS = (
    *("name", "file", "played", "won", "lost", "share_won", "mean_shots", "won_by_forfeit"),
    *("forfeits", *(cause.value for cause in FaultKind), "set_aside", "reason"),
    "shots_to_sink",
)


class Rating(NamedTuple):
    value: float
    interval: Interval


def mean_interval(values: Sequence[float]) -> Interval | None:
    """Return the 95% interval of the values' mean, or None if there are fewer than two."""
    if (freedom := len(values) - 1) < 1:
        return None
    t = _T[freedom - 1] if freedom <= len(_T) else _Z + 2.4 / freedom + 3 / freedom**2
    mean, margin = fmean(values), t * stdev(values) / sqrt(len(values))
    return mean - margin, mean + margin


def share_interval(won: int, played: int) -> Interval:
    """Return Wilson's 95% interval of the share won, which holds even near 0% and 100%."""
    if not played:
        return 0, 1
    middle = won + _Z**2 / 2
    margin = _Z * sqrt(won * (played - won) / played + _Z**2 / 4)
    scale = played + _Z**2
    return max(0, (middle - margin) / scale), min(1, (middle + margin) / scale)


def ratings(wins: Sequence[Sequence[int]]) -> list[Rating]:
    """Return the Bradley-Terry fit to `wins[a][b]`, on the Elo scale.

    Intervals are about the average.
    """
    import numpy as np

    if not wins:
        return []
    scores = np.array(wins) + _DRAWN / 2 * (1 - np.eye(len(wins)))
    games, strength = scores + scores.T, np.zeros(len(wins))
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(strength - strength[:, None]))  # that a beats b
        spread = games * chance * chance.T
        # Only differences are known, so the inverse is taken among strengths that add up to 0.
        even = 1 / len(wins)
        covariance = np.linalg.inv(np.diag(spread.sum(axis=1)) - spread + even) - even
        step = covariance @ (scores - games * chance).sum(axis=1)
        strength += step / max(1, np.abs(step).max())
    values, margins = _AVERAGE + _ELO * strength, _Z * _ELO * np.sqrt(covariance.diagonal())
    return [
        Rating(value, (value - margin, value + margin))
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True)
    ]


class ArenaTable:
    """The result of a contest, with `players` in order of share won, and then of shots to sink.

    Wins alone would not do, since in a run that was stopped some have played more games.
    """

    def __init__(
        self, contest: Contest, games: Sequence[Played], set_aside: Sequence[SetAside] = ()
    ) -> None:
        self.set_aside = sorted(set_aside, key=lambda bot: bot.entrant.name.casefold())
        self._files = {one.name: one.file and str(one.file) for one in contest.entrants}
        self._short_names = {one.name: one.short_name for one in contest.entrants}
        self._against = contest.against and contest.against.name
        names = [entrant.name for entrant in contest.without(set_aside).entrants]
        self._to_sink: dict[str, list[int]] = {name: [] for name in names}
        for game in games:
            if game.shots_to_sink is not None:
                marked = game.loser if game.winner == self._against else game.winner
                self._to_sink[marked].append(game.shots_to_sink)
        self._league = LeagueTable({name: name for name in names}, map(_result, games))
        self.players = self._league.players
        self.players.sort(key=self._order)  # in place, so that the cross table follows
        self.marked = [line for line in self.players if line.name != self._against]
        self._won_by_forfeit = Counter(game.winner for game in games if game.shots is None)
        self._faults: dict[str, list[Fault]] = {name: [] for name in names}
        for game in sorted(games, key=lambda game: (game.number, game.winner)):
            self._faults[game.loser] += [game.fault] if game.fault else []
        wins = [[self._wins(one, other) for other in names] for one in names]
        self._ratings = dict(zip(names, ratings(wins), strict=True))

    def rows(self) -> list[Row]:
        """Return the table's heading and rows.

        Against one opponent, a rating would only repeat the share won, and the shots to sink
        say more than the shots to win.
        """
        lines = list(map(self._cells, self.marked))
        shown = {"Won by forfeit": any(self._won_by_forfeit[line.name] for line in self.marked)}
        shown["Rating"] = shown["Shots to win"] = not self._against
        shown["Shots to sink"] = bool(self._against)
        heading = tuple(column for column in lines[0] if shown.get(column, True))
        return [heading, *(tuple(line[column] for column in heading) for line in lines)]

    def notes(self) -> Iterator[str]:
        """Yield lines that say why each bot forfeited, or was set aside."""
        if failed := [line for line in self.players if line.forfeits]:
            yield "\nThe first forfeit of each:"
        for line in failed:
            faults = self._faults[line.name]
            yield f"  {line.name}: {faults[0].reason}"
            if unplayed := sum(fault.cause is FaultKind.NOT_PLAYED for fault in faults):
                yield f"    It kept failing, so it forfeited {counted(unplayed, 'game')} unplayed."
        if self.set_aside:
            yield "\nSet aside, since they could not finish one game:"
            yield from (f"  {bot.entrant.name}: {bot.fault.reason}" for bot in self.set_aside)

    def marks(self) -> Iterator[dict[str, Any]]:
        """Yield a row of the CSV for each submission. One that was set aside has no share won."""
        for line in self.marked:
            found = self._json(line)
            share = round(_share(line), 4) if line.played else None
            yield found | found["forfeits_by_cause"] | {"share_won": share, "set_aside": "no"}
        for found in self._set_aside_json():
            yield found | {"played": 0, "won": 0, "lost": 0, "set_aside": "yes"}

    def cross_table(self) -> list[Row]:
        heading, *rows = self._league.cross_table()
        return [heading, *((key, self._short_names[name], *rest) for key, name, *rest in rows)]

    def json(self) -> dict[str, Any]:
        names = [line.name for line in self.players]
        return {
            "players": list(map(self._json, self.players)),
            "pairs": [
                {"players": [one, other], "score": [self._wins(one, other), self._wins(other, one)]}
                for one, other in combinations(names, 2)
                if self._against in (None, one, other)
            ],
            "set_aside": self._set_aside_json(),
            "against": self._against,
        }

    def _set_aside_json(self) -> list[dict[str, Any]]:
        reasons = {bot.entrant.name: bot.fault.reason for bot in self.set_aside}
        return [
            {"name": name, "file": self._files[name], "reason": reason}
            for name, reason in reasons.items()
        ]

    def _order(self, line: Standing) -> tuple[float, float]:
        return -_share(line), fmean(self._to_sink[line.name] or [inf])

    def _wins(self, player: str, other: str) -> int:
        return (self._league.score(player, other) or (0, 0))[0]

    def _cells(self, line: Standing) -> dict[str, str]:
        share = rating = "-"
        if line.played:
            low, high = share_interval(line.won, line.played)
            share = f"{_share(line):.0%} ({100 * low:.0f}-{100 * high:.0f})"
            value, (_, high) = self._ratings[line.name]
            rating = f"{value:.0f}" + (f" ± {high - value:.0f}" if line.played >= _ENOUGH else "")
        return {
            "Player": self._short_names[line.name],
            "Played": str(line.played),
            "Won": str(line.won),
            "Lost": str(line.lost),
            "Forfeits": str(line.forfeits),
            "Won by forfeit": str(self._won_by_forfeit[line.name]),
            "Share won": share,
            "Shots to win": _mean_text(line.shots),
            "Shots to sink": _mean_text(self._to_sink[line.name]),
            "Rating": rating,
        }

    def _json(self, line: Standing) -> dict[str, Any]:
        rating, faults = self._ratings[line.name], self._faults[line.name]
        causes = Counter(fault.cause for fault in faults)
        to_sink = self._to_sink[line.name]
        return line.json() | {
            "file": self._files[line.name],
            "forfeits": line.forfeits,
            "forfeits_by_cause": {cause.value: causes[cause] for cause in FaultKind},
            "reason": faults[0].reason if faults else None,
            "won_by_forfeit": self._won_by_forfeit[line.name],
            "rating": round(rating.value, 1),
            "share_won_interval": _rounded(share_interval(line.won, line.played), 4),
            "mean_shots_interval": _rounded(mean_interval(line.shots), 2),
            "rating_interval": _rounded(rating.interval, 1),
            "shots_to_sink": round(fmean(to_sink), 2) if to_sink else None,
            "shots_to_sink_interval": _rounded(mean_interval(to_sink), 2),
        }


def _share(line: Standing) -> float:
    return line.won / line.played if line.played else -1


def _mean_text(values: Sequence[int]) -> str:
    if len(values) >= _ENOUGH and (interval := mean_interval(values)):
        return f"{fmean(values):.1f} ± {(interval[1] - interval[0]) / 2:.1f}"
    return f"{fmean(values):.1f}" if values else "-"


def _result(game: Played) -> MatchResult:
    forfeits = (game.loser,) if game.fault else ()
    return MatchResult((game.winner, game.loser), game.winner, game.shots, forfeits)


def _rounded(interval: Interval | None, digits: int) -> list[float] | None:
    return [round(end, digits) for end in interval] if interval else None
