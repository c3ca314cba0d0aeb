"""Squares, salvos, fleets and rule options, read as people type them."""

from p2pfleet_protocol.game.typed.fleet_lists import is_table_header
from p2pfleet_protocol.game.typed.fleets import (
    MAX_FLEET,
    fleet_text,
    fleet_words,
    is_fence,
    is_read_whole,
    parse_fleet,
    parse_placed,
)
from p2pfleet_protocol.game.typed.text import (
    MAX_TYPED,
    bare_word,
    layout_hint,
    parse_name,
    quoted,
    tidy,
    tidy_name,
)
from p2pfleet_protocol.game.typed.values import (
    parse_grid,
    parse_salvo,
    parse_ships,
    parse_shots,
    parse_square,
    parse_squares,
    ships_text,
)

__all__ = [
    "MAX_FLEET",
    "MAX_TYPED",
    "bare_word",
    "fleet_text",
    "fleet_words",
    "is_fence",
    "is_read_whole",
    "is_table_header",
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
