"""Stepping through a match: where the viewer is, and what is shown and said there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.model.timeline import ReplayStep, Timeline, step_picture
from p2pfleet.records.findings import agreement
from p2pfleet.records.history import own_seat
from p2pfleet.records.review import ShotReview, costliest, review_player, review_turns
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.wording import date_text, rules_label
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat


class ReplayModel:
    """`position` is a step of `timeline`. Reviews may come in while it is being viewed."""

    def __init__(self, audit: Audit, home: Path, reviews: Sequence[ShotReview] = ()) -> None:
        self.audit, self.timeline = audit, Timeline(audit)
        self.position = 0
        self.reviews = list(reviews)
        self.viewer = own_seat(Store(home), audit)  # None: the match is not one player's here

    async def review(self, changed: Callable[[ShotReview], None]) -> None:
        turns = review_turns(self.audit)
        while review := await in_background(lambda: next(turns, None)):
            self.reviews.append(review)
            changed(review)

    def go(self, position: int) -> None:
        self.position = max(min(position, self.timeline.end), 0)

    @property
    def step(self) -> ReplayStep:
        return self.timeline.steps[self.position]

    @property
    def reviewed(self) -> bool:
        return len(self.reviews) == len(self.audit.turns)

    @property
    def shot_review(self) -> ShotReview | None:
        turn, reviews = self.step.turn, self.reviews
        return reviews[turn.number - 1] if turn and turn.number <= len(reviews) else None

    @property
    def costliest(self) -> list[ShotReview]:
        """The viewer's, or else either player's."""
        return costliest(self.reviews, self.viewer) if self.reviewed else []

    @property
    def title(self) -> str:
        audit = self.audit
        players = " vs ".join(map(audit.name, Seat))
        return f"{players} · {rules_label(audit.rules)} · {date_text(audit.offer.time)}"

    @property
    def where(self) -> str:
        step = self.step
        if self.position == self.timeline.end:
            return f"{step.title}: {self.audit.verdict}"
        return f"{step.title} of {len(self.audit.turns)}" if step.turn else step.title

    def grid_title(self, seat: Seat) -> str:
        return f"{self.audit.name(seat)}'s {'fleet' if self.audit.revealed(seat) else 'waters'}"

    def picture(self, seat: Seat) -> Picture:
        picture, review = step_picture(self.timeline, seat, self.position), self.shot_review
        if picture.last and review and review.cost:
            better = set(review.best_salvo) - set(picture.last)
            return replace(picture, marked=better, selected=better)
        return picture

    def story(self) -> list[Line]:
        """What happened at this step, and how good the shot was."""
        step, review = self.step, self.shot_review
        if self.position == self.timeline.end:
            tones: dict[Verdict, Tone] = {Verdict.FAIR: "good", Verdict.INCOMPLETE: "text"}
            parting = agreement(self.audit) if self.audit.parts_at else None
            verdict = Line(step.text, tones.get(self.audit.verdict, "bad"), loud=True)
            return [verdict, Line(parting)] if parting else [verdict]
        judged = Line(review.sentence if review else "", "text")
        return list(
            filter(None, [Line(step.text, "text", loud=True), judged, problem(step.offence)])
        )

    def costly_lines(self) -> list[str]:
        return [
            f"Turn {turn.number}{'' if self.viewer else f', {self.audit.name(turn.by)}'}: {text}"
            for turn, text in ((review.turn, review.comparison) for review in self.costliest)
        ]

    def player_lines(self) -> list[str]:
        name, reviews, turns = self.audit.name, self.reviews, len(self.audit.turns)
        if not self.reviewed:
            return [f"Reviewing the shots: {10 * len(reviews) // turns * 10}%"]
        return [f"{name(seat)}: {review_player(reviews, seat).sentence}." for seat in Seat]
