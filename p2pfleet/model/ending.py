"""How a match ended for those at this program: who won, each one's figures, and personal bests."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone
from p2pfleet.model.narration import result_text
from p2pfleet.model.timeline import Timeline, step_picture
from p2pfleet.play.events import SeatState
from p2pfleet.records.findings import standing
from p2pfleet.records.history import personal_bests
from p2pfleet.records.review import PlayerReview, review_player, review_seat
from p2pfleet.records.summary import Shooting
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet


@dataclass(frozen=True, slots=True)
class Figures:
    shooting: Shooting
    review: PlayerReview | None = None  # None while it is being worked out
    bests: tuple[str, ...] = ()  # a sentence for each personal best

    @classmethod
    def at_once(cls, audit: Audit, seat: Seat) -> "Figures":
        """Those that take no time, to show until the review has the rest."""
        return cls(Shooting.of(audit.turns, seat))

    @property
    def labelled(self) -> list[tuple[str, str]]:
        """Each figure's name and value."""
        shooting, review = self.shooting, self.review
        if not shooting.shots:
            return [("Shots", "0")]
        return [
            ("Shots", str(shooting.shots)),
            ("Hit rate", f"{shooting.hits / shooting.shots:.0%}"),
            ("Best streak", str(shooting.streak)),
            ("Accuracy", f"{review.accuracy:.0%}" if review else "…"),
            ("Luck", f"{review.luck:+z.1f}" if review else "…"),
        ]


class Ending:
    def __init__(self, state: SeatState, home: Path) -> None:
        self._state, self._home = state, home
        self._reviewed: dict[Seat, Figures] = {}
        self._review: asyncio.Task[None] | None = None
        self._reviewed_whole = False  # the review began after the last entry

    @property
    def won(self) -> bool:
        """For someone who sees this."""
        state = self._state
        return state.shared or (state.audit.winner or state.audit.victor) is state.seat

    @property
    def headline(self) -> Line:
        tone: Tone = "text" if not self._state.audit.winner else "good" if self.won else "bad"
        return Line(result_text(self._state), tone, loud=True)

    @property
    def figures(self) -> dict[Seat, Figures]:
        """The player's own first."""
        audit, seats = self._state.audit, (self._state.seat, self._state.seat.other)
        return {seat: self._reviewed.get(seat) or Figures.at_once(audit, seat) for seat in seats}

    @property
    def reviewed(self) -> bool:
        return bool(self._reviewed)

    @property
    def bests(self) -> list[str]:
        state = self._state
        return [
            f"{state.audit.name(seat)}: {best}" if state.shared else best
            for seat, figures in self._reviewed.items()
            for best in figures.bests
        ]

    @property
    def convictions(self) -> list[str]:
        return [violation.message for violation in self._state.audit.violations]

    @property
    def doubt(self) -> str:
        """What is left unchecked while the opponent has not revealed."""
        audit, opponent = self._state.audit, self._state.seat.other
        owing = audit.waiting_for is opponent
        return f"{audit.name(opponent)} {standing(audit, opponent)}." if owing else ""

    def picture(self, seat: Seat, own_fleet: Fleet | None) -> Picture:
        """`own_fleet` stands in for a reveal that this seat never had to make."""
        timeline = Timeline(self._state.audit)
        fleet = own_fleet if seat is self._state.seat else None
        return step_picture(timeline, seat, timeline.end, fleet)

    def start_review(self) -> asyncio.Task[None] | None:
        """It takes a second or more. None if there is nothing new to review."""
        audit = self._state.audit
        if audit.violations or (self._review and self._reviewed_whole == audit.over):
            return None
        if self._review:
            self._review.cancel()
        self._reviewed_whole, self._review = audit.over, asyncio.create_task(self._work_out())
        return self._review

    async def _work_out(self) -> None:
        self._reviewed = await in_background(lambda: {s: self._of(s) for s in self.figures})

    def _of(self, seat: Seat) -> Figures:
        state, audit = self._state, self._state.audit
        review = review_player(list(review_seat(audit.rules, audit.turns, seat)), seat)
        here = state.shared or seat is state.seat
        bests = tuple(personal_bests(Store(self._home), audit, seat)) if here else ()
        return Figures(Shooting.of(audit.turns, seat), review, bests)
