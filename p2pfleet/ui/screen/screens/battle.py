"""The battle: both grids, both fleets' state, the log, and the next shot."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button

from p2pfleet.analysis.hints import open_chances
from p2pfleet.background import in_background
from p2pfleet.play.controls import Wish
from p2pfleet.play.events import Contact
from p2pfleet.present.narration import status_text
from p2pfleet.ui.screen.live import Live
from p2pfleet.ui.screen.pictures import aiming_picture, shots_picture
from p2pfleet.ui.screen.screens.question import Question
from p2pfleet.ui.screen.screens.table import TableScreen, key
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet.ui.screen.widgets.roster import MAX_LINES, ledger, roster
from p2pfleet.ui.screen.widgets.sea import Sea, fit_seas
from p2pfleet.ui.screen.widgets.tiles import Picture
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square, square_name, square_names

_BARS, _LEAST_LOG, _LEDGER = 3, 3, 2  # lines
_LEAST_ROSTER = 37  # columns
_MAX_PASTE = 200


class BattleScreen(TableScreen):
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
        key("plus,equals_sign", "pencil", "pencil", tooltip="pencil a guess: x ship, o water"),
        key("asterisk", "hint", "hint", tooltip="show each square's chance, in percent"),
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

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.aim = live.aim
        self._counted = self.rules.answers is Answers.COUNT
        self._shots = Picture()
        self._roster_width = 0
        self._hinting = False
        self._odds: tuple[int, dict[Square, float] | None] = (-1, None)  # after that many salvos

    def body(self) -> ComposeResult:
        titles = {"theirs": f"{self.table.opponent}'s waters", "ours": "Your fleet"}
        with Horizontal(id="seas"):
            for side, title in titles.items():
                with Vertical(classes="side"):
                    yield Sea(self.rules, title, side)
                    yield Words(id=f"{side}-roster", classes="roster")
        if self._counted:
            yield Words(id="ledger", classes="below")
        yield MatchLog(self.live.log)
        with Horizontal(id="prompt-row"):
            yield Words(id="prompt")
            for label in ("Fire", "Resign"):
                action = label.lower()
                yield (button := Button(label, compact=True, id=action, action=f"screen.{action}"))
                button.can_focus = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {
            "mark": self.aim.salvos,
            "pencil": self._counted,
            "hint": self.table.against_computer,
        }
        return super().check_action(action, parameters) and offered.get(action, True)

    def arrange_for(self, width: int, height: int) -> None:
        known = self.table.knowledge(self.table.seat)
        for lines in range(1, MAX_LINES + 1):  # the rosters take as few lines as they can
            below = _BARS + lines + _LEAST_LOG + _LEDGER * self._counted
            taken = fit_seas(self, width, height - below)
            self._roster_width = max(taken, _LEAST_ROSTER)
            if len(roster(known, None, self._roster_width, self.palette)) <= lines:
                break
        for side in self.query(".side"):
            side.styles.width = self._roster_width + 1
            side.query_one(".roster").styles.height = lines

    def draw(self) -> None:
        super().draw()
        table, hidden = self.table, self.live.fleet_hidden
        fired, taken = table.knowledge(table.seat), table.knowledge(table.seat.other)
        own = None if hidden else self.live.placed
        self._shots, ours = shots_picture(fired, None), shots_picture(taken, own)
        sea = self.query_one("#ours", Sea)
        sea.draw(ours, follow=taken.history[-1][0][0] if taken.history else None)
        sea.entitle("Your fleet (hidden)" if hidden else "Your fleet")
        for side, known, fleet in (("theirs", fired, None), ("ours", taken, own)):
            lines = roster(known, fleet, self._roster_width, self.palette)
            self.query_one(f"#{side}-roster", Words).put(Text("\n").join(lines))
        self.query_one("#theirs").set_class(self.live.our_turn, "active")
        if self._hinting and self._odds[0] != len(fired.history):
            self._odds = len(fired.history), None
            self.run_worker(self._find_odds(), exclusive=True)
        self._draw_aim()

    def _draw_aim(self) -> None:
        """All that a key press changes, which is much less than an event may."""
        self.live.fire_if_confirmed()
        aim, fired = self.aim, self.table.knowledge(self.table.seat)
        picture = aiming_picture(
            self._shots, self.table, aim, self._odds[1] if self._hinting else None
        )
        self.query_one("#theirs", Sea).draw(picture, follow=aim.cursor)
        if self._counted:
            book = ledger(fired, 2 * self._roster_width, fired.shot.get(aim.cursor), self.palette)
            self.query_one("#ledger", Words).put(book)
        self.query_one("#prompt", Words).put(self.brief(self._prompt()))

    def _prompt(self) -> Text:
        aim, table, palette, status = self.aim, self.table, self.palette, self.live.status
        target = f"{aim.typed}▏" if aim.typed else square_name(aim.cursor)
        if aim.salvos:
            target += f"   {len(aim.marks)} of {aim.allowance} marked"
            target += ": Enter fires" if len(aim.marks) == aim.allowance else ""
        if aim.problem:
            return Text(aim.problem, f"bold {palette.bad}")
        if table.resigning:
            return Text("You resign as soon as it is your move.", palette.accent)
        if self.live.our_turn:
            return Text(f"Your turn ▸ {target}", f"bold {palette.accent}")
        if aim.confirmed:
            return Text(
                f"Next you fire at {square_names(aim.confirmed)}. Esc cancels.", palette.accent
            )
        if status.contact is not Contact.CONNECTED:
            return Text(status_text(table, status), palette.accent)
        waiting = {Phase.SHOT: f"{table.opponent}'s turn", Phase.ANSWER: "Waiting for the answer"}
        text = waiting.get(table.audit.phase, f"Waiting for {table.opponent} to place their ships")
        return Text(f"{text} ▹ {target}", palette.muted)

    async def _find_odds(self) -> None:
        known = self.table.battle.after(len(self.table.battle.turns)).knowledge[self.table.seat]
        self._odds = len(known.history), await in_background(lambda: open_chances(known))
        self._draw_aim()

    def on_paste(self, event: events.Paste) -> None:
        for character in event.text[:_MAX_PASTE]:
            self.take_character("," if character.isspace() else character)

    def take_character(self, character: str) -> None:
        if self.chatting:
            return
        if character.isalnum():
            self.aim.type(character)
        elif character in ",;":
            self.aim.separate()
        else:
            return
        self._draw_aim()

    def on_sea_pressed(self, event: Sea.Pressed) -> None:
        if event.sea.id != "theirs":
            return
        again = event.square == self.aim.cursor
        self.aim.point(event.square)
        if event.secondary:
            self.aim.guess()
        elif self.aim.salvos:
            self.aim.toggle()
        elif again:
            self.aim.enter()
        self._draw_aim()

    def action_aim(self, rows: int, columns: int) -> None:
        self.aim.point(Square(self.aim.cursor.row + rows, self.aim.cursor.column + columns))
        self._draw_aim()

    def action_mark(self) -> None:
        self.aim.space()
        self._draw_aim()

    def action_fire(self) -> None:
        self.aim.enter()
        self._draw_aim()

    def action_erase(self) -> None:
        self.aim.erase()
        self._draw_aim()

    def action_pencil(self) -> None:
        self.aim.guess()
        self._draw_aim()

    def action_hint(self) -> None:
        self._hinting = not self._hinting
        self.draw()

    def action_hide(self) -> None:
        self.live.fleet_hidden = not self.live.fleet_hidden
        self.draw()

    def action_pan(self, rows: int, columns: int) -> None:
        self.query_one("#ours", Sea).pan(rows, columns)

    def action_resign(self) -> None:
        later = "" if self.live.our_turn else " It takes effect once they have moved."
        question = Question(
            "Resign?", f"{self.table.opponent} wins, and both fleets are revealed.{later}"
        )
        self.app.push_screen(
            question, lambda yes: self.live.controls.send(Wish.RESIGN) if yes else None
        )

    def action_back(self) -> None:
        if not self.chatting and self.aim.clear():
            self._draw_aim()
        else:
            super().action_back()
