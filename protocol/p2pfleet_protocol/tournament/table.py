"""The table of a tournament: a point for a win or a bye, and then the play-off."""

from dataclasses import dataclass, field

from p2pfleet_protocol.tournament.log import Basis
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament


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

    def met(self) -> list[Competitor]:
        return [
            player
            for pairing in self.pairings
            if not (pairing.play_off or pairing.replayed)
            for player in pairing.players.values()
            if player is not self.player
        ]


def table(tournament: Tournament) -> list[TableRow]:
    """From first to last. Those who were removed come last, or not at all if they never played."""
    rows = [TableRow(player) for player in tournament.players]
    for each in tournament.rounds:
        if each.bye is not None:
            rows[each.bye].byes += each.planned is not None
            rows[each.bye].survived += each.planned is None
    for pairing in tournament.pairings:
        for player in pairing.players.values():
            _count(rows[player.number], pairing)
    for row in rows:
        row.opposition = sum(rows[player.number].points for player in row.met())

    def merit(row: TableRow) -> tuple[int, ...]:
        return row.player is tournament.champion, not row.player.removed, row.points, row.survived

    shown = [row for row in rows if row.pairings or not row.player.removed]
    shown.sort(key=lambda row: (*merit(row), row.opposition), reverse=True)
    for at, row in enumerate(shown):
        tied = at and merit(row) == merit(shown[at - 1])
        row.place = shown[at - 1].place if tied else at + 1
    return shown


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
