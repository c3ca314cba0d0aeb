"""How a match ended for those at this program: who won, each one's score, lessons and bests."""

import asyncio
from pathlib import Path

from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone
from p2pfleet.model.narration import result_text, short_name, whose
from p2pfleet.model.timeline import Timeline, step_picture
from p2pfleet.play.events import SeatState
from p2pfleet.records.coach import PlayerReview, Score, review_match
from p2pfleet.records.findings import honesty_text
from p2pfleet.records.history import personal_bests
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet


class Ending:
    def __init__(self, state: SeatState, home: Path) -> None:
        self._state, self._home = state, home
        self.players: dict[Seat, PlayerReview] = {}  # empty until the review is done
        self.bests: list[str] = []
        self.reported = False  # a report is being written, or one of the whole match has been
        self._review: asyncio.Task[None] | None = None
        self._reviewed_whole = False  # the review began after the last entry

    @property
    def won(self) -> bool:
        """True if the winner is at this screen."""
        state = self._state
        return state.shared or (state.audit.winner or state.audit.victor) is state.seat

    @property
    def headline(self) -> Line:
        tone: Tone = "text" if not self._state.audit.winner else "good" if self.won else "bad"
        return Line(result_text(self._state), tone, loud=True)

    @property
    def reviewed(self) -> bool:
        return bool(self.players)

    @property
    def scores(self) -> dict[Seat, list[str]]:
        """Each player's shots and, for those here, the reasons for them."""
        state, audit, lines = self._state, self._state.audit, {}
        for seat in dict.fromkeys([*self._here, *Seat]):
            review = self.players.get(seat)
            score = review.score if review else Score.unreviewed(audit.rules, audit.turns, seat)
            reasons = score.reasons if seat in self._here else score.caveat
            lines[seat] = [score.taken(short_name(state, seat)), *filter(None, [reasons])]
        return lines

    @property
    def lessons(self) -> list[str]:
        """The weightiest first. At one keyboard each player has one."""
        if not self.reviewed:
            return []
        return [
            self._addressed(seat, lesson.text)
            for seat in self._here
            for lesson in self.players[seat].lessons[: 1 if self._state.shared else None]
        ]

    @property
    def convictions(self) -> list[str]:
        return [violation.message for violation in self._state.audit.violations]

    @property
    def remarks(self) -> list[Line]:
        """What is unchecked until a remote opponent reveals, or else any personal bests."""
        audit, opponent = self._state.audit, self._state.seat.other
        if self._state.remote and audit.waiting_for is opponent:
            return [Line(f"{audit.name(opponent)} {honesty_text(audit, opponent)}.", "accent")]
        return [Line(f"★ {best}", "accent") for best in self.bests]

    def grid_title(self, seat: Seat) -> str:
        return f"{whose(self._state, seat)} fleet"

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

    @property
    def _here(self) -> list[Seat]:
        """Those who see this. The loser is first, since they want the lesson most."""
        state = self._state
        return sorted(Seat if state.shared else [state.seat], key=lambda s: s is state.audit.winner)

    def _addressed(self, seat: Seat, text: str) -> str:
        return f"{self._state.audit.name(seat)}: {text}" if self._state.shared else text

    async def _work_out(self) -> None:
        self.players, self.bests = await in_background(self._reviews_and_bests)

    def _reviews_and_bests(self) -> tuple[dict[Seat, PlayerReview], list[str]]:
        audit, store = self._state.audit, Store(self._home)
        bests = [
            self._addressed(seat, best)
            for seat in self._here
            for best in personal_bests(store, audit, seat)
        ]
        return review_match(audit, self._home).players, bests
