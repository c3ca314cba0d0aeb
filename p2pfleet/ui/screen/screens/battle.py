"""The battle: both grids, both fleets' state, the log, and the next shot."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button

from p2pfleet.model.grids import Picture
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.ui.screen.screens.match import MatchScreen, key, mouse_button
from p2pfleet.ui.screen.widgets.animation import landing, toss
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet.ui.screen.widgets.ledger import ledger
from p2pfleet.ui.screen.widgets.roster import fit_sides, roster
from p2pfleet_protocol.game.battle import Seat

_BARS, _LEAST_LOG, _LEDGER = 3, 2, 2  # lines
_MAX_PASTE = 200


class BattleScreen(MatchScreen[BattlePage]):
    BUTTONS = ("resign",)
    MOUSE = (
        "Or type a square, such as B7. Or click to aim, and again to fire.\n"
        "In a salvo a click marks or unmarks. A right click pencils a guess."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "aim(0, -1)", "aim", key_display="←↑↓→"),
        key("right", "aim(0, 1)", show=False),
        key("up", "aim(-1, 0)", show=False),
        key("down", "aim(1, 0)", show=False),
        key("space", "mark", "mark", tooltip="mark or unmark a square of the salvo"),
        key("enter", "fire", "fire", tooltip="fire; out of turn, as soon as the turn comes"),
        key("backspace", "erase", show=False),
        key(
            "shift+left",
            "pan(0, -3)",
            show=False,
            key_display="shift ←↑↓→",
            tooltip="scroll your own grid",
        ),
        key("shift+right", "pan(0, 3)", show=False),
        key("shift+up", "pan(-3, 0)", show=False),
        key("shift+down", "pan(3, 0)", show=False),
    ]

    def __init__(self, page: BattlePage) -> None:
        super().__init__(page)
        self._counted = page.has_notepad
        self._sides = {self.state.seat.other: "theirs", self.state.seat: "ours"}  # by whose grid
        self._shots = dict.fromkeys(Seat, Picture())
        self._landed = len(self.state.audit.turns)  # turns that need no animation
        self._tossed = bool(self._landed or self.state.audit.offer.first)
        self._roster_width = 0

    @property
    def aim(self) -> Aim:
        return self.page.aim

    @property
    def _shooter(self) -> Seat:
        return self.match.keyboard.seat

    @property
    def lingering(self) -> bool:
        """Whether the match is decided, and its last shot is still being seen to land."""
        just_decided = self.match.decided and self.page.sitting.match is self.match
        return just_decided and any(grid.playing for grid in self.query(GridView))

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat, side in self._sides.items():
                with Vertical(classes="side"):
                    yield GridView(self.rules, self.match.keyboard.grid_title(seat), side)
                    yield TextLabel(id=f"{side}-roster", classes="roster")
        if self._counted:
            yield TextLabel(id="ledger", classes="below")
        yield from self.log_row()
        yield from self.prompt_row()

    def buttons(self) -> list[Button]:
        return [mouse_button("Fire", "fire", "fire"), *super().buttons()]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return super().check_action(action, parameters) and (action != "mark" or self.aim.salvos)

    def arrange_for(self, width: int, height: int) -> None:
        known = self.state.knowledge(self.state.seat)
        height -= _BARS + _LEAST_LOG + _LEDGER * self._counted
        self._roster_width = fit_sides(self, known, width, height, self.palette)

    def draw(self) -> None:
        super().draw()
        state, page = self.state, self.page
        for seat, side in self._sides.items():
            fleet = page.visible_fleet(seat)
            self._shots[seat] = shots = page.shots(seat)
            grid, target = self._grid(seat), seat is not self._shooter
            grid.set_title(self.match.keyboard.grid_title(seat))
            grid.set_class(target and page.may_fire, "active")
            if not target:
                grid.draw(shots, follow=next(iter(shots.last), None))
            lines = roster(state.knowledge(seat.other), fleet, self._roster_width, self.palette)
            self.query_one(f"#{side}-roster", TextLabel).put(Text("\n").join(lines))
        self._draw_aim()
        self._play_animations()

    def _grid(self, seat: Seat) -> GridView:
        return self.query_one(f"#{self._sides[seat]}", GridView)

    def _play_animations(self) -> None:
        audit = self.state.audit
        news, self._landed = audit.turns[self._landed :], len(audit.turns)
        tossed, self._tossed = self._tossed, self._tossed or audit.battle is not None
        if not self.fleet_app.effects:
            return
        for seat in {turn.by.other for turn in news}:
            self._grid(seat).play(landing(self._shots[seat]))
        if audit.battle and not (tossed or news):
            first = audit.battle.first
            faces = (self.match.keyboard.short_name(seat) for seat in (first, first.other))
            self._grid(self._shooter.other).play(toss(*faces))

    def on_grid_view_still(self) -> None:
        if self.match.decided:
            self.page.stack.changed()

    def _draw_aim(self) -> None:
        """Draw all that a key press can change, which is much less than an event can."""
        aim, target = self.aim, self._shooter.other
        picture = self.page.with_aim(self._shots[target])
        self._grid(target).draw(picture, follow=aim.cursor)
        if self._counted:
            turns, doubted = self.state.audit.answers(target), aim.notepad.contradictions()
            width, current = 2 * self._roster_width, aim.turn_under_cursor
            book = ledger(self.rules, turns, width, self.palette, current, doubted)
            self.query_one("#ledger", TextLabel).put(book)
        self.prompt(self.page.prompt_line())

    def on_paste(self, event: events.Paste) -> None:
        for character in event.text[:_MAX_PASTE]:
            self.take_character("," if character.isspace() else character)

    def _steer(self, move: Callable[[Aim], object]) -> None:
        if self.match.decided:  # nothing is left to aim at, so on to the result
            for grid in self.query(GridView):
                grid.play(())
        else:
            self.page.steer(move)
            self._draw_aim()

    def take_character(self, character: str) -> None:
        if self.chatting:
            return
        if character.isalnum():
            self._steer(partial(Aim.type, character=character))
        elif character in ",;" or (character == " " and not self.aim.salvos):
            self._steer(Aim.separate)

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        if event.grid is self._grid(self._shooter.other):
            self._steer(partial(Aim.click, square=event.square, secondary=event.secondary))

    def action_aim(self, rows: int, columns: int) -> None:
        self._steer(partial(Aim.move, rows=rows, columns=columns))

    def action_mark(self) -> None:
        self._steer(Aim.space)

    def action_fire(self) -> None:
        self._steer(Aim.enter)

    def action_erase(self) -> None:
        self._steer(Aim.erase)

    def action_pan(self, rows: int, columns: int) -> None:
        self._grid(self._shooter).pan(rows, columns)

    def action_back(self) -> None:
        if not self.chatting and (self.match.decided or self.aim.clear()):
            self._steer(lambda _: None)
        else:
            super().action_back()
