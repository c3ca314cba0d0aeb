"""What kind of terminal there is, and how text and progress are shown on it."""

import codecs
import io
import os
import sys
import threading
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from p2pfleet.system.progress import Progress, Tracker

if TYPE_CHECKING:
    from p2pfleet.ui.plain.console import Console

_HANDLER = "p2pfleet.respell"
# In seconds. A command has taken up to half a second to start before its work begins.
_DRAW_AFTER, _DRAW_EVERY = 0.3, 0.2
_SAY_AFTER, _SAY_EVERY = 0.5, 5.0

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


@contextmanager
def showing_progress(label: str) -> Iterator[Tracker]:
    """Give a tracker for the work in the block, which `label` names until something is counted.

    If the work lasts, and standard error is a terminal, its progress is shown there.
    """
    progress, ended = Progress(label), threading.Event()
    show = _say_progress if words_only() else _draw_progress
    showing = threading.Thread(target=show, args=(progress, ended), daemon=True)
    if sys.stderr and sys.stderr.isatty():
        showing.start()
    try:
        yield progress.track
    finally:
        ended.set()
        if showing.is_alive():
            showing.join()


def _draw_progress(progress: Progress, ended: threading.Event) -> None:
    """Show the progress on one line of the terminal, and wipe that line at the end.

    It wipes with spaces, since an old Windows console prints escape codes.
    """
    began, width = time.monotonic(), 0
    while not ended.wait(_DRAW_EVERY if width else _DRAW_AFTER):
        text = f"{progress.text} ({time.monotonic() - began:.0f} s; Ctrl-C stops)"
        width = max(width, len(text) + 2)  # a respelt ellipsis is longer
        click.echo(f"\r{text:{width}}\r", nl=False, err=True)
    if width:
        click.echo(f"\r{' ' * (width + 2)}\r", nl=False, err=True)


def _say_progress(progress: Progress, ended: threading.Event) -> None:
    """Print a whole line now and then, for a screen reader."""
    pause = _SAY_AFTER
    while not ended.wait(pause):
        click.echo(progress.text, err=True)
        pause = _SAY_EVERY


def run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    from p2pfleet.system.awake import AwakeLoop
    from p2pfleet.system.signals import woken_by_signals

    runner = asyncio.Runner(loop_factory=AwakeLoop)
    with runner, woken_by_signals(runner.get_loop()):
        return runner.run(work)
