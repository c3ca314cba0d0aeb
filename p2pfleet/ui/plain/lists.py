"""Waiting games and past matches as lines of text."""

from p2pfleet.analysis.history import Opponent, Summary
from p2pfleet.net.addresses import address_text
from p2pfleet.net.listing import FoundGame
from p2pfleet.ui.plain.tables import table_lines
from p2pfleet.ui.rows import MATCH_COLUMNS, OPPONENT_COLUMNS, match_row, opponent_row

__all__ = ["table_lines"]


def game_line(game: FoundGame) -> str:
    listing = game.listing
    code = "needs a code" if listing.needs_code else "open"
    return f"{listing.name} at {address_text(game.addresses[0])}: {listing.rules}, {code}."


def history_lines(matches: list[Summary], opponents: list[Opponent]) -> list[str]:
    """The oldest match first, so that the latest is nearest the prompt."""
    if not matches:
        return ["No match has been played yet."]
    lines = table_lines([MATCH_COLUMNS, *map(match_row, reversed(matches))])
    if opponents:
        lines += ["", *table_lines([OPPONENT_COLUMNS, *map(opponent_row, opponents)])]
    return lines
