"""Reading the unfinished matches without holding up the screen."""

from pathlib import Path
from threading import Lock

from p2pfleet.start.unfinished import Saved, unfinished_matches
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background

# A look locks each match for a moment, so two at once would take each other for another program.
_LOOKING = Lock()


async def unfinished(home: Path, match: str | None) -> list[Saved]:
    """As `saved.candidates`: the latest first, and `Failure` if there is none."""

    def look() -> list[Saved]:
        with _LOOKING:
            return unfinished_matches(Store(home), match)

    return await in_background(look)
