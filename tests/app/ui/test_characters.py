"""Every character that can reach a terminal takes one cell, and has no emoji form.

Those of East Asian "ambiguous" width count as one cell, as terminals draw them unless told
otherwise: every line and block character is among them.
"""

import ast
import unicodedata
from pathlib import Path

import pytest
from rich.cells import cell_len

import p2pfleet
import p2pfleet_protocol
from p2pfleet.model.grids import Mark, Picture
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.widgets.tiles import SIZES, tile_at, tile_line
from tests.app.ui.camera import has_emoji_form
from tests.support.duel import squares

# These hold wide or invisible signs in order to read them, and draw none.
READERS = ("game/typed/", "net/addresses.py", "cli/main.py", "bots/bot.py", "lookalikes.py")


def is_one_cell(character):
    return cell_len(character) == 1 and unicodedata.east_asian_width(character) not in "WF"


def characters_in_source():
    for package in p2pfleet, p2pfleet_protocol:
        for path in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield from ((one, path.as_posix()) for one in node.value if not one.isascii())


def test_the_checks_know_a_bad_character():
    assert [has_emoji_form(one) for one in "✖▶✔■►"] == [True, True, True, False, False]
    assert [is_one_cell(one) for one in "💥＃\u0301■"] == [False, False, False, True]


def test_no_character_in_the_source_is_wide_or_has_an_emoji_form():
    found = {
        (one, path)
        for one, path in characters_in_source()
        if not any(reader in path for reader in READERS)
    }
    assert {"■", "○", "►"} <= {one for one, _ in found}
    assert [(one, path) for one, path in found if has_emoji_form(one) or not is_one_cell(one)] == []


@pytest.mark.parametrize("size", SIZES)
def test_in_terminal_app_a_hull_is_background_colour_with_no_block(monkeypatch, size):
    ships = dict.fromkeys(squares("A1 A2 A3"), 0) | dict.fromkeys(squares("B1 C1"), 1)
    picture = Picture(dict.fromkeys(ships, Mark.SHIP), ships, fleet_shown=True)

    def drawn(program):
        monkeypatch.setenv("TERM_PROGRAM", program)
        tiles = [tile_at(picture, square, NIGHT, size) for square in ships]
        cells = [c for tile in tiles for y in range(size.height) for c in tile_line(tile, size, y)]
        blocks = any("▀" <= cell.text <= "▟" for cell in cells)
        return blocks, any(cell.style.reverse and cell.text == " " for cell in cells)

    assert (drawn("Apple_Terminal"), drawn("iTerm.app")) == ((False, True), (True, True))
