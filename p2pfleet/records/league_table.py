"""A league table and a cross table, from results. It does not matter where they came from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any

Row = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MatchResult:
    """One match. A player is any string that tells them apart, such as a key."""

    players: tuple[str, str]
    winner: str | None
    shots: int | None = None  # the winner's, if they sank the whole fleet
    forfeits: tuple[str, ...] = ()  # who lost by breaking the rules; it can be both

    @property
    def finished(self) -> bool:
        return self.winner is not None or bool(self.forfeits)


@dataclass(slots=True)
class Standing:
    """One player's line in the table."""

    player: str
    name: str
    won: int = 0
    lost: int = 0
    forfeits: int = 0  # among those lost
    unfinished: int = 0
    shots: list[int] = field(default_factory=list)  # of each win by sinking

    @property
    def played(self) -> int:
        return self.won + self.lost

    @property
    def mean_shots(self) -> float | None:
        return fmean(self.shots) if self.shots else None

    def row(self) -> Row:
        """Under `COLUMNS`."""
        shots = "-" if self.mean_shots is None else f"{self.mean_shots:.1f}"
        return self.name, str(self.played), str(self.won), str(self.lost), shots

    def json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "played": self.played,
            "won": self.won,
            "lost": self.lost,
            "mean_shots": self.mean_shots and round(self.mean_shots, 2),
        }


COLUMNS = ("Player", "Played", "Won", "Lost", "Shots to win")
SELF, BEGUN, NOT_MET = "\\", "?", "."  # in the cross table
CROSS_KEY = f"A score gives the row's wins first.  ({BEGUN}) unfinished  ({NOT_MET}) yet to meet"


class LeagueTable:
    """`players` is best first: by wins, fewer losses, wins among those level, then fewer shots."""

    def __init__(self, names: Mapping[str, str], results: Iterable[MatchResult]) -> None:
        self._lines = {player: Standing(player, name) for player, name in names.items()}
        self._wins = Counter[tuple[str, str]]()
        self._met: set[frozenset[str]] = set()
        self._begun: set[frozenset[str]] = set()
        for result in results:
            self._count(result)
        self.players = sorted(self._lines.values(), key=self._rank)

    def _count(self, result: MatchResult) -> None:
        (self._met if result.finished else self._begun).add(frozenset(result.players))
        for player, other in (result.players, result.players[::-1]):
            line = self._lines[player]
            if not result.finished:
                line.unfinished += 1
            elif player == result.winner:
                line.won += 1
                line.shots += [] if result.shots is None else [result.shots]
                self._wins[player, other] += 1
            else:
                line.lost += 1
                line.forfeits += player in result.forfeits

    def _rank(self, line: Standing) -> tuple[int, int, int, float, str, str]:
        level = (o for o in self._lines.values() if (o.won, o.lost) == (line.won, line.lost))
        among_them = sum(self._wins[line.player, other.player] for other in level)
        shots = line.mean_shots or float("inf")
        return -line.won, line.lost, -among_them, shots, line.name.casefold(), line.player

    def score(self, player: str, other: str) -> tuple[int, int] | None:
        """Each one's wins against the other. None until they have finished a match."""
        if frozenset((player, other)) not in self._met:
            return None
        return self._wins[player, other], self._wins[other, player]

    def yet_to_meet(self) -> list[tuple[Standing, Standing]]:
        """The pairs with no match, finished or not."""
        pairs, played = combinations(self.players, 2), self._met | self._begun
        return [(a, b) for a, b in pairs if frozenset((a.player, b.player)) not in played]

    def cross_table(self) -> list[Row]:
        """With its heading, in which a number stands for the player of that row."""
        places = [str(place) for place in range(1, len(self.players) + 1)]
        rows = [
            (place, line.name, *(self._cell(line.player, other.player) for other in self.players))
            for place, line in zip(places, self.players, strict=True)
        ]
        return [("#", "Player", *places), *rows]

    def _cell(self, player: str, other: str) -> str:
        if player == other:
            return SELF
        if score := self.score(player, other):
            return f"{score[0]}-{score[1]}"
        return BEGUN if frozenset((player, other)) in self._begun else NOT_MET
