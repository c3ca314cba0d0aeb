"""Squares, salvos, fleets and rule options, read as people type them."""

from p2pfleet_protocol.game.typed.fleets import fleet_text, fleet_words, parse_fleet, parse_placed
from p2pfleet_protocol.game.typed.options import parse_grid, parse_ships, parse_shots, ships_text
from p2pfleet_protocol.game.typed.shots import parse_salvo, parse_square, parse_squares
from p2pfleet_protocol.game.typed.text import (
    MAX_TYPED,
    bare_word,
    layout_hint,
    parse_name,
    quoted,
    tidy,
    tidy_name,
)

__all__ = [
    "MAX_TYPED",
    "bare_word",
    "fleet_text",
    "fleet_words",
    "layout_hint",
    "parse_fleet",
    "parse_grid",
    "parse_name",
    "parse_placed",
    "parse_salvo",
    "parse_ships",
    "parse_shots",
    "parse_square",
    "parse_squares",
    "quoted",
    "ships_text",
    "tidy",
    "tidy_name",
]
