"""The result: who won, both fleets, and what the audit found of each player."""

from typing import ClassVar

from rich.cells import chop_cells
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from p2pfleet.play.controls import Wish
from p2pfleet.play.events import Contact
from p2pfleet.present.findings import standing
from p2pfleet.present.narration import decided_text, rematch_text, score_text, status_text
from p2pfleet.ui.screen.pictures import audited_picture
from p2pfleet.ui.screen.screens.replay import ReplayScreen
from p2pfleet.ui.screen.screens.table import TableScreen, key
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet.ui.screen.widgets.sea import Sea, fit_seas
from p2pfleet_protocol.fairplay.verdict import Audit, Status, Verdict
from p2pfleet_protocol.game.names import printable

_BELOW = 11  # lines that are not the grids'
_SIGNS = {
    Status.HONEST: ("✓", "good"),
    Status.CHEATED: ("✖", "bad"),
    Status.UNREVEALED: ("…", "muted"),
}


class ResultScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r,R", "rematch", "rematch", tooltip="offer or accept a rematch; the loser starts"),
        key("v,V", "replay", "replay", tooltip="step through the match, with a review"),
        key("left", "pan(0, -3)", show=False, key_display="←↑↓→", tooltip="scroll large grids"),
        key("right", "pan(0, 3)", show=False),
        key("up", "pan(-3, 0)", show=False),
        key("down", "pan(3, 0)", show=False),
    ]

    @property
    def audit(self) -> Audit:
        return self.table.audit

    def body(self) -> ComposeResult:
        yield Words(id="headline")
        with Horizontal(id="seas"):
            for side, title in (
                ("theirs", f"{self.table.opponent}'s fleet"),
                ("ours", "Your fleet"),
            ):
                yield Sea(self.rules, title, side)
        yield Words(id="audit", classes="below")
        yield MatchLog(self.live.log)
        with Horizontal(id="prompt-row"):
            yield Words(id="prompt")
            for label in ("Rematch", "Replay"):
                action = label.lower()
                yield (button := Button(label, compact=True, id=action, action=f"screen.{action}"))
                button.can_focus = False

    def arrange_for(self, width: int, height: int) -> None:
        fit_seas(self, width, height - _BELOW)

    def draw(self) -> None:
        super().draw()
        audit, table = self.audit, self.table
        theirs = audited_picture(audit, table.seat.other)
        self.query_one("#theirs", Sea).draw(theirs, follow=min(theirs.wrong, default=None))
        self.query_one("#ours", Sea).draw(audited_picture(audit, table.seat, fleet=table.fleet))
        self.query_one("#headline", Words).put(self._headline(audit))
        self.query_one("#audit", Words).put(self._audit(audit))
        self.query_one("#prompt", Words).put(self.brief(self._prompt(audit)))
        gone = self.live.status.contact is Contact.LEFT
        self.query_one("#rematch").disabled = gone or audit.verdict is not Verdict.FAIR

    def _headline(self, audit: Audit) -> Text:
        table, palette = self.table, self.palette
        if audit.winner is None:
            return Text(decided_text(table), "bold")
        won = audit.winner is table.seat
        title = "You win" if won else f"{table.opponent} wins"
        how = "by forfeit" if audit.violations else f"on turn {len(audit.turns)}"
        if table.audit.resigned and not audit.violations:
            how = "by resignation"
        return Text(f"{title} {how}", f"bold {palette.good if won else palette.bad}")

    def _audit(self, audit: Audit) -> Text:
        table, lines = self.table, []
        for seat in (table.seat.other, table.seat):
            sign, ink = _SIGNS[audit.status(seat)]
            name = "You" if seat is table.seat else table.opponent
            finding = standing(audit, seat)
            if audit.status(seat) is Status.CHEATED:
                finding = f"cheated. {audit.violations[0].message}"
            elif audit.violations and audit.status(seat) is Status.UNREVEALED:
                finding = "need not reveal, having caught a cheat"
            lines.append(
                Text.assemble((f"{sign} {name}: ", f"bold {getattr(self.palette, ink)}"), finding)
            )
        styles = self.query_one("#audit").styles
        width = self.app.size.width - styles.gutter.width - styles.margin.width
        record = chop_cells(printable(f"Record: {table.record}"), max(width, 20))
        return Text("\n").join([*lines, Text("\n".join(record), self.palette.muted)])

    def _prompt(self, audit: Audit) -> Text:
        table, live = self.table, self.live
        if live.status.contact is not Contact.CONNECTED:
            news = status_text(table, live.status)
        elif audit.waiting_for:
            news = f"Waiting for {table.opponent} to reveal."
        else:
            news = rematch_text(table, live.wishes)
        return Text.assemble(
            f"Series {score_text(table)}   ", (news, f"bold {self.palette.accent}")
        )

    def action_rematch(self) -> None:
        self.live.controls.send(Wish.REMATCH)

    def action_replay(self) -> None:
        self.app.push_screen(ReplayScreen(self.audit))

    def action_pan(self, rows: int, columns: int) -> None:
        for sea in self.query(Sea):
            sea.pan(rows, columns)
