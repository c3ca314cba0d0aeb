"""The standings as lines of text."""

from collections.abc import Iterator

from p2pfleet.records.league_table import CROSS_KEY, LeagueTable
from p2pfleet.records.standings import Standings
from p2pfleet.ui.plain.tables import table_lines
from p2pfleet.wording import counted


def standings_lines(tournament: Standings, *, draws: bool) -> list[str]:
    lines, table = [tournament.headline], tournament.table
    if table.players and draws:
        lines += ["", *table_lines(tournament.rows())]
        lines += ["", *table_lines(table.cross_table()), CROSS_KEY]
    elif table.players:
        lines += ["", *_spoken(table)]
    for heading, notes in tournament.notes().items():
        lines += ["", f"{heading}:", *(f"  {note}" for note in notes)]
    return lines


def _spoken(table: LeagueTable) -> Iterator[str]:
    for place, line in enumerate(table.players, 1):
        facts = [f"won {line.won}", f"lost {line.lost}"]
        if line.forfeits:
            facts.append(f"cheated {counted(line.forfeits, 'time')}")
        if line.unfinished:
            facts.append(f"{line.unfinished} unfinished")
        if line.mean_shots:
            facts.append(f"{line.mean_shots:.1f} shots to win")
        scores = [
            f" Against {other.name}, {score[0]} to {score[1]}."
            for other in table.players
            if (score := table.score(line.player, other.player))
        ]
        yield f"{place}. {line.name}: {', '.join(facts)}.{''.join(scores)}"
