"""A league table and a cross table, from results. It does not matter where they came from."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, count, islice, product
from math import inf
from statistics import fmean
from typing import Any

from p2pfleet_protocol.game.squares import ROW_LETTERS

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
    place: int = 0  # from 1, and shared in a tie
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
TIE_BREAKS = (
    "Places go by wins, then fewer losses, then wins among those who are level, then fewer shots."
)
CROSS_KEY = f"A score gives the row's wins first.  ({BEGUN}) unfinished  ({NOT_MET}) yet to meet"


class LeagueTable:
    """`players` is best first, as `TIE_BREAKS` says."""

    def __init__(self, names: Mapping[str, str], results: Iterable[MatchResult]) -> None:
        self._lines = {player: Standing(player, name) for player, name in names.items()}
        self._wins = Counter[tuple[str, str]]()
        self._met: set[frozenset[str]] = set()
        self._begun: set[frozenset[str]] = set()
        for result in results:
            self._count(result)
        ranks = {player: self._rank(line) for player, line in self._lines.items()}
        order = sorted(ranks.values())
        for player, line in self._lines.items():
            line.place = bisect_left(order, ranks[player]) + 1
        self.players = sorted(
            self._lines.values(), key=lambda line: (line.place, line.name.casefold(), line.player)
        )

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

    def _rank(self, line: Standing) -> tuple[int, int, int, float]:
        level = (o for o in self._lines.values() if (o.won, o.lost) == (line.won, line.lost))
        among_them = sum(self._wins[line.player, other.player] for other in level)
        return -line.won, line.lost, -among_them, line.mean_shots or inf

    def score(self, player: str, other: str) -> tuple[int, int] | None:
        """Each one's wins against the other. None until they have finished a match."""
        if frozenset((player, other)) not in self._met:
            return None
        return self._wins[player, other], self._wins[other, player]

    def begun(self, player: str, other: str) -> bool:
        """Whether the two have a match that is unfinished."""
        return frozenset((player, other)) in self._begun

    def yet_to_meet(self) -> list[tuple[Standing, Standing]]:
        """The pairs with no finished match."""
        pairs = combinations(self.players, 2)
        return [(a, b) for a, b in pairs if not self.score(a.player, b.player)]

    def cross_table(self) -> list[Row]:
        """With its heading, in which a letter stands for the player of that row."""
        words = ("".join(w) for size in count(1) for w in product(ROW_LETTERS, repeat=size))
        letters = list(islice(words, len(self.players)))
        rows = [
            (letter, line.name, *(self._cell(line.player, other.player) for other in self.players))
            for letter, line in zip(letters, self.players, strict=True)
        ]
        return [("", "Player", *letters), *rows]

    def _cell(self, player: str, other: str) -> str:
        if player == other:
            return SELF
        score, begun = self.score(player, other), BEGUN * self.begun(player, other)
        return f"{score[0]}-{score[1]}{begun}" if score else begun or NOT_MET
