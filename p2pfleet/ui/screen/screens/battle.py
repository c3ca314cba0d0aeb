"""The battle: both grids, both fleets' state, the log, and the next shot."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from p2pfleet.model import narration
from p2pfleet.model.aim import Aim
from p2pfleet.model.grids import Picture
from p2pfleet.model.interactive import InteractiveMatch, Stage
from p2pfleet.model.match import Action
from p2pfleet.ui.screen.screens.match import MatchScreen, key
from p2pfleet.ui.screen.widgets.animation import landing, toss
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet.ui.screen.widgets.ledger import ledger
from p2pfleet.ui.screen.widgets.roster import fit_sides, roster
from p2pfleet_protocol.game.battle import Seat

_BARS, _LEAST_LOG, _LEDGER = 3, 2, 2  # lines
_MAX_PASTE = 200


class BattleScreen(MatchScreen):
    MOUSE = (
        "Or type a square, such as B7. Or click to aim, and again to fire.\n"
        "In a salvo a click marks or unmarks. A right click pencils a guess."
    )
    # Letters and digits name squares, so every command is another key.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "aim(0, -1)", "aim", key_display="←↑↓→"),
        key("right", "aim(0, 1)", show=False),
        key("up", "aim(-1, 0)", show=False),
        key("down", "aim(1, 0)", show=False),
        key("space", "mark", "mark", tooltip="mark or unmark a square of the salvo"),
        key("enter", "fire", "fire", tooltip="fire; out of turn, as soon as the turn comes"),
        key("backspace", "erase", show=False),
        key("plus,equals_sign", "pencil", "pencil", tooltip="pencil a guess: s ship, w water"),
        key("asterisk", "hint", "hint", tooltip="show or hide where ships are likeliest"),
        key("tab", "hide", "hide", tooltip="hide or show your own fleet"),
        key("ctrl+r", "resign", "resign", show=False, tooltip="resign"),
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

    def __init__(self, model: InteractiveMatch) -> None:
        super().__init__(model)
        self._counted = model.has(Action.GUESS)
        self._sides = {self.state.seat.other: "theirs", self.state.seat: "ours"}  # by whose grid
        self._shots = dict.fromkeys(Seat, Picture())
        self._landed = len(self.state.audit.turns)  # turns that need no animation
        self._tossed = bool(self._landed or self.state.audit.offer.first)
        self._roster_width = 0

    @property
    def aim(self) -> Aim:
        return self.model.aim

    @property
    def lingering(self) -> bool:
        """The match is decided, and its last shot is still being seen."""
        return self.model.stage is Stage.RESULT and any(
            grid.playing for grid in self.query(GridView)
        )

    def body(self) -> ComposeResult:
        with Horizontal(id="grids"):
            for seat, side in self._sides.items():
                with Vertical(classes="side"):
                    yield GridView(self.rules, self.model.grid_title(seat), side)
                    yield TextLabel(id=f"{side}-roster", classes="roster")
        if self._counted:
            yield TextLabel(id="ledger", classes="below")
        yield from self.log_row()
        yield from self.prompt_row("Fire", "Resign")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {
            "mark": self.aim.salvos,
            "pencil": self._counted,
            "hint": self.model.has(Action.HINT),
            "hide": self.model.has(Action.HIDE_FLEET),
        }
        return super().check_action(action, parameters) and offered.get(action, True)

    def arrange_for(self, width: int, height: int) -> None:
        known = self.state.knowledge(self.state.seat)
        height -= _BARS + _LEAST_LOG + _LEDGER * self._counted
        self._roster_width = fit_sides(self, known, width, height, self.palette)

    def draw(self) -> None:
        super().draw()
        state, model = self.state, self.model
        for seat, side in self._sides.items():
            fleet = model.visible_fleet(seat)
            self._shots[seat] = shots = model.shots(seat)
            grid, target = self._grid(seat), seat is not model.seat
            grid.set_title(self.model.grid_title(seat))
            grid.set_class(target and (model.our_turn or state.shared), "active")
            if not target:
                grid.draw(shots, follow=next(iter(shots.last), None))
            lines = roster(state.knowledge(seat.other), fleet, self._roster_width, self.palette)
            self.query_one(f"#{side}-roster", TextLabel).put(Text("\n").join(lines))
        self._draw_aim()
        self._play_animations()
        if model.hinted:
            self.refresh_bindings()  # the hint's key comes and goes with its player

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
            faces = (narration.short_name(self.state, seat) for seat in (first, first.other))
            self._grid(self.model.seat.other).play(toss(*faces))

    def on_grid_view_still(self) -> None:
        if self.model.stage is Stage.RESULT:
            self.model.changed()

    def _draw_aim(self) -> None:
        """All that a key press changes, which is much less than an event may."""
        aim, target = self.aim, self.model.seat.other
        picture = self.model.aiming(self._shots[target])
        self._grid(target).draw(picture, follow=aim.cursor)
        if self._counted:
            turns, doubted = self.state.audit.answers(target), aim.notepad.contradictions()
            width, current = 2 * self._roster_width, aim.turn_under_cursor
            book = ledger(self.rules, turns, width, self.palette, current, doubted)
            self.query_one("#ledger", TextLabel).put(book)
        self.prompt(self.model.battle_prompt())

    def on_paste(self, event: events.Paste) -> None:
        for character in event.text[:_MAX_PASTE]:
            self.take_character("," if character.isspace() else character)

    def _steer(self, move: Callable[[Aim], object]) -> None:
        if self.model.stage is Stage.RESULT:  # nothing is left to aim at, so on to the result
            for grid in self.query(GridView):
                grid.play(())
        else:
            self.model.apply_to_aim(move)
            self._draw_aim()

    def take_character(self, character: str) -> None:
        if self.chatting:
            return
        if character.isalnum():
            self._steer(partial(Aim.type, character=character))
        elif character in ",;" or (character == " " and not self.aim.salvos):
            self._steer(Aim.separate)

    def on_grid_view_pressed(self, event: GridView.Pressed) -> None:
        if event.grid is self._grid(self.model.seat.other):
            self._steer(partial(Aim.click, square=event.square, secondary=event.secondary))

    def action_aim(self, rows: int, columns: int) -> None:
        self._steer(partial(Aim.move, rows=rows, columns=columns))

    def action_mark(self) -> None:
        self._steer(Aim.space)

    def action_fire(self) -> None:
        self._steer(Aim.enter)

    def action_erase(self) -> None:
        self._steer(Aim.erase)

    def action_pencil(self) -> None:
        self._steer(Aim.guess)

    def action_chat(self, draft: str = "") -> None:
        """Words typed at the grid go into the chat."""
        words, self.aim.stray_text = self.aim.stray_text, ""
        super().action_chat(draft or words)
        self._draw_aim()

    def action_hint(self) -> None:
        self.model.toggle_hint()

    def action_hide(self) -> None:
        self.model.fleet_hidden = not self.model.fleet_hidden
        self.draw()

    def action_pan(self, rows: int, columns: int) -> None:
        self._grid(self.model.seat).pan(rows, columns)

    def action_resign(self) -> None:
        model = self.model
        if refusal := model.refusal(Action.RESIGN):
            self.notify(refusal, severity="warning", markup=False)
        else:
            self.confirm(model.resigning_question(), partial(model.resign, model.seat))

    def action_back(self) -> None:
        if not self.chatting and self.aim.clear():
            self._draw_aim()
        else:
            super().action_back()
