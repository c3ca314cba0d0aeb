"""One step of trying to cheat: a large grid, a few sentences, and the numbers that are compared."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Digits

from p2pfleet.model.command import Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.pages.cheat import ScenePage
from p2pfleet.records.commitments import Figure
from p2pfleet.ui.screen.block_text import working_lines
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView

_BELOW = 7  # lines that are not the grid's
_WORDS = 76  # columns that the large digits need, with their labels
_LARGE = 120, 36  # from this size, the numbers that matter are drawn in large digits
_MOST_BUTTONS = 4


class CheatScreen(PageScreen[ScenePage]):
    AUTO_FOCUS = ""
    MOUSE = "Drag a ship to move it. Click it again, or right-click it, to turn it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(0, -1)", "move", key_display="←↑↓→", tooltip="move the ship"),
        Binding("right", "move(0, 1)", show=False),
        Binding("up", "move(-1, 0)", show=False),
        Binding("down", "move(1, 0)", show=False),
        Binding("tab", "pick", "ship", tooltip="take the other ship", priority=True),
    ]

    def body(self) -> ComposeResult:
        yield TextLabel(id="answer")
        with Horizontal(id="scene"):
            yield Vertical(GridView(self.page.rules(), self.page.grid_title, "fleet"), id="stage")
            with Vertical(id="words"):
                yield TextLabel(id="sentences")
                yield TextLabel(id="working")
                for at in range(2):
                    yield Horizontal(TextLabel(), Digits(), id=f"number-{at}", classes="number")
                yield TextLabel(id="conclusion")
        yield TextLabel(id="footnote")
        with Horizontal(id="buttons"):
            for at in range(_MOST_BUTTONS):
                button = Button(compact=True, id=f"button-{at}", action=f"screen.button({at})")
                button.can_focus = False
                yield button

    def arrange_for(self, width: int, height: int) -> None:
        self.query_one(GridView).fit(max(width - _WORDS, width * 2 // 5), height - _BELOW)
        self.set_class(width >= _LARGE[0] and height >= _LARGE[1], "large")

    def draw(self) -> None:
        page, scene, headline = self.page, self.page.scene(), self.page.headline()
        self._put("answer", headline.text).set_classes(headline.tone)
        self.query_one(GridView).draw(page.picture())
        self._put("sentences", ("\n\n" if self.has_class("large") else " ").join(scene.sentences))
        working, figures = scene.working, scene.working.figures
        large = [one for one in figures if one.compared] or figures[-1:]
        large = large if self.has_class("large") else []
        *lines, conclusion = working_lines(working, self.palette, without=large)
        self._put("working", Text("\n").join(lines))
        self._put("conclusion", conclusion)
        for at in range(2):
            self._draw_number(at, large[at] if at < len(large) else None, working.holds)
        self._draw_footnote()
        commands = page.commands()
        for at, button in enumerate(self.query(Button)):
            button.display = at < len(commands)
            if button.display:
                button.label = label = Text(commands[at].label)
                button.styles.width = label.cell_len + 2
                button.set_class(commands[at].prominence is Prominence.MAIN, "main")
        self.refresh_bindings()

    def show_message(self, message: Line) -> None:
        self._draw_footnote()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("move", "pick") or self.page.draft is not None

    def action_button(self, at: int) -> None:
        self.press(self.page.commands()[at])

    def action_move(self, rows: int, columns: int) -> None:
        self.page.handle(lambda draft: draft.move(rows, columns))

    def action_pick(self) -> None:
        self.page.handle(lambda draft: draft.select(draft.selected + 1))

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        self.page.handle(lambda draft: draft.press(event.square, event.secondary))

    def on_grid_view_dragged(self, event: GridView.Dragged) -> None:
        self.page.handle(lambda draft: draft.drag(event.square))

    def on_grid_view_released(self) -> None:
        self.page.handle(lambda draft: draft.release())

    def _draw_number(self, at: int, figure: Figure | None, holds: bool | None) -> None:
        row = self.query_one(f"#number-{at}")
        row.display = figure is not None
        if figure:
            row.query_one(TextLabel).put(figure.label)
            row.query_one(Digits).update(figure.start.removesuffix("…").upper())
            row.set_class(holds is True, "good").set_class(holds is False, "bad")

    def _draw_footnote(self) -> None:
        self._put("footnote", self.palette.paint(self.page.message or Line(self.page.footnote())))

    def _put(self, id: str, text: Text | str) -> TextLabel:
        (label := self.query_one(f"#{id}", TextLabel)).put(text)
        return label
