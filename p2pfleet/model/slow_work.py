"""Work that may keep a player waiting. It says how far it has got, and stops when it is left."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from p2pfleet.failure import refused_by_system
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line
from p2pfleet.system.background import in_background
from p2pfleet.system.progress import Progress, Tracker

T = TypeVar("T")

# In seconds. Quick work ends before it is mentioned, and each line of plain mode is read aloud.
_SHOW_AFTER, _DRAW_EVERY, _SAY_EVERY = 0.5, 0.2, 3.0


async def with_progress(
    front_end: FrontEnd, label: str, work: Callable[[Tracker], T], show: Callable[[Line], None]
) -> T:
    """Do the work in another thread, and return its result. Cancelling this stops the work.

    `show` gets a line whenever the progress has changed. `label` names what is not counted.
    If the system refuses the work a file, that is raised as a `Failure`.
    """
    progress, pause, shown = Progress(label), _SHOW_AFTER, ""
    working = in_background(lambda: work(progress.track))
    try:
        while not (await asyncio.wait([working], timeout=pause))[0]:
            pause = _DRAW_EVERY if front_end.has_screen else _SAY_EVERY
            if shown != progress.text:
                show(Line(shown := progress.text))
        return working.result()
    except OSError as error:
        raise refused_by_system(error) from error
    finally:
        progress.stop()
        working.cancel()
