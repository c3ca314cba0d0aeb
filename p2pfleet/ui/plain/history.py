"""The history as lines of text."""

from pathlib import Path
from typing import TYPE_CHECKING

from p2pfleet.model.history import (
    MATCH_COLUMNS,
    NO_MATCHES,
    OPPONENT_COLUMNS,
    PROGRESS_COLUMNS,
    PROGRESS_KEY,
    SHADES,
    match_row,
    match_sentence,
    needs_sentence,
    opponent_row,
    pair_sentence,
    progress_row,
    progress_sentence,
)
from p2pfleet.records.history import History
from p2pfleet.records.tendencies import HeatMap, Tendencies
from p2pfleet.store.records import LISTED_DIGITS, short_id
from p2pfleet.ui.plain.grids import labelled_grid, side_by_side
from p2pfleet.ui.plain.reader import PageReader
from p2pfleet.ui.tables import table_lines
from p2pfleet_protocol.game.names import printable

if TYPE_CHECKING:  # the `history` command needs no page
    from p2pfleet.model.pages.history import HistoryPage  # noqa: F401 - named in quotes below


class HistoryReader(PageReader["HistoryPage"]):
    """Tells the history as the `history` command does, and then offers the page's commands."""

    def content(self) -> list[str]:
        history = self.page.history
        return history_lines(history, draws=self.console.draws) if history.matches else []


def history_lines(history: History, *, draws: bool) -> list[str]:
    """Return the whole history. The oldest match is first, so the latest is nearest the prompt."""
    whose = [f"The history of {history.whose}."] if history.whose else []
    if not history.matches:
        return [*whose, NO_MATCHES]
    matches = history.matches[::-1]
    parts = [
        whose,
        table_lines([MATCH_COLUMNS, *map(match_row, matches)]),
        [
            f"{short_id(past.summary.match, LISTED_DIGITS) or printable(Path(past.file).name)}: "
            f"{match_sentence(past)}"
            for past in matches
            if needs_sentence(past)
        ],
        *_opponents(history, draws),
        list(map(pair_sentence, history.pairs)),
        _tendencies(history.tendencies, draws) if history.tendencies else [],
    ]
    return [line for part in parts if part for line in ("", *part)][1:]


def _opponents(history: History, draws: bool) -> list[list[str]]:
    if not history.opponents:
        return []
    scores = table_lines([OPPONENT_COLUMNS, *map(opponent_row, history.opponents)])
    if not (finished := [opponent for opponent in history.opponents if opponent.rules]):
        return [scores]
    if not draws:
        return [scores, list(map(progress_sentence, finished))]
    progress = table_lines([PROGRESS_COLUMNS, *map(progress_row, finished)])
    return [scores, [*progress, PROGRESS_KEY]]


def _tendencies(tendencies: Tendencies, draws: bool) -> list[str]:
    maps = tendencies.ships, tendencies.first_shots
    if not draws:
        return [tendencies.basis, *(heat.sentence for heat in maps)]

    def drawn(heat: HeatMap) -> list[str]:
        shades = [SHADES[0], *(2 * shade for shade in SHADES[1:])]
        size = tendencies.rows, tendencies.columns
        grid = labelled_grid(*size, lambda square: shades[heat.shade(square, len(shades))])
        return [f"   {heat.title}", *grid]

    key = f"   never {' '.join(SHADES)} most often. {tendencies.basis}"
    return [*side_by_side(*map(drawn, maps)), key]
