"""Joining: a live list of games or a typed address, then the code."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, OptionList

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import address_text, parse_address
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import FoundGame
from p2pfleet.start.codes import parse_code
from p2pfleet.start.joining import BY_ADDRESS, SETTLE, CodeWanted
from p2pfleet.start.plans import JoinPlan
from p2pfleet.ui.screen.screens.form import Field, FormScreen, row
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.errors import GameError

_LOOKING = "Looking for games on this network…"
_ADVISE_AFTER = 3.0  # seconds


class _Games(OptionList):
    """The arrows run on past either end, into the rest of the form."""

    def action_cursor_down(self) -> None:
        if self.highlighted in (None, self.option_count - 1):
            self.screen.focus_next()
        else:
            super().action_cursor_down()

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()


class JoinScreen(FormScreen):
    HEADING = "join a game"
    AUTO_FOCUS = "_Games"
    MOUSE = "Click a game to join it."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "join", "join")]

    def __init__(self, given: JoinPlan | None = None) -> None:
        super().__init__()
        self._given = given  # by the command line, and not yet corrected by the player
        self._plan = given or JoinPlan()
        self._games: list[FoundGame] = []

    def body(self) -> ComposeResult:
        addresses = self._plan.addresses
        address = address_text(addresses[0]) if addresses else self.game.settings.address
        with Vertical(id="middle"), Vertical(id="form"):
            yield row("Your name", Field(self.game.player_name, "name"))
            yield Words("Games on this network", classes="heading")
            yield _Games()
            yield row("Or an address", Field(address, "address", "such as 192.168.1.20"))
            yield row("Code", Field(self._plan.code or "", "code", "from the host's screen"))
            yield Words(_LOOKING, id="message")

    def on_mount(self) -> None:
        self.query_one("#code-row").visible = False
        if self._plan.addresses:
            self._connect()
        else:
            self.run_worker(self._browse())
            self.set_timer(_ADVISE_AFTER, self._advise)

    async def _browse(self) -> None:
        try:
            await Lan(self.game.options.bind).browse(self._list)
        except OSError:
            self._advise()

    def _advise(self) -> None:
        if not self._games and not self._plan.addresses:
            self.tell(f"No game found yet. {BY_ADDRESS}")

    def _list(self, games: list[FoundGame]) -> None:
        widget = self.query_one(_Games)
        was = None if widget.highlighted is None else self._games[widget.highlighted].id
        if self._given and games and not self._games:
            self.set_timer(SETTLE, self._take_the_only_game)
        self._games = games
        widget.set_options(map(_game_text, games))
        if games:
            widget.highlighted = next((at for at, game in enumerate(games) if game.id == was), 0)
        if not self._plan.addresses:
            self.tell("Choose a game." if games else _LOOKING)

    def _take_the_only_game(self) -> None:
        if len(self._games) == 1 and not self._plan.addresses:
            self._choose(self._games[0])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._games[event.option_index])

    def _choose(self, game: FoundGame) -> None:
        code = self._given.code if self._given else None
        self._plan, self._given = JoinPlan(game.addresses, code), None
        if game.listing.needs_code and not code:
            self._ask_code(f"Type the code on {game.listing.name}'s screen.")
        else:
            self._connect()

    def on_input_submitted(self) -> None:
        self.action_join()

    def action_join(self) -> None:
        self._given = None
        try:
            match self.focused:
                case Input(id="code", value=code):
                    self._plan = JoinPlan(self._plan.addresses, parse_code(code))
                    self._connect()
                case Input(id="address", value=address):
                    self._plan = JoinPlan((parse_address(address),))
                    self.game.remember(address=address_text(self._plan.addresses[0]))
                    self._connect()
                case _:
                    self.focus_next()
        except GameError as error:
            self.tell(str(error), problem=True)

    def _connect(self) -> None:
        if self.game.sitting is None and self.keep_name():
            self.tell("Connecting to {}, UDP port {}…".format(*self._plan.addresses[0]))
            self.game.begin(self._plan)

    def _ask_code(self, why: str, wrong: bool = False) -> None:
        self.query_one("#code-row").visible = True
        self.tell(why, problem=wrong)
        self.field("code").focus().select_all()

    def take_failure(self, failure: Failure) -> bool:
        if isinstance(failure, CodeWanted):
            self._ask_code(f"{failure.sentence} Type the one on the host's screen.", failure.wrong)
        elif self._given:
            return False
        else:
            self.tell(str(failure), problem=True)
        return True


def _game_text(game: FoundGame) -> Text:
    listing, name = game.listing, Text(f" {game.listing.name}", "bold")
    name.truncate(22, overflow="ellipsis", pad=True)
    entry = "code" if listing.needs_code else "open"
    rest = f" {listing.rules:<15} {entry}  {address_text(game.addresses[0])}"
    return Text.assemble(name, rest, no_wrap=True, overflow="ellipsis")
