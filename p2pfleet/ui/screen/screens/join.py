"""Joining: a live list of games or a typed address, then the code."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import address_text
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import MAX_GAMES, FoundGame
from p2pfleet.start import finding
from p2pfleet.start.invitations import parse_invitation, with_code
from p2pfleet.start.network_errors import CodeWanted, place
from p2pfleet.start.plans import JoinPlan
from p2pfleet.ui.screen.screens.form import Field, FormScreen, row
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.link.packets import VERSION

_LOOKING = "Looking for games on this network…"
_ADVISE_AFTER = 3.0  # seconds


class _Games(OptionList):
    """Rows never move: one that came under the cursor just before Enter would be joined."""

    DEFAULT_CSS = "_Games { text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "join")]

    def __init__(self) -> None:
        super().__init__()
        self.games: list[FoundGame | None] = []  # None where one has gone

    def put(self, waiting: list[FoundGame]) -> None:
        fresh, first = {game.id: game for game in waiting}, not self.games
        for at, old in enumerate(self.games):
            if old and (new := fresh.pop(old.id, None)) != old:
                self.games[at] = new
                self.replace_option_prompt_at_index(at, _game_text(new or old, gone=not new))
        if not waiting:
            self.games.clear()
            self.clear_options()
        self.games += fresh.values()
        self.add_options(Option(_game_text(game)) for game in fresh.values())
        if first and self.games:
            self.highlighted = 0

    def action_cursor_down(self) -> None:
        """The arrows run on past either end, into the rest of the form."""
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

    def body(self) -> ComposeResult:
        plan = self._plan
        where = address_text(plan.addresses[0]) if plan.addresses else self.game.settings.address
        with Vertical(id="middle"), Vertical(id="form"):
            yield row("Your name", Field(self.game.player_name, "name"))
            yield Words("Games on this network", classes="heading")
            yield _Games()
            hint = "such as 192.168.1.20, or the host's command"
            yield row("Or an address", Field(plan.name or where, "address", hint))
            yield row("Code", Field(plan.code or "", "code", "from the host's screen"))
            yield Words(_LOOKING, id="message")

    def on_mount(self) -> None:
        self._lan = Lan(self.game.options.bind)
        self.query_one("#code-row").visible = False
        if not self._plan.chosen:
            self.run_worker(self._browse())
            self.set_timer(_ADVISE_AFTER, self._advise)
        if self._given:
            self._follow(self._given)

    async def _browse(self) -> None:
        try:
            await self._lan.browse(self._list)
        except OSError:
            self._advise()

    @property
    def _undecided(self) -> bool:
        return not self._plan.addresses and not self._plan.name

    def _advise(self) -> None:
        if self._undecided and not self.query_one(_Games).games:
            self.tell(str(finding.none_found(self._lan, "No game found yet.")))

    def _list(self, games: list[FoundGame]) -> None:
        waiting = [game for game in games if game.listing.waiting]
        self.query_one(_Games).put(waiting)
        if self._undecided:
            choose = f"Choose one of {len(waiting)} games." if waiting[1:] else "Choose a game."
            more = f" {finding.MORE}" if len(games) >= MAX_GAMES else ""
            self.tell(choose + more if waiting else _LOOKING)

    def _follow(self, plan: JoinPlan) -> None:
        self._plan = plan
        if plan.chosen:
            self._connect()
        else:
            self.run_worker(self._search(plan), group="search", exclusive=True)

    async def _search(self, plan: JoinPlan) -> None:
        """Goes on by itself only where there is no doubt, and the player has not acted since."""
        if plan.name:
            self.tell(f"Looking for {plan.name}…")
        try:
            games = await finding.candidates(self._lan, plan, self.game.options.timeout)
        except Failure as failure:
            if self._plan is plan and plan.name:
                self.tell(str(failure), problem=True)
            return
        if self._plan is not plan:
            return
        if not games:
            self._follow(replace(plan, name=None))
        elif len(games) == 1:
            self._choose(games[0])
        elif plan.name:
            self.tell(f"{len(games)} games have that name. Choose one.")
            self.query_one(_Games).focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if game := self.query_one(_Games).games[event.option_index]:
            self._choose(game)
        else:
            self.tell("That game is no longer waiting.", problem=True)

    def _choose(self, game: FoundGame) -> None:
        # A code that was typed for one game is not tried on another.
        code, self._given = None if self._plan.chosen else self._plan.code, None
        try:
            self._plan = finding.plan_for(game, code)
        except Failure as failure:
            self.tell(str(failure), problem=True)
            return
        if game.listing.needs_code and not code:
            self._ask_code(f"Type the code on {game.listing.name}'s screen.")
        else:
            self._connect()

    def action_join(self) -> None:
        self._given = None
        try:
            match self.focused:
                case Input(id="code", value=text):
                    self._follow(with_code(self._plan, text))
                case Input(id="address", value=text):
                    plan = parse_invitation(text)
                    where = address_text(plan.addresses[0]) if plan.addresses else ""
                    self.game.remember(address=plan.name or where)
                    self._follow(plan)
                case _:
                    self.focus_next()
        except GameError as error:
            self.tell(str(error), problem=True)

    def _connect(self) -> None:
        if self.game.sitting is None and self.keep_name():
            self.tell(f"Connecting to {place(self._plan.addresses[0])}…")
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


def _game_text(game: FoundGame, gone: bool = False) -> Text:
    listing, name = game.listing, Text(f" {game.listing.name}", "bold")
    name.truncate(17, overflow="ellipsis", pad=True)
    if gone or listing.version != VERSION:
        name.append(" gone" if gone else " another release of p2pfleet")
        name.stylize("dim not bold")
        return name
    facts = [listing.rules, "code" if listing.needs_code else "open"]
    facts += [f"{listing.clock} s"] * bool(listing.clock) + ["watchers"] * listing.watchers
    return name.append(f" {', '.join(facts):<33} {address_text(game.addresses[0])}")
