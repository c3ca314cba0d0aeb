"""The table of a tournament: a point for a win or a bye, and then the play-off."""

from dataclasses import dataclass, field
from typing import Protocol

from p2pfleet_protocol.tournament.log import Basis, Round
from p2pfleet_protocol.tournament.pairing import Competitor, Pairing


class Results(Protocol):
    """The parts of a `Tournament` that its table depends on."""

    players: list[Competitor]
    rounds: list[Round]
    pairings: list[Pairing]
    champion: Competitor | None


@dataclass(eq=False, slots=True)
class TableRow:
    player: Competitor
    place: int = 0  # shared in a tie
    won: int = 0  # these three leave out the play-off
    lost: int = 0
    byes: int = 0
    survived: int = 0  # rounds of the play-off
    opposition: int = 0  # the points of those met; it orders those who share a place
    pairings: list[Pairing] = field(default_factory=list)

    @property
    def points(self) -> int:
        return self.won + self.byes

    @property
    def played(self) -> int:
        return self.won + self.lost

    def met(self) -> list[Competitor]:
        """The opponent of each of this player's pairings before the play-off."""
        return [
            player
            for pairing in self.pairings
            if not (pairing.play_off or pairing.replayed)
            for player in pairing.players.values()
            if player is not self.player
        ]


def table(results: Results) -> list[TableRow]:
    """Return the rows from first to last.

    Removed players come last, and are left out if they were never paired.
    """
    rows = [TableRow(player) for player in results.players]
    for each in results.rounds:
        if each.bye is not None:
            rows[each.bye].byes += each.planned is not None
            rows[each.bye].survived += each.planned is None
    for pairing in results.pairings:
        for player in pairing.players.values():
            _count(rows[player.number], pairing)
    for row in rows:
        row.opposition = sum(rows[player.number].points for player in row.met())

    def merit(row: TableRow) -> tuple[int, ...]:
        return row.player is results.champion, not row.player.removed, row.points, row.survived

    shown = [row for row in rows if row.pairings or not row.player.removed]
    shown.sort(key=lambda row: (*merit(row), row.opposition), reverse=True)
    for at, row in enumerate(shown):
        tied = at and merit(row) == merit(shown[at - 1])
        row.place = shown[at - 1].place if tied else at + 1
    return shown


def leaders(results: Results) -> list[Competitor]:
    """The players in first place, in the table's order."""
    return [row.player for row in table(results) if row.place == 1 and not row.player.removed]


def _count(row: TableRow, pairing: Pairing) -> None:
    row.pairings.append(pairing)
    if pairing.result is None or pairing.replayed:
        return
    won, void = pairing.winner is row.player, pairing.result.basis is Basis.VOID
    if pairing.play_off:
        row.survived += won or void
    elif not void:
        row.won += won
        row.lost += not won
