"""Stepping through a match: where the viewer is, and what is shown and said there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from p2pfleet.model.grids import Picture, shots_picture, with_chances
from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.model.timeline import ReplayStep, Timeline, step_picture
from p2pfleet.records.coach import COSTLIEST, MatchReview, PlayerReview, conclude, par_for
from p2pfleet.records.findings import agreement
from p2pfleet.records.history import own_seat
from p2pfleet.records.review import TurnReview, cost_text, open_chances, review_turn, review_turns
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.wording import date_text, rules_label
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, Square, square_names


class ReplayModel:
    """`position` is a step of `timeline`. Without `review`, call `work_out` while it is viewed."""

    def __init__(self, audit: Audit, home: Path, review: MatchReview | None = None) -> None:
        self.audit, self.timeline, self._home = audit, Timeline(audit), home
        self.position = 0
        self.playing = False  # the front end calls `tick` at its own pace
        self.reviews = list(review.turns) if review else []
        self.players: dict[Seat, PlayerReview] = review.players if review else {}
        self.viewer = own_seat(Store(home), audit)  # None: the match is not one player's here
        self.ships_shown = bool(audit.violations)  # where someone cheated, they are the evidence
        self.cursor: Square | None = None  # only while the viewer tries this turn again
        self._tried = Line("")
        self._chances: dict[int, dict[Square, float]] = {}  # by position

    async def work_out(self, changed: Callable[[], None]) -> None:
        """The review of each turn, and then of each player."""
        turns = review_turns(self.audit.rules, self.audit.turns)
        while review := await in_background(lambda: next(turns, None)):
            self.reviews.append(review)
            changed()
        par = await in_background(partial(par_for, self.audit.rules, self._home))
        whole = await in_background(partial(conclude, self.audit, self._home, self.reviews, par))
        self.players = whole.players
        changed()

    async def chances(self) -> dict[Square, float]:
        """Of each square, as this turn's shooter could know it. `picture` then shows them."""
        at = self.position
        if self.step.turn and at not in self._chances:
            self._chances[at] = await in_background(partial(open_chances, self._known()))
        return self._chances.get(at, {})

    def go(self, position: int) -> None:
        self.position, self.playing = max(min(position, self.timeline.end), 0), False
        self.stop_trying()

    def toggle_play(self) -> None:
        """At the end, it plays from the start."""
        was_playing = self.playing
        self.go(self.position % self.timeline.end)
        self.playing = not was_playing

    def tick(self) -> None:
        """One step on, if playing. Play stops at an offence, and at the end."""
        if self.playing:
            self.go(self.position + 1)
            self.playing = self.position not in (self.timeline.end, self.timeline.offence_at)

    def toggle_ships(self) -> None:
        self.ships_shown = not self.ships_shown

    def position_of(self, count: int) -> int | None:
        """Of a player's own turn by that count: the viewer's, or else the shooter's in view."""
        turns = self.audit.turns
        shown = turns[: max(self.position, 1)]
        seat = self.viewer or (shown[-1].by if shown else None)
        positions = [0, *(turn.number for turn in turns if turn.by is seat)]
        return positions[count] if count < len(positions) else None

    @property
    def step(self) -> ReplayStep:
        return self.timeline.steps[self.position]

    @property
    def reviewed(self) -> bool:
        return bool(self.players)

    @property
    def turn_review(self) -> TurnReview | None:
        turn, reviews = self.step.turn, self.reviews
        return reviews[turn.number - 1] if turn and turn.number <= len(reviews) else None

    @property
    def may_try(self) -> bool:
        return bool(self.turn_review and self.turn_review.cost is not None)

    def start_trying(self) -> None:
        if self.may_try and self.turn_review:
            self.go(self.position)
            self.cursor = self.turn_review.worst_first[0]

    def try_at(self, square: Square) -> None:
        self.start_trying()
        if self.cursor and self.audit.rules.contains(square):
            self.try_again((square,))

    def stop_trying(self) -> None:
        self.cursor, self._tried = None, Line("")

    def move(self, rows: int, columns: int) -> None:
        if self.cursor:
            moved = Square(self.cursor.row + rows, self.cursor.column + columns)
            self.cursor = moved if self.audit.rules.contains(moved) else self.cursor

    def try_again(self, squares: Salvo) -> Line:
        """What they would have cost at this turn. In a salvo they replace its costliest squares."""
        if self.cursor and self.audit.rules.contains(squares[-1]):
            self.cursor = squares[-1]
        self._tried = self._judge(squares)
        return self._tried

    def _judge(self, squares: Salvo) -> Line:
        if not (review := self.turn_review):
            return problem("Go to a shot first.")
        if review.cost is None:
            return problem("Under these rules, what a shot costs cannot be told.")
        known, size = self._known(), len(review.turn.salvo)
        others = [square for square in review.worst_first if square not in squares]
        dropped = others[: max(len(others) + len(squares) - size, 0)]
        salvo = (*squares, *others[len(dropped) :])
        try:
            known.check_salvo(salvo, size)
        except GameError as error:
            return problem(error)
        cost = review_turn(known, replace(review.turn, salvo=salvo)).cost or 0
        new, old, named = cost_text(cost), cost_text(review.cost), square_names(squares)
        if not dropped:
            whole = "the salvo " if size > 1 else ""
            return Line(f"{named} was fired, and {whole}cost {old}.", "text")
        what = named if size == 1 else f"With {named} for {square_names(dropped)}, the salvo"
        fired = square_names(dropped) if size == 1 else "as fired, it"
        tone: Tone = "good" if cost < review.cost or not round(cost, 1) else "text"
        return Line(f"{what} would have cost {new}; {fired} cost {old}.", tone, loud=True)

    def _known(self) -> Knowledge:
        assert self.step.target
        return self.timeline.shots_at(self.step.target, self.position - 1)

    @property
    def learners(self) -> list[Seat]:
        """Whose lessons and mistakes are shown: the viewer's, or else each person's."""
        people = [seat for seat, player in self.players.items() if player.person]
        return [self.viewer] if self.viewer and self.reviewed else people or list(self.players)

    @property
    def costliest(self) -> list[TurnReview]:
        """The worst first."""
        turns = [review for seat in self.learners for review in self.players[seat].costliest]
        return sorted(turns, key=lambda review: -review.regret)[:COSTLIEST]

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
        return f"{step.title} of {step.total}" if step.total else step.title

    def shows_fleet(self, seat: Seat) -> bool:
        """The enemy's ships are hidden until they are asked for, or the match is over."""
        asked = self.ships_shown or seat is self.viewer or self.position == self.timeline.end
        trying = self.cursor is not None and seat is self.step.target
        return asked and not trying and self.audit.revealed(seat) is not None

    def grid_title(self, seat: Seat) -> str:
        return f"{self.audit.name(seat)}'s {'fleet' if self.shows_fleet(seat) else 'waters'}"

    def picture(self, seat: Seat) -> Picture:
        step, review = self.step, self.turn_review
        if seat is step.target and self.cursor and review:
            before = shots_picture(self.audit, seat, turns=self.position - 1)
            rest = review.worst_first[1:]
            return replace(before, cursor=self.cursor, marked=rest, last=(), caption="")
        picture = step_picture(
            self.timeline, seat, self.position, hidden=not self.shows_fleet(seat)
        )
        if seat is not step.target or not step.turn:
            return picture
        picture = with_chances(picture, self._chances.get(self.position))
        better = {slip.better for slip in review.slips} if review and review.cost else set()
        return replace(picture, marked=better, selected=better)

    def chances_key(self, marker: str) -> str:
        """Explains `picture`, if it shows chances. `marker` names how a marked square is drawn."""
        if self.cursor or not self.step.turn:
            return ""
        review = self.turn_review
        better = f" {marker} was better." if review and review.cost and review.slips else ""
        return f"Numbers are the chances that the shooter could know, in %.{better}"

    def story(self) -> list[Line]:
        """What happened at this step, and how good the shot was."""
        step, review = self.step, self.turn_review
        if self.cursor:
            return [self._tried or Line("Where would you fire instead?", "accent", loud=True)]
        if self.position == self.timeline.end:
            tones: dict[Verdict, Tone] = {Verdict.FAIR: "good", Verdict.INCOMPLETE: "text"}
            parting = agreement(self.audit) if self.audit.parts_at else None
            verdict = Line(step.text, tones.get(self.audit.verdict, "bad"), loud=True)
            return [verdict, Line(parting)] if parting else [verdict]
        judged = Line(review.sentence if review else "", "text")
        return list(
            filter(None, [Line(step.text, "text", loud=True), judged, problem(step.offence)])
        )

    def lesson_lines(self) -> list[str]:
        """Each learner's first lesson comes before anyone's second."""
        lessons = [
            (rank, lesson.text if self.viewer else f"{self.audit.name(seat)}: {lesson.text}")
            for seat in self.learners
            for rank, lesson in enumerate(self.players[seat].lessons)
        ]
        return [text for _, text in sorted(lessons, key=lambda lesson: lesson[0])]

    def costly_lines(self) -> Iterator[str]:
        for review in self.costliest:
            who = "" if self.viewer else f", {self.audit.name(review.turn.by)}"
            yield f"{self.timeline.steps[review.turn.number].title}{who}: {review.comparison}"

    def player_lines(self) -> list[str]:
        if not self.reviewed:
            done, turns = len(self.reviews), len(self.audit.turns)
            return [f"Reviewing the shots: {min(10 * done // max(turns, 1), 9) * 10}%"]
        seats = (self.viewer, self.viewer.other) if self.viewer else Seat
        return [
            self.players[seat].score.text("You" if seat is self.viewer else self.audit.name(seat))
            for seat in seats
        ]
