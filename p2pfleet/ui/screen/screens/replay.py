"""Stepping through a match, with a review of each shot."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.analysis.review import ShotReview, review_player, review_turns
from p2pfleet.background import in_background
from p2pfleet.present.findings import summary
from p2pfleet.present.sentences import date_text, rules_label, turn_sentence
from p2pfleet.ui.glyphs import LIE
from p2pfleet.ui.screen.pictures import audited_picture
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TopBar, Words
from p2pfleet.ui.screen.widgets.sea import Sea, fit_seas
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

_BELOW = 11  # lines that are not the grids'
_PLAY_EVERY = 0.5  # seconds


class ReplayScreen(FleetScreen):
    """Positions run from 0, before the first turn, to one past the last, which is the verdict."""

    MOUSE = "Click the timeline to jump to a turn."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "step", key_display="←→", tooltip="one turn back or forward"),
        Binding("left", "step(-1)", show=False),
        Binding("down,pagedown", "step(10)", show=False, key_display="↑↓", tooltip="ten turns"),
        Binding("up,pageup", "step(-10)", show=False),
        Binding("home", "step(-9999)", "start"),
        Binding("end", "step(9999)", "end"),
        Binding("space", "play", "play", tooltip="play or pause"),
        Binding("l,L", "lie", "the lie", tooltip="jump to the lie"),
    ]

    def __init__(self, audit: Audit) -> None:
        super().__init__()
        self.position = 0
        self._audit = audit
        self._end = len(audit.turns) + 1
        self._reviews: list[ShotReview] = []
        self._playing = False
        violation = audit.violations[0] if audit.violations else None
        self._lie_at = min(violation.turn or self._end, self._end) if violation else None

    @property
    def rules(self) -> Rules:
        return self._audit.rules

    def body(self) -> ComposeResult:
        audit = self._audit
        with Horizontal(id="seas"):
            for seat in Seat:
                what = "fleet" if audit.revealed(seat) else "waters"
                yield Sea(self.rules, f"{audit.name(seat)}'s {what}", seat.value)
        yield Words(id="timeline")
        yield Words(id="story", classes="below")
        yield Words(id="review", classes="below")

    def on_mount(self) -> None:
        self.set_interval(_PLAY_EVERY, self._tick)
        self.run_worker(self._review())

    async def _review(self) -> None:
        turns = review_turns(self._audit)
        while review := await in_background(lambda: next(turns, None)):
            self._reviews.append(review)
            if review.turn.number in (self.position, len(self._audit.turns)):
                self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "lie" or self._lie_at is not None

    def arrange_for(self, width: int, height: int) -> None:
        fit_seas(self, width, height - _BELOW)

    def draw(self) -> None:
        audit, at = self._audit, self.position
        turn = audit.turns[at - 1] if 0 < at < self._end else None
        players = " vs ".join(map(audit.name, Seat))
        where = f"turn {at} of {self._end - 1}" if at < self._end else f"verdict: {audit.verdict}"
        title = f"{players} · {rules_label(self.rules)} · {date_text(audit.offer.time)}"
        self.query_one(TopBar).put(title, Text(where, "bold"))
        for seat in Seat:
            picture = audited_picture(audit, seat, at if at < self._end else None)
            shot = turn.salvo if turn and turn.by is not seat else ()
            follow = min(
                picture.wrong if at == self._lie_at else (), default=min(shot, default=None)
            )
            self.query_one(f"#{seat}", Sea).draw(replace(picture, last=shot), follow)
        self.query_one("#timeline", Words).put(self._timeline())
        self.query_one("#story", Words).put(self._story())
        self.query_one("#review", Words).put(self._players())

    @property
    def _track(self) -> int:
        return max(self.app.size.width - 4, 2)

    def _timeline(self) -> Text:
        def place(position: int) -> int:
            return round(position / self._end * (self._track - 1))

        here, palette = place(self.position), self.palette
        cells = [
            ("━", palette.primary) if x < here else ("─", palette.muted) for x in range(self._track)
        ]
        if self._lie_at is not None:
            cells[place(self._lie_at)] = LIE, f"bold {palette.bad}"
        cells[here] = "●", palette.accent
        return Text.assemble(*cells)

    def _story(self) -> Text:
        audit, at, palette = self._audit, self.position, self.palette
        if at == self._end:
            ink = {Verdict.FAIR: palette.good, Verdict.INCOMPLETE: palette.text}
            return Text(summary(audit), f"bold {ink.get(audit.verdict, palette.bad)}")
        if at == 0:
            return Text("Before the first shot. → steps, space plays.", palette.muted)
        turn = audit.turns[at - 1]
        lines = [Text(turn_sentence(self.rules, turn, audit.name(turn.by)), "bold")]
        if at == self._lie_at:
            lines.append(Text(audit.violations[0].message, f"bold {palette.bad}"))
        lines.append(Text(self._reviews[at - 1].sentence if at <= len(self._reviews) else "…"))
        return Text("\n").join(lines)

    def _players(self) -> Text:
        if len(self._reviews) < len(self._audit.turns):
            return Text("Reviewing the shots…")
        name, reviews = self._audit.name, self._reviews
        return Text("\n".join(f"{name(s)}: {review_player(reviews, s).sentence}" for s in Seat))

    def _go(self, position: int) -> None:
        self.position = max(min(position, self._end), 0)
        self.draw()

    def _tick(self) -> None:
        if self._playing:
            self._go(self.position + 1)
            self._playing = self.position not in (self._end, self._lie_at)

    def action_step(self, turns: int) -> None:
        self._playing = False
        self._go(self.position + turns)

    def action_play(self) -> None:
        self._playing = not self._playing
        if self.position == self._end:
            self._go(0)

    def action_lie(self) -> None:
        self.action_step((self._lie_at or 0) - self.position)

    def on_click(self, event: events.Click) -> None:
        track = self.query_one("#timeline").content_region
        if track.contains_point(event.screen_offset):
            share = (event.screen_x - track.x) / (self._track - 1)
            self.action_step(round(share * self._end) - self.position)
