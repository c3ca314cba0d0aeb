"""A bar chart of accuracy, match by match."""

from collections.abc import Sequence
from math import ceil, floor

from rich.text import Text

from p2pfleet.ui.screen.palette import Palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BAR, _GAP = 4, "  "
_TENTHS = 10


def trend_chart(values: Sequence[float], height: int, palette: Palette) -> Text:
    """`values` run from 0 to 1. The scale spans only the tenths round them."""
    low = max(floor(min(values) * _TENTHS) - 1, 0) / _TENTHS
    high = max(ceil(max(values) * _TENTHS), 1) / _TENTHS
    eighths = [max(round((value - low) / (high - low) * height * 8), 1) for value in values]
    inks = [palette.primary] * (len(values) - 1) + [palette.accent]
    lines = []
    for level in reversed(range(height)):
        scale = f"{high:>4.0%} ┤" if level == height - 1 else "     │"
        line = Text.assemble((scale, palette.muted))
        for filled, ink in zip(eighths, inks, strict=True):
            line.append(" " + _EIGHTHS[min(max(filled - level * 8, 0), 8)] * _BAR + " ", ink)
        lines.append(line)
    axis = f"{low:>4.0%} └" + "─" * (_BAR + len(_GAP)) * len(values)
    written = _GAP.join(f"{value:>{_BAR}.0%}" for value in values)
    return Text("\n").join([*lines, Text(axis, palette.muted), Text(f"       {written}")])
