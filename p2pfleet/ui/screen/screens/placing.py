"""Placing the fleet. It starts out random and legal, so Enter is enough."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button

from p2pfleet.model.aim import Aim
from p2pfleet.model.grids import GLYPHS, LIE, Mark, Picture
from p2pfleet.model.match import MatchModel, Stage
from p2pfleet.model.narration import progress_text, starter_text, terms_text
from p2pfleet.ui.screen.screens.match import MatchScreen, key
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.ui.screen.widgets.grid import GridView, line_up
from p2pfleet.wording import ADVICE, play_sentences
from p2pfleet_protocol.game.fleet import direction_of
from p2pfleet_protocol.game.squares import square_name

_PANEL_WIDTH, _BELOW = 42, 10
_LISTED = 10


class PlacingScreen(MatchScreen):
    MOUSE = "Drag a ship to move it. Click it again, or right-click it, to turn it."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "move(0, -1)", "move", key_display="←↑↓→", tooltip="move the ship"),
        key("right", "move(0, 1)", show=False),
        key("up", "move(-1, 0)", show=False),
        key("down", "move(1, 0)", show=False),
        key("tab", "pick(1)", "ship", tooltip="take the next ship"),
        key("shift+tab", "pick(-1)", show=False),
        key("space,r,R", "turn", "turn", tooltip="turn the ship"),
        key("s,S", "shuffle", "shuffle", tooltip="a new random fleet"),
        key("enter", "ready", show=False, tooltip="play with this fleet"),
    ]

    def __init__(self, model: MatchModel) -> None:
        super().__init__(model)
        self.draft = model.draft
        self._grip: int | None = None  # which of the held ship's squares the mouse has
        self._turn_on_release = False

    def body(self) -> ComposeResult:
        placer = self.state.audit.name(self.model.seat)
        title = f"{placer}, place your fleet" if self.state.friend else "Place your fleet"
        with Horizontal(id="grids"):
            yield GridView(self.rules, title, "ours")
            with Vertical(id="panel"):
                yield Words(id="ships")
                yield Words(id="opponent")
                yield Words(terms_text(self.state), id="offered")
        terms = play_sentences(self.rules)
        if not self.state.audit.offer.first:  # an agreed starter is in the log
            terms.append(starter_text(self.state))
        yield Words(f"{' '.join(terms)}\n{ADVICE[0]}", id="terms", classes="below")
        yield from self.log_row()
        yield from self.prompt_row("Ready")

    def arrange_for(self, width: int, height: int) -> None:
        taken = self.query_one(GridView).fit(width - _PANEL_WIDTH, height - _BELOW)
        line_up(self, width, taken + _PANEL_WIDTH)

    def draw(self) -> None:
        super().draw()
        if self.state.friend and self.model.stage is not Stage.PLACING:
            self.query_one("#grids").visible = False  # at once, even beneath a help or a question
            return
        draft, palette, faults = self.draft, self.palette, self.draft.faults()
        ships = draft.fleet.ship_at | dict.fromkeys(draft.held, draft.selected)
        culprit = draft.selected if draft.selected in faults else next(iter(faults), None)
        picture = Picture(
            chart=dict.fromkeys(ships, Mark.SHIP),
            ships=ships,
            labels=dict.fromkeys(draft.held, "◆"),
            fleet_shown=True,
            selected=draft.held,
            wrong=() if culprit is None else draft.fleet.berths[culprit],
        )
        self.query_one(GridView).draw(picture, follow=draft.held[len(draft.held) // 2])
        self.query_one("#ships", Words).put(self._ship_list(faults))
        self.query_one("#opponent", Words).put(self._opponent())
        self.prompt(
            Text("Arrange your ships, or press Enter to play as they lie.", palette.accent)
            if culprit is None
            else Text(faults[culprit], f"bold {palette.bad}")
        )
        self.query_one(Button).disabled = bool(faults)

    def _opponent(self) -> Text:
        state, palette = self.state, self.palette
        if state.friend:
            return Text()
        if self.model.working:
            return Text(progress_text(state, self.model.working), palette.muted)
        if state.opponent_ready:
            return Text(f"✓ {state.opponent} is ready", palette.good)
        return Text(f"… {state.opponent} is placing", palette.muted)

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

    def action_turn(self) -> None:
        self.draft.turn()
        self.draw()

    def action_shuffle(self) -> None:
        self.draft.shuffle()
        self.draw()

    def action_ready(self) -> None:
        if self.model.placed:  # a second Enter, before the battle is on the screen
            self.model.steer(Aim.enter)
        elif self.model.stage is Stage.PLACING and not self.draft.faults():
            self.model.set_fleet(self.draft.fleet)

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        draft, square = self.draft, event.square
        self._turn_on_release = event.secondary or square in draft.held
        if square not in draft.held and square in draft.fleet.ship_at:
            draft.select(draft.fleet.ship_at[square])
        elif square not in draft.held and not event.secondary:
            draft.move(square.row - draft.held[0].row, square.column - draft.held[0].column)
        self._grip = draft.held.index(square) if square in draft.held else None
        self.draw()

    def on_grid_view_dragged(self, event: GridView.Dragged) -> None:
        if self._grip is not None and (gripped := self.draft.held[self._grip]) != event.square:
            self._turn_on_release = False
            self.action_move(event.square.row - gripped.row, event.square.column - gripped.column)

    def on_grid_view_released(self) -> None:
        if self._turn_on_release:
            self.draft.turn(self._grip)
            self.draw()
        self._grip, self._turn_on_release = None, False
