"""How a match ended, in the sections that every front end shows: score, lessons and bests."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.model.match.narration import result_text
from p2pfleet.model.slow_work import with_progress
from p2pfleet.model.timeline import Timeline, step_picture
from p2pfleet.records.coach import PlayerReview, Score, review_match
from p2pfleet.records.findings import honesty_text
from p2pfleet.records.history import personal_bests
from p2pfleet.store.folder import Store
from p2pfleet.system.progress import Tracker
from p2pfleet_protocol.game.battle import Seat

T = TypeVar("T")


class Part(Enum):
    CONVICTIONS = auto()
    UNCHECKED = auto()  # what cannot be known until the opponent reveals their fleet
    SCORE = auto()
    BESTS = auto()
    LESSONS = auto()


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    paragraphs: Sequence[Sequence[Line]]  # the sentences of each belong together

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph]


class Ending:
    def __init__(self, keyboard: Keyboard, home: Path) -> None:
        self._keyboard, self._state, self._home = keyboard, keyboard.state, home
        self.progress = Line("")  # of a slow review or report, for a screen to show
        self._players: dict[Seat, PlayerReview] = {}  # empty until the review is done
        self._bests: list[str] = []
        self._review: asyncio.Task[None] | None = None
        self._reviewed_whole = False  # the review began after the last entry

    @property
    def won(self) -> bool:
        """Whether the winner is at this screen."""
        audit = self._state.audit
        return (audit.winner or audit.victor) in self._keyboard.people

    @property
    def reviewed(self) -> bool:
        return bool(self._players)

    def headline(self) -> Line:
        tone: Tone = "text" if not self._state.audit.winner else "good" if self.won else "bad"
        return Line(result_text(self._keyboard), tone, loud=True)

    def sections(self) -> dict[Part, Section]:
        """Return everything that follows the headline, in order. A section may be empty."""
        audit = self._state.audit
        return {
            Part.CONVICTIONS: Section("", [[problem(one.message)] for one in audit.violations]),
            Part.UNCHECKED: Section("", self._unchecked()),
            Part.SCORE: Section("The score", self._scores() if audit.turns else []),
            Part.BESTS: Section("", [[Line(best, "accent", loud=True)] for best in self._bests]),
            Part.LESSONS: Section("Lessons", [[Line(one, "text")] for one in self._lessons()]),
        }

    def grid_title(self, seat: Seat) -> str:
        return f"{self._keyboard.whose(seat)} fleet"

    def picture(self, seat: Seat) -> Picture:
        """Return that seat's grid at the end. A player sees their own fleet even if unrevealed."""
        timeline = Timeline(self._state.audit)
        fleet = self._state.fleet if self._keyboard.is_you(seat) else None
        return step_picture(timeline, seat, timeline.end, fleet)

    def start_review(self, front_end: FrontEnd) -> asyncio.Task[None] | None:
        """Begin to review the shots in the background. Returns None if there is nothing new."""
        audit = self._state.audit
        if audit.violations or (self._review and self._reviewed_whole == audit.over):
            return None
        if self._review:
            self._review.cancel()
        self._reviewed_whole = audit.over
        self._review = asyncio.create_task(self._work_out(front_end))
        return self._review

    def stop_review(self) -> None:
        """Give up a review that is not done yet. `start_review` would then begin it afresh."""
        if self._review and self._review.cancel():
            self._review = None

    async def wait_for(self, front_end: FrontEnd, label: str, work: Callable[[Tracker], T]) -> T:
        """Do slow work on this match, with its progress in view, and return its result."""

        def draw(progress: Line) -> None:
            self.progress = progress
            front_end.changed()

        show = draw if front_end.has_screen else front_end.say
        try:
            return await with_progress(front_end, label, work, show)
        finally:
            self.progress = Line("")

    def _people(self) -> list[Seat]:
        """Return those at this screen. The loser is first, since they want the lesson most."""
        return sorted(self._keyboard.people, key=lambda seat: seat is self._state.audit.winner)

    def _unchecked(self) -> list[list[Line]]:
        audit, opponent = self._state.audit, self._state.seat.other
        if not (self._state.remote and audit.waiting_for is opponent):
            return []
        return [[Line(f"{audit.name(opponent)} {honesty_text(audit, opponent)}.", "accent")]]

    def _scores(self) -> list[list[Line]]:
        """Return each player's shots and, for those at this screen, the reasons for them."""
        audit, people, scores = self._state.audit, self._people(), []
        for seat in dict.fromkeys([*people, *Seat]):
            review = self._players.get(seat)
            score = review.score if review else Score.unreviewed(audit.rules, audit.turns, seat)
            taken = Line(score.taken(self._keyboard.short_name(seat)), "text")
            reasons = Line(score.reasons if seat in people else score.caveat, "text")
            if seat is audit.winner:
                taken = Line(taken.text, "text", loud=True)
            scores.append([taken, reasons] if reasons else [taken])
        return scores

    def _lessons(self) -> list[str]:
        """Return the lessons, the weightiest first. Two at one keyboard get one each."""
        people = self._people() if self.reviewed else []
        return [
            self._keyboard.addressed(seat, lesson.text)
            for seat in people
            for lesson in self._players[seat].lessons[: 1 if people[1:] else None]
        ]

    async def _work_out(self, front_end: FrontEnd) -> None:
        found = await self.wait_for(front_end, "Reviewing the match", self._reviews_and_bests)
        self._players, self._bests = found

    def _reviews_and_bests(self, track: Tracker) -> tuple[dict[Seat, PlayerReview], list[str]]:
        audit, store = self._state.audit, Store(self._home)
        bests = [
            self._keyboard.addressed(seat, best)
            for seat in self._people()
            for best in personal_bests(store, audit, seat)
        ]
        return review_match(audit, self._home, track).players, bests
