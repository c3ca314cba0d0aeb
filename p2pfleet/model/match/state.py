"""What is known of the match that is being played."""

from dataclasses import dataclass, field

from p2pfleet.model.match.ending import Ending
from p2pfleet.model.match.hints import Hints
from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.play.events import Progress, RematchWishes, SeatState


@dataclass(slots=True, eq=False)
class Match:
    """A sitting makes a new one for each rematch."""

    state: SeatState
    keyboard: Keyboard
    hints: Hints
    ending: Ending
    wishes: RematchWishes = field(default_factory=lambda: RematchWishes(False, False))
    working: Progress | None = None  # a fleet's proof is being made, or checked

    @property
    def decided(self) -> bool:
        """Whether the last shot has been fired. The fleets may not have been revealed yet."""
        return bool(self.state.audit.victor or self.state.audit.over)

    def follow_work(self, progress: Progress) -> None:
        """Note in `working` whether a fleet's proof is being made or checked now."""
        if progress in (Progress.PROVING, Progress.CHECKING):
            self.working = progress
        elif not (self.working is Progress.PROVING and progress is Progress.OPPONENT_READY):
            self.working = None
