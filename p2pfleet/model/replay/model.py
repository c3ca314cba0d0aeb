"""Stepping through a match: where the viewer is, and what is shown and said there."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from p2pfleet.model.grids import Picture, shots_picture, with_chances
from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.model.replay.lessons import Lessons
from p2pfleet.model.replay.retry import Retry
from p2pfleet.model.timeline import ReplayStep, Timeline, step_picture
from p2pfleet.records.coach import MatchReview
from p2pfleet.records.findings import agreement
from p2pfleet.records.history import own_seat
from p2pfleet.records.review import TurnReview, open_chances
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.wording import date_text, rules_label
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, Square


class ReplayModel:
    """`position` is a step of `timeline`. With no `review`, `lessons` has yet to be worked out."""

    def __init__(self, audit: Audit, home: Path, review: MatchReview | None = None) -> None:
        self.audit, self.timeline, self.home = audit, Timeline(audit), home
        self.viewer = own_seat(Store(home), audit)  # None: the match is not one player's here
        self.lessons = Lessons(self.timeline, self.viewer, home, review)
        self.position = 0
        self.playing = False  # whoever shows it calls `tick` at intervals
        self.ships_shown = bool(audit.violations)  # where someone cheated, they are the evidence
        self.retry: Retry | None = None  # while the viewer tries this turn again
        self._chances: dict[int, dict[Square, float]] = {}  # by position

    @property
    def step(self) -> ReplayStep:
        return self.timeline.steps[self.position]

    @property
    def turn_review(self) -> TurnReview | None:
        """The review of this step's turn, once it has been worked out."""
        turn, reviews = self.step.turn, self.lessons.turns
        return reviews[turn.number - 1] if turn and turn.number <= len(reviews) else None

    @property
    def retry_refusal(self) -> str:
        """Why this step cannot be tried again. It is empty if it can."""
        if not (review := self.turn_review):
            return "Go to a shot first."
        return "Under these rules, what a shot costs cannot be told." * (review.cost is None)

    @property
    def title(self) -> str:
        audit = self.audit
        players = " vs ".join(map(audit.name, Seat))
        return f"{players} · {rules_label(audit.rules)} · {date_text(audit.offer.time)}"

    @property
    def where(self) -> str:
        """The name of this step, such as "Shot 3 of 40"."""
        step = self.step
        if self.position == self.timeline.end:
            return f"{step.title}: {self.audit.verdict}"
        return f"{step.title} of {step.total}" if step.total else step.title

    def go(self, position: int) -> None:
        """Move to that step or the nearest one, and stop playing and trying again."""
        self.position = max(min(position, self.timeline.end), 0)
        self.playing, self.retry = False, None

    def toggle_play(self) -> None:
        """Start or pause playing. At the end, it starts from the beginning."""
        was_playing = self.playing
        self.go(self.position % self.timeline.end)
        self.playing = not was_playing

    def tick(self) -> None:
        """Go one step on, if playing. Play stops at an offence, and at the end."""
        if self.playing:
            self.go(self.position + 1)
            self.playing = self.position not in (self.timeline.end, self.timeline.offence_at)

    def toggle_ships(self) -> None:
        self.ships_shown = not self.ships_shown

    def position_of(self, count: int) -> int | None:
        """Return the step of the viewer's nth turn. With no viewer, it is the last shooter's."""
        turns = self.audit.turns
        shown = turns[: max(self.position, 1)]
        seat = self.viewer or (shown[-1].by if shown else None)
        positions = [0, *(turn.number for turn in turns if turn.by is seat)]
        return positions[count] if count < len(positions) else None

    def start_trying(self) -> None:
        """Begin to try this turn again, if it can be and that has not begun."""
        if self.turn_review and not (self.retry or self.retry_refusal):
            self.playing, self.retry = False, Retry(self._known(), self.turn_review)

    def try_again(self, squares: Salvo) -> Line:
        """Say what those squares would have cost at this turn, or why that cannot be told."""
        self.start_trying()
        return self.retry.judge(squares) if self.retry else problem(self.retry_refusal)

    async def chances(self) -> dict[Square, float]:
        """Work out each square's chance as this turn's shooter knew it. `picture` then shows it."""
        at = self.position
        if self.step.turn and at not in self._chances:
            self._chances[at] = await in_background(partial(open_chances, self._known()))
        return self._chances.get(at, {})

    def shows_fleet(self, seat: Seat) -> bool:
        """Say whether that seat's ships show. The enemy's do only when asked for, or at the end."""
        asked = self.ships_shown or seat is self.viewer or self.position == self.timeline.end
        trying = self.retry is not None and seat is self.step.target
        return asked and not trying and self.audit.revealed(seat) is not None

    def grid_title(self, seat: Seat) -> str:
        name = self.audit.name(seat)
        return f"{name}'s fleet" if self.shows_fleet(seat) else f"{name}'s waters"

    def picture(self, seat: Seat) -> Picture:
        """Return that seat's grid at this step."""
        step, review = self.step, self.turn_review
        if seat is step.target and self.retry and review:
            before = shots_picture(self.audit, seat, turns=self.position - 1)
            rest = review.worst_first[1:]
            return replace(before, cursor=self.retry.cursor, marked=rest, last=(), caption="")
        picture = step_picture(
            self.timeline, seat, self.position, hidden=not self.shows_fleet(seat)
        )
        if seat is not step.target or not step.turn:
            return picture
        picture = with_chances(picture, self._chances.get(self.position))
        better = {slip.better for slip in review.slips} if review and review.cost else set()
        return replace(picture, marked=better, selected=better)

    def chances_key(self, marker: str) -> str:
        """Explain the numbers on the grid, if it has any. `marker` names a marked square's look."""
        if self.retry or not self.step.turn:
            return ""
        key, review = "Numbers are the chances that the shooter could know, in %.", self.turn_review
        return f"{key} {marker} was better." if review and review.cost and review.slips else key

    def story(self) -> list[Line]:
        """Say what happened at this step, and how good the shot was."""
        step, review = self.step, self.turn_review
        if self.retry:
            return [self.retry.verdict]
        if self.position == self.timeline.end:
            tones: dict[Verdict, Tone] = {Verdict.FAIR: "good", Verdict.INCOMPLETE: "text"}
            parting = agreement(self.audit) if self.audit.parts_at else None
            verdict = Line(step.text, tones.get(self.audit.verdict, "bad"), loud=True)
            return [verdict, Line(parting)] if parting else [verdict]
        judged = Line(review.sentence if review else "", "text")
        return list(
            filter(None, [Line(step.text, "text", loud=True), judged, problem(step.offence)])
        )

    def _known(self) -> Knowledge:
        """Return what the shooter knew before this step's turn."""
        assert self.step.target
        return self.timeline.shots_at(self.step.target, self.position - 1)
