"""Placing the fleet: the grid, the list of ships, and the terms of the match."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.grids import GLYPHS, LIE, Mark
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.match.narration import terms_text
from p2pfleet.model.pages.placing import PlacingPage
from p2pfleet.ui.screen.screens.match import MatchScreen, key
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView, line_up
from p2pfleet_protocol.game.fleet import direction_of
from p2pfleet_protocol.game.squares import square_name

_PANEL_WIDTH, _BELOW = 42, 10
_LISTED = 10


class PlacingScreen(MatchScreen[PlacingPage]):
    BUTTONS = ("ready",)
    MOUSE = "Drag a ship to move it. Click it again, or right-click it, to turn it."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "move(0, -1)", "move", key_display="←↑↓→", tooltip="move the ship"),
        key("right", "move(0, 1)", show=False),
        key("up", "move(-1, 0)", show=False),
        key("down", "move(1, 0)", show=False),
        key("tab", "pick(1)", "ship", tooltip="take the next ship"),
        key("shift+tab", "pick(-1)", show=False),
    ]

    @property
    def draft(self) -> Draft:
        return self.page.draft

    def commands(self) -> list[Command]:
        """Keep Ready out of the full bar. It has a button, and the prompt names its key."""
        return [
            replace(one, prominence=Prominence.RARE) if one.id in self.BUTTONS else one
            for one in super().commands()
        ]

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            yield GridView(self.rules, self.match.keyboard.placing_title(), "ours")
            with Vertical(id="panel"):
                yield TextLabel(id="ships")
                yield TextLabel(id="opponent")
                yield TextLabel(terms_text(self.state), id="offered")
        yield TextLabel(self.page.terms(), id="terms", classes="below")
        yield from self.log_row()
        yield from self.prompt_row()

    def arrange_for(self, width: int, height: int) -> None:
        taken = self.query_one(GridView).fit(width - _PANEL_WIDTH, height - _BELOW)
        line_up(self, width, taken + _PANEL_WIDTH)

    def draw(self) -> None:
        super().draw()
        if self.page.covered:
            self.query_one("#grids").visible = False  # at once, even beneath a help or a question
            return
        draft, faults = self.draft, self.draft.faults()
        middle = draft.held[len(draft.held) // 2]
        self.query_one(GridView).draw(self.page.picture(), follow=middle)
        self.query_one("#ships", TextLabel).put(self._ship_list(faults))
        self.query_one("#opponent", TextLabel).put(self.palette.paint(self.page.opponent_line()))
        self.prompt(self.page.prompt_line())

    def _ship_list(self, faults: dict[int, str]) -> Text:
        draft, lines = self.draft, []
        first = max(draft.selected + 1 - _LISTED, 0)
        for at, ship in list(enumerate(self.rules.ships))[first : first + _LISTED]:
            berth, held = draft.fleet.berths[at], at == draft.selected
            name = Text(ship.name)
            name.truncate(14, overflow="ellipsis", pad=True)
            hull = GLYPHS[Mark.SHIP] * ship.length if ship.length <= 6 else f"{ship.length} long"
            where = f"{square_name(berth[0]):>3} {direction_of(berth) if berth[1:] else ''}"
            sign = "▸" if held else LIE if at in faults else " "
            ink = self.palette.bad if at in faults else self.palette.accent if held else ""
            lines.append(Text.assemble(f"{sign} ", name, f" {hull:<8}{where}", style=ink))
        return Text("\n").join(lines)

    def action_move(self, rows: int, columns: int) -> None:
        self.draft.move(rows, columns)
        self.draw()

    def action_pick(self, step: int) -> None:
        self.draft.select(self.draft.selected + step)
        self.draw()

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        self.draft.press(event.square, event.secondary)
        self.draw()

    def on_grid_view_dragged(self, event: GridView.Dragged) -> None:
        self.draft.drag(event.square)
        self.draw()

    def on_grid_view_released(self) -> None:
        self.draft.release()
        self.draw()
