"""The details behind a match's one mark of fairness: the keys, the record and every proof."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from p2pfleet.model.narration import PROVED, proof_sections, proved_answers
from p2pfleet.play.events import SeatState
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel
from p2pfleet_protocol.game.rules import Rules


class FairnessScreen(FleetScreen):
    HEADING = "what is proved"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,number_sign", "back", "close", key_display="esc"),
    ]

    def __init__(self, state: SeatState) -> None:
        super().__init__()
        self._state = state

    @property
    def rules(self) -> Rules:
        return self._state.rules

    def body(self) -> ComposeResult:
        sections = {
            heading: Text("\n".join(lines))
            for heading, lines in proof_sections(self._state).items()
        }
        sections["Answers"] = Text("\n").join(
            Text.assemble((f"{how:<11}", self.palette.good if how == PROVED else ""), answer)
            for how, answer in proved_answers(self._state.audit)
        )
        with VerticalScroll(id="details"):
            for heading, text in sections.items():
                if text:
                    yield TextLabel(heading, classes="heading")
                    yield TextLabel(text)
