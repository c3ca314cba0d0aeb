"""A screen as a picture, drawn as a terminal would: blocks fill their cell, whatever the font."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

WIDTH, HEIGHT = 8, 16  # of a character, in pixels
_FONTS = {
    (False, False): "DejaVuSansMono.ttf",
    (True, False): "DejaVuSansMono-Bold.ttf",
    (False, True): "DejaVuSansMono-Oblique.ttf",
    (True, True): "DejaVuSansMono-BoldOblique.ttf",
}
# Left, top, right and bottom, in eighths.
_BLOCKS = {"█": (0, 0, 8, 8), "▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8)}
_BLOCKS |= {"▘": (0, 0, 4, 4), "▝": (4, 0, 8, 4), "▖": (0, 4, 4, 8), "▗": (4, 4, 8, 8)}
_BLOCKS |= {block: (0, 8 - size, 8, 8) for size, block in enumerate("▁▂▃▄▅▆▇", 1)}
_BLOCKS |= {block: (0, 0, size, 8) for size, block in enumerate("▏▎▍▌▋▊▉", 1)}
# Lines likewise reach the edges of their cell. These are in pixels.
_LINES = {"│": (3, 0, 4, 16), "┃": (3, 0, 5, 16), "─": (0, 8, 8, 9), "━": (0, 7, 8, 9)}


@cache
def _font(bold, italic):
    return ImageFont.truetype(_FONTS[bold, italic], 13)


@cache
def _cell(character, style):
    ink, paper = (tuple(colour.get_truecolor()) for colour in (style.color, style.bgcolor))
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    cell = Image.new("RGB", (WIDTH * cell_len(character), HEIGHT), paper)
    pen = ImageDraw.Draw(cell)
    if character in _BLOCKS:
        left, top, right, bottom = _BLOCKS[character]
        across, down = WIDTH // 8, HEIGHT // 8
        cell.paste(ink, (left * across, top * down, right * across, bottom * down))
    elif character in _LINES:
        cell.paste(ink, _LINES[character])
    else:
        pen.text((0, 0), character, ink, _font(bool(style.bold), bool(style.italic)))
    for ruled, y in (style.strike, HEIGHT // 2), (style.underline, HEIGHT - 2):
        if ruled:
            pen.line((0, y, cell.width, y), ink)
    return cell


def has_emoji_form(character):
    """By Rich's copy of Unicode's variation sequences: the selector makes such a one wide.

    Flags and the newest emoji are not in it, but lie beyond the basic plane, as nothing drawn does.
    """
    as_emoji = character + "\N{VARIATION SELECTOR-16}"
    return ord(character) > 0xFFFF or cell_len(as_emoji) > cell_len(character)


def photograph(driver):
    size, base = driver.app.size, driver.app.screen.rich_style
    picture = Image.new("RGB", (size.width * WIDTH, size.height * HEIGHT))
    for line, strip in enumerate(driver.strips):
        x = 0
        for segment in strip:
            for character in filter(cell_len, segment.text):
                picture.paste(cell := _cell(character, base + segment.style), (x, line * HEIGHT))
                x += cell.width
    return picture
