"""Joining a game: the list of those that wait, a typed address, and then the code."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Choices, Entry
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import DeadEnd
from p2pfleet.net.addresses import address_text
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import MAX_GAMES, FoundGame
from p2pfleet.start.finding import MORE, candidates, game_line, none_found, plan_for, too_many
from p2pfleet.start.invitations import parse_invitation, with_code
from p2pfleet.start.network_errors import CodeWanted, code_needed, place
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.game.errors import GameError

_LOOKING = Line("Looking for games on this network…", "text")
_ADVISE_AFTER = 3.0  # seconds


class JoinPage(OwnPage):
    """The page that finds a game and joins it.

    `given` is what the command line asked for. The player is asked only for what it leaves open.
    """

    prompt = "Which game?"

    def __init__(self, navigator: Navigator, given: JoinPlan | None = None) -> None:
        super().__init__(navigator, "join a game")
        self._plan, self._given = given or JoinPlan(), given  # None once a person steps in
        self.message = _LOOKING if given is None else Line("")
        self.busy = given is not None
        # A game keeps its line even after it has gone. Otherwise another could move under the
        # cursor just before Enter, and be joined.
        self._games: dict[bytes, FoundGame] = {}
        self._gone: set[bytes] = set()
        self._needs_code = False
        self._typed_address = _where_text(self._plan) or self.profile.settings.address
        self._lan = Lan(self.profile.options.bind)
        self._searching: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Follow the command line's plan, and then keep the list of games current."""
        advice = asyncio.get_running_loop().call_later(_ADVISE_AFTER, self._advise)
        try:
            listing = self.stack.front_end.attended and not self._plan.chosen
            if self._given:
                self._follow(self._given)
            if self._searching:
                await asyncio.wait([self._searching])
            if listing:
                with suppress(OSError):
                    await self._lan.browse(self._list)
                self._advise()
            await asyncio.Future()
        finally:
            advice.cancel()
            self._stop_searching()

    def blocks(self) -> list[Block]:
        last = f" Last time: {self.profile.settings.address}" * bool(self.profile.settings.address)
        address = Entry(
            "address",
            "Or type",
            self._enter_address,
            f"Or type the host's address or command, or an empty line for the only game.{last}",
            value=self._typed_address,
            placeholder="a name, an address, or the host's command",
            verb="join",
            # A script's other lines are its fleet, which must not be looked up as a name.
            shown=self.stack.front_end.attended or not self._given,
        )
        code = Entry(
            "code",
            "Code",
            self._enter_code,
            "Type the host's code, or paste their command.",
            value=(self._given and self._given.code) or "",
            placeholder="from the host's screen",
            verb="join",
            shown=self._needs_code,
        )
        games = list(map(self._line, self._games.values()))
        return [Choices("Games on this network", games, "join", searching=True), address, code]

    def take_failure(self, failure: Failure) -> bool:
        if isinstance(failure, CodeWanted):
            self._ask_code(failure, f"{failure.sentence} Type the one on the host's screen.")
            return True
        return self._given is None and super().take_failure(failure)

    @property
    def _undecided(self) -> bool:
        return not self._plan.addresses and not self._plan.name

    def _line(self, game: FoundGame) -> Command:
        listing, refusal = game.listing, ""
        facts = [
            "tournament" if listing.tournament else "",
            listing.rules,
            "code" if listing.needs_code else "open",
            f"{listing.clock} s" if listing.clock else "",
            "watchers" if listing.watchers else "",
            address_text(game.addresses[0]),
        ]
        if game.id in self._gone:
            facts, refusal = ["gone"], "That game is no longer waiting."
        elif listing.from_another_release:
            facts = ["another release of p2pfleet"]
        does, pick = ", ".join(filter(None, facts)), partial(self._pick, game)
        id = f"game {game.id.hex()}"
        return Command(id, listing.name, pick, does=does, refusal=refusal, icon="host")

    def _pick(self, game: FoundGame) -> None:
        self._step_in()
        self._choose(game)

    def _enter_address(self, text: str) -> None:
        self._step_in()
        plan = parse_invitation(text) if text.strip() else JoinPlan()
        self.profile.remember(address=_where_text(plan) or self.profile.settings.address)
        self._follow(plan)

    def _enter_code(self, text: str) -> None:
        self._step_in()
        try:
            plan = with_code(self._plan, text)
        except GameError as error:
            raise Refused(error, "code") from error
        self._follow(plan)

    def _step_in(self) -> None:
        """Note that a person has taken over, so that a failure no longer ends the program."""
        if self.stack.front_end.attended:
            self._given = None

    def _advise(self) -> None:
        if self._undecided and not self._games and self.stack.front_end.attended:
            self.tell(Line(str(none_found(self._lan, "No game found yet.")), "text"))

    def _list(self, found: list[FoundGame]) -> None:
        waiting = {game.id: game for game in found if game.listing.waiting}
        self._games = self._games | waiting if waiting else {}
        self._gone = self._games.keys() - waiting.keys()
        line = _choose_line(len(waiting), len(found)) if waiting else _LOOKING
        if self._undecided and not self.busy and line != self.message:
            self.message = line
        self.stack.changed()

    def _follow(self, plan: JoinPlan) -> None:
        self._plan, self.dead_end = plan, None
        self._stop_searching()
        if plan.chosen:
            self._connect()
        else:
            self.busy = True
            looking = f"Looking for {plan.name}…" if plan.name else _LOOKING.text
            self.tell(self._waiting_line(looking))
            self._searching = self.stack.spawn(self._search(plan))

    def _stop_searching(self) -> None:
        if self._searching and self._searching is not asyncio.current_task():
            self._searching.cancel()

    async def _search(self, plan: JoinPlan) -> None:
        """Look for the games that a plan could mean, and go on if there is exactly one."""
        on_change = self._list if self._given else lambda _: None  # else `run` keeps the list
        timeout = self.profile.options.timeout
        try:
            games = await candidates(self._lan, plan, timeout, on_change=on_change)
            if len(games) == 1:
                self._choose(games[0])
            elif games:
                self._offer(games)
            else:
                self._follow(replace(plan, name=None))
        except Failure as failure:
            self.busy, self.dead_end = False, DeadEnd(failure)
            if self._given and not self.stack.front_end.has_screen:
                self.navigator.fail(failure)  # a screen stays, and lists any game that comes later
            else:
                self.tell(problem(failure) if self.stack.front_end.attended else Line(""))

    def _offer(self, games: list[FoundGame]) -> None:
        lines = list(map(game_line, games))
        self.busy = False
        self.dead_end = DeadEnd(too_many(games, self._plan), lines, script_may_answer=True)
        if not self.stack.front_end.has_screen:  # nothing is listed yet, so they can be sorted
            self._games = {game.id: game for game in games}
        named = Line(f"{len(games)} games have that name. Choose one.", "text")
        self.tell(named if self._plan.name else _choose_line(len(games), len(games)))

    def _choose(self, game: FoundGame) -> None:
        # A code that was typed for one game is not tried on another.
        plan = plan_for(game, None if self._plan.chosen else self._plan.code)
        self.tell(Line(f"Joining {game_line(game)}", "text"))
        if game.listing.needs_code and not plan.code:
            self._plan = plan
            self._stop_searching()
            self._ask_code(code_needed(), f"Type the code on {game.listing.name}'s screen.")
        else:
            self._follow(plan)

    def _connect(self) -> None:
        self.busy = False
        self.navigator.start(self._plan)
        if self.stack.top is not self:  # the player is asked for their name, and may come back
            self.tell(Line(""))
        elif self.stack.front_end.has_screen or self.stack.front_end.attended:
            self.tell(self._waiting_line(f"Connecting to {place(self._plan.addresses[0])}…"))

    def _waiting_line(self, doing: str) -> Line:
        """Say what is being waited for. A person with no screen is also told how to stop."""
        front_end = self.stack.front_end
        way_out = " Ctrl-C stops." if front_end.attended and not front_end.has_screen else ""
        return Line(doing + way_out, "text")

    def _ask_code(self, why: CodeWanted, request: str) -> None:
        self._needs_code, self.busy = True, False
        self.dead_end = DeadEnd(why, script_may_answer=not why.wrong)
        if not self.stack.front_end.has_screen:  # the entry's prompt is read out next
            request = why.sentence
        self.tell(problem(request) if why.wrong else Line(request, "text"), focus="code")


def _choose_line(waiting: int, found: int) -> Line:
    choose = f"Choose one of {waiting} games." if waiting > 1 else "Choose a game."
    return Line(f"{choose} {MORE}" if found >= MAX_GAMES else choose, "text")


def _where_text(plan: JoinPlan) -> str:
    return plan.name or (address_text(plan.addresses[0]) if plan.addresses else "")
