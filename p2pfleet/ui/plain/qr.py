"""A QR code in plain mode. Its address is always told in words as well."""

from p2pfleet.ui.background_colour import terminal_is_light
from p2pfleet.ui.plain.console import Console


def draw_qr(console: Console, address: str | None) -> None:
    """Draw the code of that address, if there is one and anything may be drawn."""
    if address and console.draws:
        import rich

        from p2pfleet.ui.qr import qr_text  # segno loads only for a phone

        if not rich.get_console().is_dumb_terminal:  # which has no reverse video
            rich.print(qr_text(address, dark_terminal=not terminal_is_light()))
