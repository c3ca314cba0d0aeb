"""A QR code in the characters of a terminal."""

import segno
from rich.text import Text

_HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_QUIET_ZONE = 4  # modules, as the standard asks


def qr_text(address: str, *, dark_terminal: bool) -> Text:
    """Draw the code black on white. Where colours are off, `dark_terminal` keeps it so."""
    dark = [list(row) for row in segno.make_qr(address).matrix_iter(border=_QUIET_ZONE)]
    dark.append(dark[-1])  # its side is odd, and a line holds two rows
    inked = [[int(bool(module) != dark_terminal) for module in row] for row in dark]
    lines = (
        "".join(_HALVES[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(inked[::2], inked[1::2], strict=True)
    )
    style = "#ffffff on #000000" if dark_terminal else "#000000 on #ffffff"
    return Text("\n", no_wrap=True).join(Text(line, style) for line in lines)
