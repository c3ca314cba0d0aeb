"""The organiser's screen: the projector, with the code, the tournament's table and the rulings."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Digits, OptionList

from p2pfleet.model.organiser import OrganiserModel, Ruling
from p2pfleet.ui.screen.screens.lobby import elsewhere_text
from p2pfleet.ui.screen.screens.projector import ProjectorScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.table import tournament_table
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.state import Competitor, Pairing

_PAGE_EVERY = 8  # seconds for each part of a list that is too long for the screen
_LOG_LINES = 2


class _Pick(ModalScreen[int | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)")]

    def __init__(self, heading: str, labels: Sequence[str]) -> None:
        super().__init__()
        self._heading, self._labels = heading, labels

    def compose(self) -> ComposeResult:
        with Vertical():
            yield TextLabel(self._heading, classes="heading")
            yield OptionList(*map(Text, self._labels))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class OrganiserScreen(ProjectorScreen):
    HEADING = "tournament"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s,S", "start", "start", tooltip="begin with those who are here"),
        Binding("r,R", "rule", "rulings", tooltip="award, void or replay a match; remove a player"),
    ]

    def __init__(self, model: OrganiserModel) -> None:
        super().__init__(model)
        self.model = model

    @property
    def rules(self) -> Rules:
        return self.model.tournament.terms.rules if self.model.table else super().rules

    def body(self) -> ComposeResult:
        yield Digits(id="big-code")
        yield from super().body()
        yield TextLabel(id="latest")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        model = self.model
        allowed = {"start": model.in_lobby, "rule": model.may_rule}
        return allowed.get(action, bool(self._matches) or action not in ("choose", "enlarge"))

    def draw(self) -> None:
        super().draw()
        model, palette = self.model, self.palette
        digits, code = self.query_one(Digits), model.lobby.digits if model.lobby else ""
        digits.display = bool(code)
        if code:
            digits.update(code)
        latest = map(palette.paint, list(model.log)[-_LOG_LINES:])
        self.query_one("#latest", TextLabel).put(Text("\n").join(latest))
        if table := model.table:
            badge = palette.paint(model.code_badge)
            self.query_one(TopBar).put(f"{table.title} · {table.stage}", badge)
        self.refresh_bindings()

    def _room(self) -> int:
        return super()._room() - _LOG_LINES - 3 * self.model.in_lobby

    def _without_matches(self) -> Text:
        model, palette = self.model, self.palette
        if model.table is None:
            return Text()
        if champion := model.tournament.champion:
            lines = [
                Text("★ ★ ★", palette.accent),
                Text(),
                Text(champion.name, f"bold {palette.good}"),
            ]
            return Text("\n").join([*lines, Text("is the champion")])
        if lobby := model.lobby:
            command = Text(lobby.hosting.commands[0], f"bold {palette.primary}")
            elsewhere = Text(elsewhere_text(lobby.hosting), palette.muted)
            lines = [Text(lobby.instruction), command, *filter(None, [elsewhere]), Text()]
            lines += [Text(model.table.rules_text, palette.muted), Text()]
            return Text("\n").join([*lines, Text(f"{model.lobby_prompt} S starts it now.", "bold")])
        name, *pairings = model.round_lines
        shown = _page(list(map(Text, pairings)), self._room() - 2)
        return Text("\n").join([Text(name, f"bold {palette.primary}"), Text(), *shown])

    def _standings(self, width: int) -> Text:
        model, palette = self.model, self.palette
        if model.table is None:
            return Text()

        def style(player: Competitor) -> str:
            if player is model.tournament.champion:
                return f"bold {palette.good}"
            return f"italic {palette.muted}" if model.is_away(player) else ""

        heading, *rows = tournament_table(model.table, width, palette, style)
        lines = [heading, *_page(rows, self._room() - 1), Text()]
        if model.away:
            lines += [palette.paint(model.away), Text()]
        return Text("\n").join([*lines, Text(model.table.key, palette.muted)])

    def action_start(self) -> None:
        self._try(self.model.start)

    def action_rule(self) -> None:
        subjects = self.model.subjects()
        self._pick(
            "Rule on",
            {label: partial(self._rule_on, label, one) for label, one in subjects.items()},
        )

    def _rule_on(self, label: str, subject: Pairing | Competitor) -> None:
        rulings = self.model.rulings(subject)
        self._pick(label, {ruling.label: partial(self._confirm, ruling) for ruling in rulings})

    def _pick(self, heading: str, choices: dict[str, Callable[[], None]]) -> None:
        then = list(choices.values())
        self.app.push_screen(
            _Pick(heading, list(choices)), lambda at: None if at is None else then[at]()
        )

    def _confirm(self, ruling: Ruling) -> None:
        self.confirm(ruling.question, partial(self._try, ruling.carry_out))

    def _try(self, action: Callable[[], None]) -> None:
        try:
            action()
        except NotAllowed as refusal:
            self.notify(str(refusal), severity="warning", markup=False)

    def action_back(self) -> None:
        self.confirm(self.model.leaving_question(), super().action_back)


def _page(lines: list[Text], room: int) -> list[Text]:
    """Nobody stands at a projector, so a long list turns its own pages."""
    pages = max(ceil(len(lines) / room), 1)
    first = int(asyncio.get_running_loop().time() // _PAGE_EVERY) % pages * room
    return lines[first : first + room]
