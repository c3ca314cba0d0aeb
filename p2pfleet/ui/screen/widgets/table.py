"""A tournament's table, as narrow as it has to be."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text

from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.tables import table_lines
from p2pfleet_protocol.tournament.state import Competitor

_LEAST_NAME = 8  # columns, below which the results give way


def tournament_table(
    standings: TournamentStandings, width: int, palette: Palette, style: Callable[[Competitor], str]
) -> list[Text]:
    """The heading, then a line for each player in the `style` that is theirs."""
    rows: list[tuple[str, ...]] = [("#", "Player", "Pts", "Results")]
    rows += [(place, name, *rest) for place, name, _played, *rest in standings.rows()[1:]]
    place, longest, points, results = (max(map(cell_len, col)) for col in zip(*rows, strict=True))
    room = width - place - points - 4
    with_results = room - results - 2 >= min(longest, _LEAST_NAME)
    cells = []
    for row in rows:
        (name := Text(row[1])).truncate(room - (results + 2) * with_results, overflow="ellipsis")
        cells.append((row[0], name.plain, *row[2 : 4 if with_results else 3]))
    styles = [palette.muted, *(style(row.player) for row in standings.table)]
    return [Text(line, ink) for line, ink in zip(table_lines(cells), styles, strict=True)]
