"""A bar chart of accuracy, match by match."""

from collections.abc import Sequence
from math import ceil, floor

from rich.text import Text

from p2pfleet.ui.screen.palette import Palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_TENTHS = 10


def trend_chart(values: Sequence[float], each: int, height: int, palette: Palette) -> Text:
    """`values` run from 0 to 1, and take `each` columns. The scale spans the tenths round them."""
    low = max(floor(min(values) * _TENTHS) - 1, 0) / _TENTHS
    high = max(ceil(max(values) * _TENTHS), 1) / _TENTHS
    eighths = [max(round((value - low) / (high - low) * height * 8), 1) for value in values]
    inks = [palette.primary] * (len(values) - 1) + [palette.accent]
    lines = []
    for level in reversed(range(height)):
        scale = f"{high:>4.0%} ┤" if level == height - 1 else "     │"
        line = Text.assemble((scale, palette.muted))
        for filled, ink in zip(eighths, inks, strict=True):
            line.append(" " + _EIGHTHS[min(max(filled - level * 8, 0), 8)] * (each - 2) + " ", ink)
        lines.append(line)
    axis = f"{low:>4.0%} └" + "─" * each * len(values)
    written = "".join(f"{value:^{each}.0%}" for value in values)
    return Text("\n").join([*lines, Text(axis, palette.muted), Text(f"      {written}")])
