"""The QR code in a terminal."""

import subprocess

import pytest
from PIL import Image
from rich.console import Console

from p2pfleet.ui.background_colour import terminal_is_light
from p2pfleet.ui.qr import qr_text
from tests.support.programs import require_program

ADDRESS = "http://192.168.1.20:19311/#0123456789abcdefghijkl"
WIDTH, GLYPH, GAP = 8, 14, 4  # pixels. No block character reaches into the gap above it.


@pytest.mark.parametrize(("said", "paper"), [("15;0", 0), ("0;15", 255)])
@pytest.mark.parametrize("colours", [True, False])
def test_it_scans_with_gaps_between_lines(tmp_path, monkeypatch, said, paper, colours):
    monkeypatch.setenv("COLORFGBG", said)
    lines = qr_text(ADDRESS, dark_terminal=not terminal_is_light()).split()
    console, height = Console(), GLYPH + GAP
    picture = Image.new("L", (len(lines[0]) * WIDTH, len(lines) * height))
    for row, line in enumerate(lines):
        for column, character in enumerate(line.plain):
            style, pair = line.get_style_at_offset(console, column), [255 - paper, paper]
            if colours:
                pair = [colour.get_truecolor().red for colour in (style.color, style.bgcolor)]
            ink, behind = pair[::-1] if style.reverse else pair
            left, bottom = column * WIDTH, (row + 1) * height
            picture.paste(behind, (left, bottom - height, left + WIDTH, bottom))
            if inked := {" ": 0, "▄": GLYPH // 2}[character]:
                picture.paste(ink, (left, bottom - inked, left + WIDTH, bottom))
    assert picture.getpixel((0, 0)) == 255
    picture.save(path := tmp_path / "code.png")
    command = [require_program("zbarimg"), "-q", "--raw", "--nodbus", path]
    assert subprocess.run(command, capture_output=True, text=True).stdout.strip() == ADDRESS
