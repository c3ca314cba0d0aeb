"""The review of a replayed match, as far as it has been worked out, and what it teaches."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from p2pfleet.model.timeline import Timeline
from p2pfleet.records.coach import COSTLIEST, MatchReview, PlayerReview, conclude
from p2pfleet.records.review import TurnReview, review_turns
from p2pfleet.system.background import in_background
from p2pfleet_protocol.game.battle import Seat


class Lessons:
    """`viewer` is the seat of the person who is looking, if the match is theirs."""

    def __init__(
        self, timeline: Timeline, viewer: Seat | None, home: Path, review: MatchReview | None
    ) -> None:
        self._timeline, self._audit, self._viewer = timeline, timeline.audit, viewer
        self._home = home
        self.turns = list(review.turns) if review else []  # the reviews so far, in order
        self._players: dict[Seat, PlayerReview] = review.players if review else {}

    @property
    def done(self) -> bool:
        return bool(self._players)

    async def work_out(self, progressed: Callable[[], None]) -> None:
        """Review each turn, and then each player. `progressed` is called after every step."""
        turns = review_turns(self._audit.rules, self._audit.turns)
        while review := await in_background(lambda: next(turns, None)):
            self.turns.append(review)
            progressed()
        whole = await in_background(partial(conclude, self._audit, self._home, self.turns))
        self._players = whole.players
        progressed()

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
            tenths = min(10 * len(self.turns) // max(len(self._audit.turns), 1), 9)
            return [f"Reviewing the shots: {tenths * 10}%"]
        viewer = self._viewer
        return [
            self._players[seat].score.text("You" if seat is viewer else self._audit.name(seat))
            for seat in ((viewer, viewer.other) if viewer else Seat)
        ]

    def _learners(self) -> list[Seat]:
        """Return whose lessons are shown: the viewer's, or else those of each human player."""
        people = [seat for seat, player in self._players.items() if player.person]
        return [self._viewer] if self._viewer and self.done else people or list(self._players)
