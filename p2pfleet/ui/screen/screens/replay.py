"""Stepping through a match, with a review of each shot."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.model.grids import LIE, Picture
from p2pfleet.model.pictures import step_picture
from p2pfleet.model.replay import ReplayStep, Timeline
from p2pfleet.records.history import own_seat
from p2pfleet.records.review import ShotReview, costliest, review_player, review_turns
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TopBar, Words
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids
from p2pfleet.ui.screen.widgets.tiles import MARKED
from p2pfleet.wording import date_text, rules_label
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

_BELOW = 11  # lines that are not the grids'
_PLAY_EVERY = 0.6  # seconds: time for a shot to land


class ReplayScreen(FleetScreen):
    """`position` is a step of the match's `Timeline`."""

    MOUSE = "Click the timeline to jump to a turn."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "step", key_display="←→", tooltip="one turn back or forward"),
        Binding("left", "step(-1)", show=False),
        Binding("down,pagedown", "step(10)", show=False, key_display="↑↓", tooltip="ten turns"),
        Binding("up,pageup", "step(-10)", show=False),
        Binding("home", "step(-9999)", show=False, tooltip="the start, and the costliest shots"),
        Binding("end", "step(9999)", "verdict", tooltip="the end, and the verdict"),
        Binding("space", "play", "play", tooltip="play or pause"),
        Binding("1", "costly(0)", "costliest", tooltip="the costliest shot"),
        Binding("2", "costly(1)", show=False, tooltip="the second costliest"),
        Binding("3", "costly(2)", show=False, tooltip="the third costliest"),
        Binding("l,L,exclamation_mark", "lie", "the lie", tooltip="jump to the lie"),
    ]

    def __init__(self, audit: Audit) -> None:
        super().__init__()
        self.position = 0
        self._playing = False
        self._audit, self._timeline = audit, Timeline(audit)
        self._reviews: list[ShotReview] = []
        self._viewer: Seat | None = None
        self._costliest: list[ShotReview] | None = None  # until every shot is reviewed

    @property
    def rules(self) -> Rules:
        return self._audit.rules

    def body(self) -> ComposeResult:
        audit = self._audit
        with Horizontal(id="grids"):
            for seat in Seat:
                what = "fleet" if audit.revealed(seat) else "waters"
                yield GridView(self.rules, f"{audit.name(seat)}'s {what}", seat.value)
        yield Words(id="timeline", classes="below")
        yield Words(id="story", classes="below")
        yield Words(id="review", classes="below")

    def on_mount(self) -> None:
        self._ticks = self.set_interval(_PLAY_EVERY, self._tick, pause=True)
        self.run_worker(self._review())

    async def _review(self) -> None:
        self._viewer = own_seat(Store(self.game.options.home), self._audit)
        turns = review_turns(self._audit)
        while review := await in_background(lambda: next(turns, None)):
            self._reviews.append(review)
            self.query_one("#review", Words).put(self._players())
            if review.turn.number == self.position:
                self.draw()
        self._costliest = costliest(self._reviews, self._viewer)
        self.refresh_bindings()
        self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "costly":
            return parameters[0] in range(len(self._costliest or ()))
        return action != "lie" or self._timeline.offence_at is not None

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW)
        self.call_after_refresh(self.draw)  # the timeline is as long as its room

    @property
    def _step(self) -> ReplayStep:
        return self._timeline.steps[self.position]

    @property
    def _reviewed(self) -> ShotReview | None:
        turn = self._step.turn
        return (
            self._reviews[turn.number - 1] if turn and turn.number <= len(self._reviews) else None
        )

    def draw(self) -> None:
        audit, step = self._audit, self._step
        players = " vs ".join(map(audit.name, Seat))
        title = f"{players} · {rules_label(self.rules)} · {date_text(audit.offer.time)}"
        where = f"{step.title} of {len(audit.turns)}" if step.turn else step.title
        if self.position == self._timeline.end:
            where = f"{step.title}: {audit.verdict}"
        self.query_one(TopBar).put(title, Text(where, "bold"))
        for seat in Seat:
            picture = self._picture(seat)
            lies = picture.wrong if step.offence else ()
            follow = min(lies or picture.last, default=None)
            self.query_one(f"#{seat}", GridView).draw(picture, follow)
        self.query_one("#timeline", Words).put(self._track())
        self.query_one("#story", Words).put(self._story())
        self.query_one("#review", Words).put(self._players())

    def _picture(self, seat: Seat) -> Picture:
        picture, review = step_picture(self._timeline, seat, self.position), self._reviewed
        if picture.last and review and review.cost:
            better = set(review.best_salvo) - set(picture.last)
            return replace(picture, marked=better, selected=better)
        return picture

    @property
    def _track_length(self) -> int:
        return max(self.query_one("#timeline").size.width, 2)

    def _track(self) -> Text:
        length, palette = self._track_length, self.palette

        def place(position: int) -> int:
            return round(position / self._timeline.end * (length - 1))

        here = place(self.position)
        cells = [
            ("━", palette.primary) if x < here else ("─", palette.muted) for x in range(length)
        ]
        for key, review in reversed(list(enumerate(self._costliest or (), 1))):
            cells[place(review.turn.number)] = str(key), f"bold {palette.accent}"
        if self._timeline.offence_at is not None:
            cells[place(self._timeline.offence_at)] = LIE, f"bold {palette.bad}"
        cells[here] = "●", palette.accent
        return Text.assemble(*cells)

    def _story(self) -> Text:
        step, review, palette = self._step, self._reviewed, self.palette
        if self.position == self._timeline.end:
            ink = {Verdict.FAIR: palette.good, Verdict.INCOMPLETE: palette.text}
            return Text(step.text, f"bold {ink.get(self._audit.verdict, palette.bad)}")
        if self.position == 0:
            return self._opening()
        lines = [Text(step.text, "bold"), Text(step.offence, f"bold {palette.bad}")]
        if review:
            better = f" ({MARKED})" if review.cost else ""
            lines.append(Text(f"{review.sentence.removesuffix('.')}{better}."))
        return Text("\n").join(line for line in lines if line)

    def _opening(self) -> Text:
        palette, lines = self.palette, []
        if self._costliest:
            whose = "Your" if self._viewer else "The"
            lines.append(Text(f"{whose} costliest shots. Press a number to see one.", "bold"))
            lines += [self._costly_line(*costly) for costly in enumerate(self._costliest, 1)]
        elif self._costliest is not None and self._reviews:
            lines.append(Text("No shot passed up a better one.", "bold"))
        if self._timeline.offence_at is not None:
            lines.append(
                Text(f"{LIE}  Someone cheated. Press L to see where.", f"bold {palette.bad}")
            )
        lines.append(Text("→ steps from the first shot, and space plays.", palette.muted))
        return Text("\n").join(lines)

    def _costly_line(self, key: int, review: ShotReview) -> Text:
        turn = review.turn
        who = "" if self._viewer else f", {self._audit.name(turn.by)}"
        line = Text.assemble(
            (f"{key}  ", f"bold {self.palette.accent}"),
            f"Turn {turn.number}{who}: {review.comparison}",
        )
        line.truncate(self._track_length, overflow="ellipsis")
        return line

    def _players(self) -> Text:
        name, reviews, turns = self._audit.name, self._reviews, len(self._audit.turns)
        if len(reviews) < turns:
            return Text(f"Reviewing the shots: {10 * len(reviews) // turns * 10}%")
        return Text("\n".join(f"{name(s)}: {review_player(reviews, s).sentence}" for s in Seat))

    def _go(self, position: int, playing: bool = False) -> None:
        for grid in self.query(GridView):
            grid.play(())
        self.position = max(min(position, self._timeline.end), 0)
        self._playing = playing
        (self._ticks.resume if playing else self._ticks.pause)()
        self.draw()

    def _tick(self) -> None:
        following, timeline = self.position + 1, self._timeline
        if self._playing:
            self._go(following, playing=following not in (timeline.end, timeline.offence_at))
            if self._step.turn and (target := self._step.target) and self.game.effects:
                self.query_one(f"#{target}", GridView).play(landing(self._picture(target)))

    def action_step(self, turns: int) -> None:
        self._go(self.position + turns)

    def action_play(self) -> None:
        self._go(self.position % self._timeline.end, playing=not self._playing)

    def action_costly(self, rank: int) -> None:
        assert self._costliest
        self._go(self._costliest[rank].turn.number)

    def action_lie(self) -> None:
        self._go(self._timeline.offence_at or 0)

    def on_click(self, event: events.Click) -> None:
        track = self.query_one("#timeline").content_region
        if track.contains_point(event.screen_offset):
            share = (event.screen_x - track.x) / (self._track_length - 1)
            self._go(round(share * self._timeline.end))
