"""A QR code in the characters of a terminal."""

import segno
from rich.style import Style
from rich.text import Text

_QUIET_ZONE = 4  # modules, as the standard asks


def qr_text(address: str, *, dark_terminal: bool) -> Text:
    """Draw the code black on white. Where colours are off, `dark_terminal` keeps it so.

    Each character holds two modules, and the upper one is its background. Some terminals leave a
    gap between lines, which a background fills and a block character does not.
    """
    dark = [list(map(bool, row)) for row in segno.make_qr(address).matrix_iter(border=_QUIET_ZONE)]
    dark.append(dark[-1])  # its side is odd
    usual = Style.parse("#ffffff on #000000" if dark_terminal else "#000000 on #ffffff")
    behind = {dark_terminal: usual, not dark_terminal: usual + Style(reverse=True)}
    lines = (
        Text.assemble(
            *(
                (" " if upper == lower else "▄", behind[upper])
                for upper, lower in zip(*rows, strict=True)
            )
        )
        for rows in zip(dark[::2], dark[1::2], strict=True)
    )
    return Text("\n", no_wrap=True).join(lines)
