"""What kind of screen there is, and progress on it."""

import asyncio
import os
import sys
from collections.abc import Coroutine, Iterable, Iterator
from typing import Any, TypeVar

import click

T = TypeVar("T")


def on_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def words_only() -> bool:
    """Whether P2PFLEET_PLAIN asks for no drawing at all, as a screen reader needs."""
    return os.environ.get("P2PFLEET_PLAIN", "").strip().lower() not in (
        "",
        "0",
        "false",
        "no",
        "off",
    )


def full_screen(plain: bool) -> bool:
    return on_terminal() and not plain and not words_only() and os.environ.get("TERM") != "dumb"


def progress(items: Iterable[T], length: int, label: str, least: int) -> Iterator[T]:
    """A bar on standard error, if that is a terminal and there are at least `least` items."""
    hidden = length < least or not sys.stderr.isatty() or words_only()
    with click.progressbar(
        items, length, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as tracked:
        yield from tracked


def run(work: Coroutine[Any, Any, T]) -> T:
    """On the selector loop: Windows' default one stops reading UDP after one error."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(work)
