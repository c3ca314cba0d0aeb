"""Each terminal gets colours that it has, and that can be read."""

from dataclasses import astuple

import pytest
from rich.color import Color, ColorSystem
from rich.terminal_theme import TerminalTheme

from p2pfleet.ui.screen.palette import PALETTES, palette_for

each_palette = pytest.mark.parametrize("palette", PALETTES.values(), ids=list(PALETTES))

_XTERM = [(0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0), (0, 0, 238), (205, 0, 205)]
_XTERM += [(0, 205, 205), (229, 229, 229), (127, 127, 127), (255, 0, 0), (0, 255, 0)]
_XTERM += [(255, 255, 0), (92, 92, 255), (255, 0, 255), (0, 255, 255), (255, 255, 255)]
XTERM = TerminalTheme(_XTERM[0], _XTERM[7], _XTERM[:8], _XTERM[8:])


def as_xterm_shows(colour, palette):
    systems = {16: ColorSystem.STANDARD, 256: ColorSystem.EIGHT_BIT}
    sent = Color.parse(colour).downgrade(systems.get(palette.colours, ColorSystem.TRUECOLOR))
    return sent.get_truecolor(XTERM)


def contrast(palette, *pair):
    """The ratio of the Web Content Accessibility Guidelines."""

    def luminance(colour):
        parts = as_xterm_shows(colour, palette).normalized
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


@each_palette
def test_every_ink_stands_out_from_what_it_is_drawn_on(palette):
    p = palette
    words = [p.text, p.muted, p.primary, p.accent, p.good, p.bad]
    pairs = [(ink, paper, 3) for ink in words for paper in (p.background, p.panel)]
    pairs += [(ink, water, 3) for ink in (p.miss, p.accent, p.pencil) for water in p.water]
    pairs += [(ink, water, 2) for ink in (p.ripple, p.hit, *p.hull) for water in p.water]
    pairs += [(p.on_strong, hull, 3) for hull in (p.hit, p.wreck)]
    pairs += [(p.text, heat, 3) for heat in p.heats]
    assert [(ink, paper) for ink, paper, least in pairs if contrast(p, ink, paper) < least] == []


@pytest.mark.parametrize("name", ["night-256", "day-256"])
def test_a_palette_for_256_colours_reaches_the_terminal_unchanged(name):
    palette = PALETTES[name]
    fields = [field if isinstance(field, tuple) else (field,) for field in astuple(palette)]
    colours = [colour for field in fields for colour in field if str(colour).startswith("#")]
    for colour in colours:  # Rich sends a pale grey one step darker, and a step is 10
        assert as_xterm_shows(colour, palette) == pytest.approx(Color.parse(colour).triplet, abs=10)


@pytest.mark.parametrize(
    ("system", "said", "chosen", "name"),
    [
        ("truecolor", "", None, "night"),
        ("truecolor", "0;15", None, "day"),
        ("256", "0;default;7", None, "day-256"),
        ("256", "15;0", None, "night-256"),
        ("standard", "7;8", None, "night-16"),
        ("windows", "15;default", True, "day-16"),
        (None, "0;15", False, "night"),
    ],
)
def test_the_palette_follows_the_terminal_until_the_player_chooses(
    monkeypatch, system, said, chosen, name
):
    monkeypatch.setenv("COLORFGBG", said)
    assert palette_for(system, chosen).name == name
