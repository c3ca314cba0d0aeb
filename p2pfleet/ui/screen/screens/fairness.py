"""The details behind a match's one mark of fairness: the keys, the record and every proof."""

from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from p2pfleet.model.narration import proof_text
from p2pfleet.records.findings import checks, honesty_text
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.wording import turn_sentence
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules


class FairnessScreen(FleetScreen):
    HEADING = "what is proved"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,number_sign", "back", "close", key_display="esc"),
    ]

    def __init__(self, audit: Audit, record: Path | None) -> None:
        super().__init__()
        self._audit, self._record = audit, record

    @property
    def rules(self) -> Rules:
        return self._audit.rules

    def body(self) -> ComposeResult:
        audit, palette = self._audit, self.palette
        keys = (f"{audit.name_and_seat(s)}: {fingerprint(audit.players[s].key)}" for s in Seat)
        found = [proof_text(audit)] if audit.battle and not audit.over else []
        if audit.over:
            found += (f"{audit.name(seat)}: {honesty_text(audit, seat)}." for seat in Seat)
        answers = Text("\n").join(
            Text.assemble(
                ("✓ proved   ", palette.good) if audit.proved(turn) else "… at reveal",
                f"{turn.number:>4} {turn_sentence(audit.rules, turn, audit.name(turn.by))}",
            )
            for turn in reversed(audit.turns)
        )
        sections: dict[str, Text | str] = {
            "Checked": "\n".join([*found, *checks(audit)]),
            "Keys": "\n".join(keys),
            "Record": printable(str(self._record or "")),
            "Answers": answers,
        }
        with VerticalScroll(id="details"):
            for heading, text in sections.items():
                if text:
                    yield Words(heading, classes="heading")
                    yield Words(text)
