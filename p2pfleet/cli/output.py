"""Text for a terminal or a file whose encoding is not UTF-8, as Windows gives a redirected one."""

import codecs
import io
import sys

_HANDLER = "p2pfleet.respell"

# What is drawn in grids and charts takes one column still, and no two marks become one.
_DRAWN = {
    **dict(zip("·○✖■", ".oXS", strict=True)),
    **dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True)),
    **dict(zip("░▒▓×", ".:*x", strict=True)),
}


def respell_what_cannot_be_written() -> None:
    codecs.register_error(_HANDLER, _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def _respell(error: UnicodeError) -> tuple[str, int]:
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end]
    return "".join(_DRAWN.get(one) or anyascii(one) for one in text) or "?", error.end
