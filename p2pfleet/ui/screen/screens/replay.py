"""Stepping through a match, with a review of each shot."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from p2pfleet.model.command import Command
from p2pfleet.model.grids import LIE, MARKED
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.screens.match import key
from p2pfleet.ui.screen.widgets.animation import landing
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.grid import GridView, fit_grids
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import parse_squares

_BELOW = 11  # lines that are not the grids'
_MOST_TYPED = 80


class ReplayScreen(PageScreen[ReplayPage]):
    KEYS_ACT_AT_ONCE = True
    MOUSE = "Click the timeline to jump to a turn, or a square to try it in place of the shot."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "move(0, 1)", "aim", key_display="←↑↓→"),
        key("left", "move(0, -1)", show=False),
        key("up", "move(-1, 0)", show=False),
        key("down", "move(1, 0)", show=False),
        key("enter", "judge", "try it", tooltip="what this square would have cost"),
        key("backspace", "erase", show=False),
        key("right", "step(1)", "step", key_display="←→", tooltip="one turn back or forward"),
        key("left", "step(-1)", show=False),
        key("down,pagedown", "step(10)", show=False, key_display="↑↓", tooltip="ten turns"),
        key("up,pageup", "step(-10)", show=False),
        key("home", "step(-9999)", show=False, tooltip="the start, and the lessons"),
        key("end", "step(9999)", show=False, tooltip="the score, and the verdict"),
        key("1", "costly(0)", "mistake", key_display="123", tooltip="a costly shot"),
    ]

    def __init__(self, page: ReplayPage) -> None:
        super().__init__(page)
        self.model, self._timeline, self.rules = page.model, page.model.timeline, page.rules()
        self._typed = ""  # a square, while trying again
        self._unreadable = Line("")
        self._drawn_at = self.model.position
        self._was_playing = False

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat in Seat:
                yield GridView(self.rules, self.model.grid_title(seat), seat.value)
        for id in ("timeline", "story", "review"):
            yield TextLabel(id=id, classes="below")

    def commands(self) -> list[Command]:
        return [command for command in super().commands() if not command.refusal]

    def listed_commands(self) -> list[Command]:
        return [] if self.model.retry else self.page.costly_commands()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("move", "judge", "erase"):
            return self.model.retry is not None
        if action == "costly":
            return bool(self.listed_commands())
        return action != "step" or self.model.retry is None

    def arrange_for(self, width: int, height: int) -> None:
        fit_grids(self, width, height - _BELOW)
        self.call_after_refresh(self.draw)  # the timeline is as long as its room

    def draw_top_bar(self) -> None:
        self.query_one(TopBar).put(self.page.title(), Text(self.model.where, "bold"))

    def draw(self) -> None:
        model = self.model
        if not model.retry:
            self._typed, self._unreadable = "", Line("")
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
        news = [self.palette.paint(line) for line in [self.page.news()] if line]
        self.query_one("#review", TextLabel).put(
            Text("\n").join([*news, *map(Text, self._footnotes())])
        )
        self._show_landing()
        self.refresh_bindings()

    def _show_landing(self) -> None:
        """Let a shot be seen to land when the replay has played on to it."""
        model, target = self.model, self.model.step.target
        if model.position != self._drawn_at:
            for grid in self.query(GridView):
                grid.play(())
            played_on = self._was_playing and model.position == self._drawn_at + 1
            if played_on and target and model.step.turn and self.fleet_app.effects:
                self.query_one(f"#{target}", GridView).play(landing(model.picture(target)))
        self._drawn_at, self._was_playing = model.position, model.playing

    def _story(self) -> Text:
        if self._typed:
            return self.palette.paint(Line(f"Try {self._typed}", "accent", loud=True))
        return self.palette.paint(*([self._unreadable] if self._unreadable else self.model.story()))

    def _footnotes(self) -> list[str]:
        model = self.model
        if model.retry:
            return ["Move to a square or type it, then press Enter. Escape goes back."]
        if not model.lessons.done:
            return model.lessons.score_lines()
        if chances := model.chances_key(MARKED):
            return [chances]
        if not model.position:
            return ["→ steps from the first shot, space plays, and End gives the score."]
        return [*model.lessons.score_lines(), PAR_KEY]

    def _opening(self) -> Text:
        model, palette = self.model, self.palette
        lines = [Text(lesson, palette.primary) for lesson in model.lessons.lesson_lines()[:2]]
        if self._timeline.offence_at is not None:
            lines = [palette.paint(problem(f"{LIE}  Someone cheated. Press L to see where."))]
        for rank, text in enumerate(model.lessons.costly_lines(), 1):
            lines.append(Text.assemble((f"{rank}  ", f"bold {palette.accent}"), text))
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
        for rank, review in reversed(list(enumerate(self.model.lessons.costliest(), 1))):
            cells[place(review.turn.number)] = str(rank), f"bold {palette.accent}"
        if self._timeline.offence_at is not None:
            cells[place(self._timeline.offence_at)] = LIE, f"bold {palette.bad}"
        cells[here] = "●", palette.accent
        return Text.assemble(*cells)

    def action_step(self, turns: int) -> None:
        self.page.go(self.model.position + turns)

    def action_costly(self, rank: int) -> None:
        self.press(self.listed_commands()[rank])

    def action_move(self, rows: int, columns: int) -> None:
        if self.model.retry:
            self.model.retry.move(rows, columns)
        self._type("")

    def take_character(self, character: str) -> None:
        if self.model.retry and character != "?":
            self._type((self._typed + character).lstrip()[:_MOST_TYPED])

    def action_erase(self) -> None:
        self._type(self._typed[:-1])

    def _type(self, text: str, unreadable: object = "") -> None:
        self._typed, self._unreadable = text, problem(unreadable)
        self.update()

    def action_judge(self) -> None:
        assert self.model.retry
        try:
            typed = parse_squares(self.rules, self._typed) if self._typed else ()
        except GameError as error:
            self._type("", error)
        else:
            self.model.try_again(typed or (self.model.retry.cursor,))
            self._type("")

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        if not self.model.retry_refusal and event.grid.id == self.model.step.target:
            self.model.try_again((event.square,))
            self._type("")

    def on_click(self, event: events.Click) -> None:
        track = self.query_one("#timeline").content_region
        if track.contains_point(event.screen_offset):
            share = (event.screen_x - track.x) / (self._track_length - 1)
            self.page.go(round(share * self._timeline.end))
