"""A tournament's table, as a block of a page."""

from collections.abc import Mapping

from p2pfleet.model.blocks import Row, Table
from p2pfleet.model.lines import Tone
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet_protocol.tournament.state import Competitor


def tournament_table(standings: TournamentStandings, tones: Mapping[Competitor, Tone]) -> Table:
    """Return the table. A player in `tones` has a row in that tone, and the champion stands out."""
    columns, *cells = standings.rows()
    tones = {**tones, **({champion: "good"} if (champion := standings.tournament.champion) else {})}
    rows = [
        Row(its, tone := tones.get(row.player, "text"), loud=tone not in ("text", "muted"))
        for row, its in zip(standings.table, cells, strict=True)
    ]
    return Table(
        "",
        columns,
        rows,
        standings.key,
        name_column=1,
        essential=4,
        spoken=standings.spoken(),
        brief_columns=("#", "Player", "Pld", "Pts", "Results"),
    )
