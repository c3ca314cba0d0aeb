"""What kind of terminal there is, and how text and progress are shown on it."""

import codecs
import io
import os
import sys
from collections.abc import Coroutine, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from p2pfleet.ui.plain.console import Console

_HANDLER = "p2pfleet.respell"

# What is drawn in grids and charts takes one column still, and no two marks become one.
_DRAWN = {
    **dict(zip("·○■", ".oS", strict=True)),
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


T = TypeVar("T")


def on_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def words_only() -> bool:
    """Whether P2PFLEET_PLAIN asks for no drawing at all, as a screen reader needs."""
    asked = os.environ.get("P2PFLEET_PLAIN", "").strip().lower()
    return asked not in ("", "0", "false", "no", "off")


def plain_console() -> "Console":
    from p2pfleet.ui.plain.console import Console

    return Console(interactive=on_terminal(), draws=on_terminal() and not words_only())


def full_screen(plain: bool) -> bool:
    if plain or words_only() or not on_terminal() or os.environ.get("TERM") == "dumb":
        return False
    canvas = sys.stdout if sys.platform == "win32" else sys.stderr  # where Textual draws
    return bool(canvas) and canvas.isatty() and codecs.lookup(canvas.encoding).name == "utf-8"


def progress(items: Iterable[T], length: int, label: str, least: int) -> Iterator[T]:
    """A bar on standard error, if that is a terminal and there are at least `least` items."""
    hidden = length < least or not (sys.stderr and sys.stderr.isatty()) or words_only()
    with click.progressbar(
        items, length, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as tracked:
        yield from tracked


def run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    from p2pfleet.system.awake import AwakeLoop
    from p2pfleet.system.signals import woken_by_signals

    runner = asyncio.Runner(loop_factory=AwakeLoop)
    with runner, woken_by_signals(runner.get_loop()):
        return runner.run(work)
