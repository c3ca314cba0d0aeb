"""Stepping through a match, with a review of each shot."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.model.grids import LIE
from p2pfleet.model.lines import problem
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.review import ShotReview
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TopBar, Words
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

_BELOW = 11  # lines that are not the grids'
_PLAY_EVERY = 0.6  # seconds: time for a shot to land


class ReplayScreen(FleetScreen):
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

    def __init__(self, model: ReplayModel) -> None:
        super().__init__()
        self.model, self._timeline = model, model.timeline
        self._playing = False

    @property
    def rules(self) -> Rules:
        return self.model.audit.rules

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat in Seat:
                yield GridView(self.rules, self.model.grid_title(seat), seat.value)
        for id in ("timeline", "story", "review"):
            yield Words(id=id, classes="below")

    def on_mount(self) -> None:
        self._ticks = self.set_interval(_PLAY_EVERY, self._tick, pause=True)
        self.run_worker(self.model.review(self._reviewed))

    def _reviewed(self, review: ShotReview) -> None:
        self.query_one("#review", Words).put("\n".join(self.model.player_lines()))
        if self.model.reviewed or review is self.model.shot_review:
            self.refresh_bindings()
            self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "costly":
            return parameters[0] in range(len(self.model.costliest))
        return action != "lie" or self._timeline.offence_at is not None

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW)
        self.call_after_refresh(self.draw)  # the timeline is as long as its room

    def draw(self) -> None:
        model = self.model
        self.query_one(TopBar).put(model.title, Text(model.where, "bold"))
        for seat in Seat:
            picture = model.picture(seat)
            lies = picture.wrong if model.step.offence else ()
            self.query_one(f"#{seat}", GridView).draw(
                picture, min(lies or picture.last, default=None)
            )
        self.query_one("#timeline", Words).put(self._track())
        story = self.palette.paint(*model.story()) if model.position else self._opening()
        self.query_one("#story", Words).put(story)
        self.query_one("#review", Words).put("\n".join(model.player_lines()))

    def _opening(self) -> Text:
        model, palette, lines = self.model, self.palette, []
        if costly := model.costly_lines():
            whose = "Your" if model.viewer else "The"
            lines.append(Text(f"{whose} costliest shots. Press a number to see one.", "bold"))
            for key, text in enumerate(costly, 1):
                lines.append(Text.assemble((f"{key}  ", f"bold {palette.accent}"), text))
                lines[-1].truncate(self._track_length, overflow="ellipsis")
        elif model.reviewed and model.reviews:
            lines.append(Text("No shot passed up a better one.", "bold"))
        if self._timeline.offence_at is not None:
            lines.append(palette.paint(problem(f"{LIE}  Someone cheated. Press L to see where.")))
        lines.append(Text("→ steps from the first shot, and space plays.", palette.muted))
        return Text("\n").join(lines)

    @property
    def _track_length(self) -> int:
        return max(self.query_one("#timeline").size.width, 2)

    def _track(self) -> Text:
        length, palette = self._track_length, self.palette

        def place(position: int) -> int:
            return round(position / self._timeline.end * (length - 1))

        here = place(self.model.position)
        cells = [
            ("━", palette.primary) if x < here else ("─", palette.muted) for x in range(length)
        ]
        for key, review in reversed(list(enumerate(self.model.costliest, 1))):
            cells[place(review.turn.number)] = str(key), f"bold {palette.accent}"
        if self._timeline.offence_at is not None:
            cells[place(self._timeline.offence_at)] = LIE, f"bold {palette.bad}"
        cells[here] = "●", palette.accent
        return Text.assemble(*cells)

    def _go(self, position: int, playing: bool = False) -> None:
        for grid in self.query(GridView):
            grid.play(())
        self.model.go(position)
        self._playing = playing
        (self._ticks.resume if playing else self._ticks.pause)()
        self.draw()

    def _tick(self) -> None:
        following, timeline = self.model.position + 1, self._timeline
        if self._playing:
            self._go(following, playing=following not in (timeline.end, timeline.offence_at))
            if (
                self.model.step.turn
                and (target := self.model.step.target)
                and self.fleet_app.effects
            ):
                self.query_one(f"#{target}", GridView).play(landing(self.model.picture(target)))

    def action_step(self, turns: int) -> None:
        self._go(self.model.position + turns)

    def action_play(self) -> None:
        self._go(self.model.position % self._timeline.end, playing=not self._playing)

    def action_costly(self, rank: int) -> None:
        self._go(self.model.costliest[rank].turn.number)

    def action_lie(self) -> None:
        self._go(self._timeline.offence_at or 0)

    def on_click(self, event: events.Click) -> None:
        track = self.query_one("#timeline").content_region
        if track.contains_point(event.screen_offset):
            share = (event.screen_x - track.x) / (self._track_length - 1)
            self._go(round(share * self._timeline.end))
