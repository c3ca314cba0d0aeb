"""Time passing: the turn clock, how long the opponent has thought, or a proof being worked on."""

from collections.abc import Callable
from itertools import cycle
from math import ceil

from rich.text import Text
from textual.timer import Timer

from p2pfleet.ui.screen.palette import PALETTES, Palette
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.wording import minutes_and_seconds
from p2pfleet_protocol.session.clock import Reading

_WORTH_TELLING = 3  # seconds of thought
_HURRY = 5  # seconds left
_BAR = 6  # columns
_SWEEP_EVERY = 0.12  # seconds


class ClockFace(TextLabel):
    """It wakes only when what it shows is about to change."""

    def __init__(self, read: Callable[[], Reading | None]) -> None:
        super().__init__()
        self._read = read
        self._working = False
        self._sweep = cycle([*range(_BAR - 1), *range(_BAR - 1, 0, -1)])
        self._timer: Timer | None = None

    def set_going(self, working: bool) -> None:
        """Redraw the clock now, and note whether the program is busy with a proof.

        Call it whenever the reading may have changed other than by time passing.
        """
        self._working = working
        self._tick()

    def _tick(self) -> None:
        if self._timer:
            self._timer.stop()
        palette, reading, self._timer = PALETTES[self.app.theme], self._read(), None
        if self._working:
            at = next(self._sweep)
            self.put(Text(f"{'─' * at}━━{'─' * (_BAR - 1 - at)}", palette.primary))
            self._timer = self.set_timer(_SWEEP_EVERY, self._tick)
            return
        self.put(_face(reading, palette) if reading else "")
        if reading and reading.running:
            self._timer = self.set_timer(1.01 - reading.spent % 1, self._tick)


def _face(reading: Reading, palette: Palette) -> Text:
    if reading.limit is None:
        thought = int(reading.spent)
        text = f"thinking {minutes_and_seconds(thought)}" if thought >= _WORTH_TELLING else ""
        return Text(text, palette.muted)
    left = ceil(reading.limit - reading.spent)
    if left < 0:
        return Text(f"{minutes_and_seconds(-left)} over", f"bold {palette.bad}")
    if not reading.running:
        return Text(f"paused {minutes_and_seconds(left)}", palette.muted)
    ink, full = palette.bad if left <= _HURRY else palette.accent, ceil(_BAR * left / reading.limit)
    return Text.assemble(
        ("━" * full, ink),
        ("─" * (_BAR - full), palette.muted),
        (f" {minutes_and_seconds(left)}", f"bold {ink}"),
    )
