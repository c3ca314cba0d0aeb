"""How far slow work has got, so that it can be shown and stopped from another thread."""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes results through while it counts them. It is told how many to expect, and a label."""


def untracked(results: Iterable[Any], total: int, label: str) -> Iterable[Any]:
    return results


class Stopped(Exception):
    """Raised in work that nobody waits for any more."""


class Progress:
    """The work passes its results through `track`, and whoever waits for it reads `text`.

    `label` says what is being done whenever there is nothing to count.
    """

    def __init__(self, label: str) -> None:
        self.text = self._uncounted = f"{label}…"
        self._stopped = False

    def stop(self) -> None:
        """Make the work raise `Stopped` at its next result."""
        self._stopped = True

    def track(self, results: Iterable[Any], total: int, label: str) -> Iterator[Any]:
        """Pass the results through, and note what share of them is done. This is a `Tracker`."""
        try:
            self._note(label, 0)
            for done, result in enumerate(results, 1):
                yield result
                self._note(label, done / total)
        finally:
            self.text = self._uncounted
            if isinstance(results, Generator):
                results.close()  # which ends any processes that were working for it

    def _note(self, label: str, share: float) -> None:
        if self._stopped:
            raise Stopped
        self.text = f"{label}: {int(100 * share)}%"
