"""The view of a replay: both grids, a slider, and the review beside them."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace

from p2pfleet.model.blocks import Block, Choices, paragraphs
from p2pfleet.model.lines import Line
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.ui.browser.boards import board, under_fire
from p2pfleet.ui.browser.parts import button, texts
from p2pfleet.ui.browser.scene import Board, PageInput, Scene, Slider
from p2pfleet.ui.browser.views.base import Gestures, View
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Square

_LONG_STEP = 10  # turns


class ReplayView(View[ReplayPage]):
    screen = "replay"
    KEYS: ClassVar[Mapping[str, str]] = {
        "Left, Right": "one turn back or forward",
        "Up, Down": "ten turns",
        "Home, End": "the start, or the score and the verdict",
    }

    def gestures(self) -> Gestures:
        return {
            "go": lambda sent: self.page.go(sent.number),
            "move": self._move,
            "click": self._try,
        }

    def blocks(self) -> list[Block]:
        model, lessons = self.page.model, self.page.model.lessons
        return [
            paragraphs("", [Line(model.chances_key("The square in the crosshairs"))]),
            paragraphs("Lessons", lessons.lesson_lines()),
            Choices("The costliest shots", self.page.costly_commands()),
            paragraphs(
                "The score", [*lessons.score_lines(), Line(PAR_KEY if lessons.done else "")]
            ),
            *super().blocks(),
        ]

    def compose(self) -> Scene:
        page, model, drawn = self.page, self.page.model, super().compose()
        seats = sorted(Seat, key=lambda seat: seat is model.viewer)  # as in the battle
        return replace(
            drawn,
            names=list(map(model.audit.name, Seat)),
            boards=list(map(self._board, seats)),
            prompt=texts([page.news(), page.message, *model.story()]),
            actions=[*drawn.actions, button(page.back())] if model.retry else drawn.actions,
            slider=Slider(model.position, model.timeline.end, model.where),
        )

    def _board(self, seat: Seat) -> Board:
        model = self.page.model
        turns = [turn for turn in model.audit.turns[: model.position] if turn.by is not seat]
        target = model.step.target is seat
        drawn = board(seat, model.grid_title(seat), model.audit.rules, model.picture(seat))
        use = "try" if target and not model.retry_refusal else ""
        return replace(under_fire(drawn, turns, active=target), use=use)

    def _move(self, sent: PageInput) -> None:
        model, (rows, columns) = self.page.model, sent.square
        if model.retry:
            model.retry.move(rows, columns)
        else:
            self.page.go(model.position + columns + _LONG_STEP * rows)

    def _try(self, sent: PageInput) -> None:
        if self.page.rules().contains(square := Square(*sent.square)):
            self.page.model.try_again((square,))
