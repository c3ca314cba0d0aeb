"""The review of a replayed match, as far as it has been worked out, and what it teaches."""

from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.slow_work import with_progress
from p2pfleet.model.timeline import Timeline
from p2pfleet.records.coach import COSTLIEST, MatchReview, PlayerReview, review_match
from p2pfleet.records.review import TurnReview
from p2pfleet_protocol.game.battle import Seat

_REVIEWING = "Reviewing the match"


class Lessons:
    """`viewer` is the seat of the person who is looking, if the match is theirs."""

    def __init__(
        self, timeline: Timeline, viewer: Seat | None, home: Path, review: MatchReview | None
    ) -> None:
        self._timeline, self._audit, self._viewer = timeline, timeline.audit, viewer
        self._home = home
        self.turns = list(review.turns) if review else []  # the reviews so far, in order
        self._players: dict[Seat, PlayerReview] = review.players if review else {}
        self._progress = Line(f"{_REVIEWING}…")

    @property
    def done(self) -> bool:
        return bool(self._players)

    async def work_out(self, front_end: FrontEnd) -> None:
        """Review each turn, and then each player. Until then, `score_lines` has the progress."""

        def show(progress: Line) -> None:
            self._progress = progress
            if not front_end.has_screen:
                front_end.say(progress)
            front_end.changed()

        work = partial(review_match, self._audit, self._home, on_turn=self.turns.append)
        try:
            self._players = (await with_progress(front_end, _REVIEWING, work, show)).players
        except Failure as failure:  # the match can still be stepped through
            show(problem(failure))

    def costliest(self) -> list[TurnReview]:
        """Return the learners' few worst turns, the worst first."""
        turns = [review for seat in self._learners() for review in self._players[seat].costliest]
        return sorted(turns, key=lambda review: -review.regret)[:COSTLIEST]

    def costly_lines(self) -> list[str]:
        """Return a line about each of the `costliest` turns."""
        lines = []
        for review in self.costliest():
            title = self._timeline.steps[review.turn.number].title
            which = title if self._viewer else f"{title}, {self._audit.name(review.turn.by)}"
            lines.append(f"{which}: {review.comparison}")
        return lines

    def lesson_lines(self) -> list[str]:
        """Return the lessons. Each learner's first comes before anyone's second."""
        lessons = [
            (rank, lesson.text if self._viewer else f"{self._audit.name(seat)}: {lesson.text}")
            for seat in self._learners()
            for rank, lesson in enumerate(self._players[seat].lessons)
        ]
        return [text for _, text in sorted(lessons, key=lambda lesson: lesson[0])]

    def score_lines(self) -> list[str]:
        """Return each player's shots against par or, until those are known, the progress."""
        if not self.done:
            return [self._progress.text]
        viewer = self._viewer
        return [
            self._players[seat].score.text("You" if seat is viewer else self._audit.name(seat))
            for seat in ((viewer, viewer.other) if viewer else Seat)
        ]

    def _learners(self) -> list[Seat]:
        """Return whose lessons are shown: the viewer's, or else those of each human player."""
        people = [seat for seat, player in self._players.items() if player.person]
        return [self._viewer] if self._viewer and self.done else people or list(self._players)
