"""Joining: a live list of games or a typed address, then the code."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, OptionList

from p2pfleet.failure import Failure
from p2pfleet.model.joining import Focus, JoinModel, ListedGame
from p2pfleet.net.addresses import address_text
from p2pfleet.start.plans import JoinPlan
from p2pfleet.ui.screen.screens.form import FieldsScreen, ListInForm, TextField, field_rows, row
from p2pfleet.ui.screen.widgets.bars import TextLabel


class JoinScreen(FieldsScreen):
    HEADING = "join a game"
    AUTO_FOCUS = "ListInForm"
    MOUSE = "Click a game to join it."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "join", "join")]

    def __init__(self, given: JoinPlan | None = None) -> None:
        super().__init__()
        self._given = given
        self._listed: list[ListedGame] = []

    def body(self) -> ComposeResult:
        app = self.fleet_app
        self.model = model = JoinModel(app.profile, self._given, self._changed, app.begin)
        with Vertical(id="middle"), Vertical(id="form"):
            yield from field_rows(model.name_form.fields)
            yield TextLabel("Games on this network", classes="heading")
            yield ListInForm()
            hint = "a name, an address, or the host's command"
            yield row("Or type", TextField(model.address, "address", hint))
            yield row("Code", TextField(model.plan.code or "", "code", "from the host's screen"))
            yield TextLabel(id="message")

    def on_mount(self) -> None:
        self._changed(None)
        self.run_worker(self.model.run())

    def _changed(self, asks: Focus | None) -> None:
        model, games = self.model, self.query_one(ListInForm)
        if model.games != self._listed:
            self._listed, highlighted = model.games, games.highlighted
            games.set_options(map(_game_text, model.games))
            games.highlighted = (highlighted or 0) if model.games else None
        self.query_one("#code-row").visible = model.needs_code
        self.tell(model.message)
        if asks is Focus.CODE:
            self.field("code").focus().select_all()
        elif asks is Focus.GAME:
            games.focus()
        elif asks is Focus.NAME:
            self.field("name").focus()

    def on_input_changed(self) -> None:
        for id in self.model.name_form.fields:
            self.model.name_form.put(id, self.field(id).value)

    def take_character(self, character: str) -> None:
        if character.isalnum():
            self.type_into("address")

    def take_failure(self, failure: Failure) -> bool:
        return self.model.take_failure(failure)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.model.choose(event.option_index)

    def action_join(self) -> None:
        match self.focused:
            case Input(id="code", value=text):
                self.model.enter_code(text)
            case Input(id="address", value=text):
                self.model.enter_address(text)
            case _:
                self.focus_next()


def _game_text(listed: ListedGame) -> Text:
    name = Text(f" {listed.game.listing.name}", "bold")
    name.truncate(17, overflow="ellipsis", pad=True)
    if listed.obstacle:
        name.append(f" {listed.obstacle}")
        name.stylize("dim not bold")
        return name
    return name.append(f" {', '.join(listed.facts):<33} {address_text(listed.game.addresses[0])}")
