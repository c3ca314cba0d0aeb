"""The standings as lines of text."""

from collections.abc import Iterator

from p2pfleet.records.league_table import CROSS_KEY, TIE_BREAKS, LeagueTable
from p2pfleet.records.standings import Standings
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.ui.tables import table_lines
from p2pfleet.wording import counted


def standings_lines(standings: Standings, *, draws: bool) -> list[str]:
    lines = []
    for division in standings.divisions:
        lines += ["", *filter(None, [division.headline, division.rules_text])]
        if (table := division.table).players and draws:
            lines += ["", *table_lines(division.rows()), TIE_BREAKS]
            lines += ["", *table_lines(table.cross_table()), CROSS_KEY]
        elif table.players:
            lines += ["", *_spoken(table), TIE_BREAKS]
        lines += note_lines(division.notes())
    return [*lines[1:], *note_lines(standings.notes())]


def table_of(standings: TournamentStandings, *, draws: bool) -> list[str]:
    """Return a tournament's table, in sentences if tables may not be drawn."""
    if not draws:
        return [*standings.spoken(), *standings.tie_breaks]
    return [*table_lines(standings.rows()), *filter(None, [standings.key]), *standings.tie_breaks]


def tournament_lines(standings: TournamentStandings, *, draws: bool) -> list[str]:
    """Return all that there is to say of a tournament."""
    return [
        f"{standings.title}. {standings.headline}",
        standings.rules_text,
        standings.signed_by,
        "",
        *table_of(standings, draws=draws),
        *note_lines(standings.notes()),
    ]


def note_lines(notes: dict[str, list[str]]) -> Iterator[str]:
    for heading, lines in notes.items():
        yield from ("", f"{heading}:", *(f"  {line}" for line in lines))


def _spoken(table: LeagueTable) -> Iterator[str]:
    for line in table.players:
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
        yield f"{line.place}. {line.name}: {', '.join(facts)}.{''.join(scores)}"
