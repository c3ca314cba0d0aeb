"""Stepping through a match, with a review of each shot."""

from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from p2pfleet.model.grids import LIE, MARKED
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import parse_squares

_BELOW = 11  # lines that are not the grids'
_PLAY_EVERY = 0.6  # seconds: time for a shot to land
_MOST_TYPED = 80


class ReplayScreen(FleetScreen):
    MOUSE = "Click the timeline to jump to a turn, or a square to try it in place of the shot."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(0, 1)", "aim", key_display="←↑↓→"),
        Binding("left", "move(0, -1)", show=False),
        Binding("up", "move(-1, 0)", show=False),
        Binding("down", "move(1, 0)", show=False),
        Binding("enter", "judge", "try it", tooltip="what this square would have cost"),
        Binding("backspace", "erase", show=False),
        Binding("right", "step(1)", "step", key_display="←→", tooltip="one turn back or forward"),
        Binding("left", "step(-1)", show=False),
        Binding("down,pagedown", "step(10)", show=False, key_display="↑↓", tooltip="ten turns"),
        Binding("up,pageup", "step(-10)", show=False),
        Binding("home", "step(-9999)", show=False, tooltip="the start, and the lessons"),
        Binding("end", "step(9999)", show=False, tooltip="the score, and the verdict"),
        Binding("space", "play", "play", tooltip="play or pause"),
        Binding("1", "costly(0)", "mistake", key_display="123", tooltip="a costly shot"),
        Binding("2", "costly(1)", show=False),
        Binding("3", "costly(2)", show=False),
        Binding("t,T", "try", "try again", tooltip="see what another square would have cost"),
        Binding("s,S", "ships", "ships", tooltip="show or hide the enemy's ships"),
        Binding("l,L,exclamation_mark", "lie", "the lie", tooltip="jump to the lie"),
    ]

    def __init__(self, model: ReplayModel) -> None:
        super().__init__()
        self.model, self._timeline = model, model.timeline
        self._typed = ""  # a square, while trying again
        self._unreadable = Line("")

    @property
    def rules(self) -> Rules:
        return self.model.audit.rules

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat in Seat:
                yield GridView(self.rules, self.model.grid_title(seat), seat.value)
        for id in ("timeline", "story", "review"):
            yield TextLabel(id=id, classes="below")

    def on_mount(self) -> None:
        self._ticks = self.set_interval(_PLAY_EVERY, self._tick, pause=True)
        self.run_worker(self.model.work_out(self._reviewed))

    def _reviewed(self) -> None:
        model = self.model
        self.query_one("#review", TextLabel).put("\n".join(self._footnotes()))
        if model.reviewed or len(model.reviews) == model.position:
            self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        model = self.model
        if action in ("move", "judge", "erase"):
            return model.cursor is not None
        allowed = {
            "costly": bool(parameters) and parameters[0] in range(len(model.costliest)),
            "lie": self._timeline.offence_at is not None,
            "try": model.may_try,
        }
        browsing = action in ("step", "play", "ships", *allowed)
        return allowed.get(action, True) and not (browsing and model.cursor)

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW)
        self.call_after_refresh(self.draw)  # the timeline is as long as its room

    def draw(self) -> None:
        model = self.model
        self.query_one(TopBar).put(model.title, Text(model.where, "bold"))
        for seat in Seat:
            picture = model.picture(seat)
            lies = picture.wrong if model.step.offence else ()
            grid = self.query_one(f"#{seat}", GridView)
            grid.set_title(model.grid_title(seat))
            grid.draw(picture, picture.cursor or min(lies or picture.last, default=None))
        self.query_one("#timeline", TextLabel).put(self._track())
        self.query_one("#story", TextLabel).put(
            self._story() if model.position else self._opening()
        )
        self.query_one("#review", TextLabel).put("\n".join(self._footnotes()))
        self.refresh_bindings()

    def _story(self) -> Text:
        if self._typed:
            return self.palette.paint(Line(f"Try {self._typed}", "accent", loud=True))
        return self.palette.paint(*([self._unreadable] if self._unreadable else self.model.story()))

    def _footnotes(self) -> list[str]:
        model = self.model
        if model.cursor:
            return ["Move to a square or type it, then press Enter. Escape goes back."]
        if not model.reviewed:
            return model.player_lines()
        if key := model.chances_key(MARKED):
            return [key]
        if not model.position:
            return ["→ steps from the first shot, space plays, and End gives the score."]
        return [*model.player_lines(), PAR_KEY]

    def _opening(self) -> Text:
        model, palette = self.model, self.palette
        lines = [Text(lesson, palette.primary) for lesson in model.lesson_lines()[:2]]
        if self._timeline.offence_at is not None:
            lines = [palette.paint(problem(f"{LIE}  Someone cheated. Press L to see where."))]
        for key, text in enumerate(model.costly_lines(), 1):
            lines.append(Text.assemble((f"{key}  ", f"bold {palette.accent}"), text))
            lines[-1].truncate(self._track_length, overflow="ellipsis")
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

    def _go(self, position: int) -> None:
        self.model.go(position)
        self._moved()

    def _moved(self) -> None:
        for grid in self.query(GridView):
            grid.play(())
        (self._ticks.resume if self.model.playing else self._ticks.pause)()
        self._type("")
        if not self.model.playing:
            self._draw_chances()

    @work(group="chances", exclusive=True)
    async def _draw_chances(self) -> None:
        if await self.model.chances():
            self.draw()

    def _tick(self) -> None:
        model = self.model
        if model.playing:
            model.tick()
            self._moved()
            if model.step.turn and (target := model.step.target) and self.fleet_app.effects:
                self.query_one(f"#{target}", GridView).play(landing(model.picture(target)))

    def action_step(self, turns: int) -> None:
        self._go(self.model.position + turns)

    def action_play(self) -> None:
        self.model.toggle_play()
        self._moved()

    def action_costly(self, rank: int) -> None:
        self._go(self.model.costliest[rank].turn.number)

    def action_lie(self) -> None:
        self._go(self._timeline.offence_at or 0)

    def action_ships(self) -> None:
        self.model.toggle_ships()
        self.draw()

    def action_try(self) -> None:
        self.model.start_trying()
        self._moved()

    def action_move(self, rows: int, columns: int) -> None:
        self.model.move(rows, columns)
        self._type("")

    def take_character(self, character: str) -> None:
        if self.model.cursor and character != "?":
            self._type((self._typed + character).lstrip()[:_MOST_TYPED])

    def action_erase(self) -> None:
        self._type(self._typed[:-1])

    def _type(self, text: str, unreadable: object = "") -> None:
        self._typed, self._unreadable = text, problem(unreadable)
        self.draw()

    def action_judge(self) -> None:
        assert self.model.cursor
        try:
            typed = parse_squares(self.rules, self._typed) if self._typed else ()
        except GameError as error:
            self._type("", error)
        else:
            self.model.try_again(typed or (self.model.cursor,))
            self._type("")

    def action_back(self) -> None:
        if self.model.cursor:
            self._go(self.model.position)
        else:
            super().action_back()

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        if self.model.may_try and event.grid.id == self.model.step.target:
            self.model.try_at(event.square)
            self._moved()

    def on_click(self, event: events.Click) -> None:
        track = self.query_one("#timeline").content_region
        if track.contains_point(event.screen_offset):
            share = (event.screen_x - track.x) / (self._track_length - 1)
            self._go(round(share * self._timeline.end))
